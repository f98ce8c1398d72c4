//! The review of any game that has a notation.

mod judge;
mod report;

use std::fmt::Debug;
use std::sync::Arc;

use oihan_records::any::Record;
use oihan_search::any::{Board, Engine, State};
use oihan_search::{Error, Flow, Limits, Stop};
use serde::Serialize;

pub use judge::Judgement;

use crate::Grade;
use judge::{Findings, Judge};

/// Enough for each move to find a person's mistakes, in a few seconds for a game.
const DEFAULT_NODES: u64 = 300_000;

/// The plies of the engine's line that are shown. Its far end is little more than a guess.
const SHOWN_PLIES: usize = 10;

/// Draws a game's boards for its report, which otherwise shows each state's diagram. The shipped
/// games that are played on squares need none.
pub trait Picture: Debug + Send + Sync {
    /// `state` as SVG or HTML, perhaps with the move that was `played` and a `better` one. It goes
    /// into the page as it is.
    fn draw(&self, state: &State, played: Option<usize>, better: Option<usize>) -> String;

    /// What the page must hold once for the pictures of a game from `start`.
    fn definitions(&self, _start: &State) -> String {
        String::new()
    }
}

/// One move of a game. It serialises as one flat row.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The move's place among both players' moves, counted from 1.
    pub ply: usize,
    /// Who moved: 0 for the player who starts a game, and 1 for the other.
    pub player: usize,
    /// That player's name.
    pub name: String,
    /// The position before the move.
    pub fen: String,
    /// The roll that was played, in a game with dice.
    pub roll: Option<String>,
    /// The move.
    pub played: String,
    /// The engine's move.
    pub best: String,
    /// The engine's line, starting with that move.
    pub best_line: String,
    /// Player 0's score after the move in the engine's units; `None` if the result is forced.
    pub score: Option<i32>,
    /// Player 0's expected score after the move, from 0 to 1.
    pub expectation: f64,
    /// The expected score that the move gave up.
    pub loss: f64,
    /// An error from 0.08 and a blunder from 0.2, or with dice from 0.02 and 0.06.
    pub grade: Grade,
    /// The record's comment.
    pub comment: String,
    /// Its place among the board's actions.
    #[serde(skip)]
    index: usize,
    #[serde(skip)]
    best_action: usize,
    #[serde(skip)]
    move_number: u64,
}

/// Every move of a game, judged. It displays as a summary.
///
/// ```
/// use oihan_records::any::Record;
/// use oihan_review::{Grade, any::Review};
/// use oihan_search::{Limits, any::Driver};
///
/// let game = oihan_games::named("connect-four")?;
/// let record = Record::parse(&game, "1. 4 5 2. 4 5 3. 4 5 4. 1 5")?;
///
/// let mut engine = game.engine(Driver::default())?;
/// let review = Review::new(&mut engine, &record, &Limits::new().nodes(2_000), |_, _| {})?;
/// assert_eq!(review.decisions[6].grade, Grade::Blunder);
/// assert_eq!(review.decisions[6].best, "4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The players' names.
    pub players: [String; 2],
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// What follows a colon in the game's name: a variant's text, or a classic's options.
    pub variant: Option<String>,
    /// The moves in order.
    pub decisions: Vec<Decision>,
    #[serde(skip)]
    board: Board,
    #[serde(skip)]
    picture: Option<Arc<dyn Picture>>,
}

impl Review {
    /// Judges each move of `record` with searches within `limits`, or of 300,000 nodes if there are
    /// none. `progress` is called with the moves done and their total.
    ///
    /// It works backwards, so that each search knows what followed. If it is stopped, the review
    /// covers the end of the game.
    pub fn new<F: Flow>(
        engine: &mut dyn Engine,
        record: &Record,
        limits: &Limits,
        mut progress: impl FnMut(usize, usize) -> F,
    ) -> Result<Review, Error> {
        let mut limits = limits.clone();
        if limits.depth.is_none() && limits.time.is_none() && limits.clock.is_none() {
            limits.nodes.get_or_insert(DEFAULT_NODES);
        }
        let is_stopped = || limits.stop.as_ref().is_some_and(Stop::is_stopped);

        engine.reset(0);
        let mut judge = Judge {
            engine,
            limits: &limits,
        };
        let mut board = record.board.clone();
        let left = &record.board.states()[..board.actions().len()];
        let total = left.iter().filter(|it| !it.is_before_roll()).count();

        let mut decisions = Vec::new();
        let mut after = None;
        while let Some(played) = board.pop() {
            if board.state().is_before_roll() {
                // The move before is judged without knowing this roll.
                after = None;
                continue;
            }

            let found = judge.judge(&mut board, played, after)?;
            if is_stopped() {
                break;
            }

            // A search may have played on from a draw by repetition, as the record did.
            after = board.ending().is_none().then_some(found.before);
            decisions.push(Decision::new(
                record,
                &board,
                total - decisions.len(),
                &found,
            ));
            progress(decisions.len(), total).into_result()?;
        }
        decisions.reverse();
        board.state().check()?;

        let variant = board.game().name().split_once(": ");
        Ok(Review {
            players: record.names(),
            result: record.result().into(),
            variant: variant.map(|(_, text)| text.into()),
            decisions,
            board: record.board.clone(),
            picture: None,
        })
    }

    /// The game that was reviewed.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The same review, with `picture` drawing the boards of its report.
    #[must_use]
    pub fn with_picture(self, picture: impl Picture + 'static) -> Review {
        Review {
            picture: Some(Arc::new(picture)),
            ..self
        }
    }

    /// The same review of a game that began after this many moves.
    #[cfg(feature = "baso")]
    pub(crate) fn after_moves(mut self, moves: u32) -> Review {
        for decision in &mut self.decisions {
            decision.move_number += u64::from(moves);
        }
        self
    }
}

impl Decision {
    /// The move that follows `board` in the record.
    fn new(record: &Record, board: &Board, ply: usize, found: &Findings) -> Decision {
        let index = board.actions().len();
        let state = board.state();
        let player = state.player();

        let rolled = index
            .checked_sub(1)
            .filter(|&it| board.states()[it].is_before_roll());
        let shown = found.best_line.pv.len().min(SHOWN_PLIES);
        let first_players = found.after.seen_by(0);

        let remarks = rolled.map(|_| index).into_iter().chain([index + 1]);
        let remarks = remarks.filter_map(|after| Some(record.comments.get(&after)?.as_str()));
        Decision {
            ply,
            player,
            name: record.names()[player].clone(),
            fen: state.to_string(),
            roll: rolled.map(|it| board.states()[it].write(board.actions()[it])),
            played: state.write(record.board.actions()[index]),
            best: state.write(found.judgement.best),
            best_line: state.write_line(&found.best_line.pv[..shown]).join(" "),
            score: first_players.score,
            expectation: first_players.expectation,
            loss: found.judgement.loss,
            grade: found.judgement.grade,
            comment: Vec::from_iter(remarks).join(" "),
            index,
            best_action: found.judgement.best,
            move_number: board.move_number(),
        }
    }
}
