//! Judging a move by searching the positions before and after it.

use oihan_baso::{Board, Move};
use oihan_baso_engine::{Engine, Error};
use oihan_search::Limits;
use oihan_search::alphabeta::Score;

use crate::Grade;

/// What a position is worth to the side to move.
pub(super) struct Assessment {
    /// The best line, which is empty once the game is over.
    pub line: Vec<Move>,
    pub score: Score,
    pub expected_score: f64,
}

impl Assessment {
    pub fn new(engine: &mut Engine, board: &Board, limits: &Limits) -> Result<Self, Error> {
        let Some(outcome) = board.outcome() else {
            let best = engine.play(board, limits)?;
            return Ok(Assessment {
                score: best.score,
                expected_score: best.wdl.expectation(),
                line: best.pv,
            });
        };

        let (score, expected_score) = match outcome.winner {
            None => (Score::from_estimate(0), 0.5),
            Some(winner) if winner == board.position().turn() => (Score::win_in(0), 1.0),
            Some(_) => (-Score::win_in(0), 0.0),
        };
        Ok(Assessment {
            line: Vec::new(),
            score,
            expected_score,
        })
    }
}

/// How one move compares with the engine's choice.
///
/// ```
/// use oihan_baso::Board;
/// use oihan_baso_engine::Engine;
/// use oihan_review::{Grade, baso::Judgement};
/// use oihan_search::Limits;
///
/// // Promoting one's last pawn loses at once, where the squirrel could have won.
/// let board: Board = "7p/8/8/7S/P7/8/8/8 w".parse()?;
/// let limits = Limits::new().nodes(1_000);
/// let judgement = Judgement::new(&mut Engine::default(), &board, "a4a5w".parse()?, &limits)?;
/// assert_eq!(judgement.grade, Grade::Blunder);
/// assert_eq!(judgement.best.to_string(), "h5h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The engine's move.
    pub best: Move,
    /// The mover's expected score before the move, from 0 to 1.
    pub before: f64,
    /// The mover's expected score after it.
    pub after: f64,
    /// The expected score that the move gave up.
    pub loss: f64,
    /// How bad that is.
    pub grade: Grade,
}

impl Judgement {
    /// Judges a move that is yet to be played on `board`, with two searches within `limits`.
    pub fn new(
        engine: &mut Engine,
        board: &Board,
        played: Move,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let mut next = board.clone();
        next.push(played)?;

        let before = Assessment::new(engine, board, limits)?;
        let after = Assessment::new(engine, &next, limits)?;
        Ok(Judgement::between(&before, played, &after))
    }

    pub(super) fn between(before: &Assessment, played: Move, after: &Assessment) -> Self {
        let best = before.line[0];

        // `after` is the opponent's view. Two searches can disagree, so the best move never counts
        // as a loss.
        let kept = 1.0 - after.expected_score;
        let loss = if played == best {
            0.0
        } else {
            (before.expected_score - kept).max(0.0)
        };

        Judgement {
            best,
            before: before.expected_score,
            after: kept,
            loss,
            grade: Grade::of_expected_score_loss(loss),
        }
    }
}
