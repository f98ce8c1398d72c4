//! Baso Xake review and pictures.

mod judge;
mod picture;
mod report;

use oihan_baso::variant::Variant;
use oihan_baso::{Colour, Move, Position};
use oihan_baso_engine::{Engine, Error};
use oihan_records::baso::Record;
use oihan_search::{Limits, Stop};
use serde::Serialize;

pub use judge::Judgement;
pub use picture::svg;

use crate::Grade;
use judge::Assessment;

/// The players' tags in a record, and their names where it has none.
const SIDES: [&str; 2] = ["White", "Black"];

/// The plies of the engine's line that are shown. Its far end is little more than a guess.
const SHOWN_PLIES: usize = 10;

/// One move of a game. It serialises as one flat row.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The ply, counted from 1.
    pub ply: usize,
    /// Who moved: 0 for White and 1 for Black.
    pub player: usize,
    /// That player's name.
    pub name: String,
    /// The position before the move.
    pub fen: String,
    /// The move.
    pub played: String,
    /// The engine's move.
    pub best: String,
    /// The engine's line, starting with that move.
    pub best_line: String,
    /// White's score after the move in the engine's units; `None` if the result is forced.
    pub score: Option<i32>,
    /// White's expected score after the move, from 0 to 1.
    pub expectation: f64,
    /// The expected score that the move gave up.
    pub loss: f64,
    /// An error from 0.08, a blunder from 0.2.
    pub grade: Grade,
    /// The record's comment.
    pub comment: String,
    #[serde(skip)]
    diagram: Diagram,
}

/// What a decision's picture shows.
#[derive(Clone, PartialEq, Debug)]
struct Diagram {
    position: Position,
    played: Move,
    best: Move,
}

/// Every move of a game, judged. It displays as a summary.
///
/// ```
/// use oihan_baso_engine::Engine;
/// use oihan_records::baso::Record;
/// use oihan_review::{Grade, baso::Review};
/// use oihan_search::Limits;
///
/// let record: Record = "[FEN \"7p/8/8/7S/8/8/8/P6s w\"]\n1. h5h4 h1h4".parse()?;
/// let limits = Limits::new().nodes(2_000);
/// let review = Review::new(&mut Engine::default(), &record, &limits, |_, _| {})?;
///
/// assert_eq!(review.decisions[0].grade, Grade::Blunder);
/// assert_eq!(review.decisions[0].best, "h5h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// White's and Black's names.
    pub players: [String; 2],
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// The variant's text, unless the game is the usual one.
    pub variant: Option<String>,
    /// The moves in order.
    pub decisions: Vec<Decision>,
    #[serde(skip)]
    last_position: Position,
}

impl Review {
    /// Searches each position of `record` within `limits`, calling `progress` with the moves done
    /// and their total. It works backwards, so that each search knows what followed; if stopped,
    /// the review covers the end of the game.
    pub fn new(
        engine: &mut Engine,
        record: &Record,
        limits: &Limits,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Review, Error> {
        engine.clear();
        let mut board = record.board.clone();
        let mut after = Assessment::new(engine, &board, limits)?;

        let mut decisions = Vec::new();
        while board.pop().is_some() {
            let before = Assessment::new(engine, &board, limits)?;
            if limits.stop.as_ref().is_some_and(Stop::is_stopped) {
                break;
            }

            decisions.push(Decision::new(record, board.moves().len(), &before, &after));
            progress(decisions.len(), record.board.moves().len());
            after = before;
        }
        decisions.reverse();

        let variant = record.board.start().variant();
        Ok(Review {
            players: [0, 1].map(|player| name(record, player)),
            result: record.result().into(),
            variant: (variant != Variant::usual()).then(|| variant.to_string()),
            decisions,
            last_position: record.board.position().clone(),
        })
    }
}

impl Decision {
    /// The record's move at `index`, given what the positions around it are worth.
    fn new(record: &Record, index: usize, before: &Assessment, after: &Assessment) -> Decision {
        let position = record.board.positions()[index].clone();
        let played = record.board.moves()[index];
        let judgement = Judgement::between(before, played, after);

        // `after` is the opponent's view.
        let (score, expectation) = match position.turn() {
            Colour::White => (-after.score, judgement.after),
            Colour::Black => (after.score, after.expected_score),
        };

        let ply = index + 1;
        let player = position.turn() as usize;
        let line = before
            .line
            .iter()
            .take(SHOWN_PLIES)
            .map(ToString::to_string);
        Decision {
            ply,
            player,
            name: name(record, player),
            fen: position.fen(),
            played: played.to_string(),
            best: judgement.best.to_string(),
            best_line: line.collect::<Vec<_>>().join(" "),
            score: score.estimate(),
            expectation,
            loss: judgement.loss,
            grade: judgement.grade,
            comment: record.comments.get(&ply).cloned().unwrap_or_default(),
            diagram: Diagram {
                position,
                played,
                best: judgement.best,
            },
        }
    }
}

fn name(record: &Record, player: usize) -> String {
    let side = SIDES[player];
    record.tag(side).unwrap_or(side).to_owned()
}
