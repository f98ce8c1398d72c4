//! What a search finds: lines of play, and the chances that their scores stand for.

use std::time::Duration;

use oihan_baso::Move;
use oihan_search::alphabeta::Score;

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The principal variation. It is never empty.
    pub pv: Vec<Move>,
    /// For the side to move: an estimate, in which 100 means an expected score of about 60%, or a
    /// forced result.
    pub score: Score,
    /// The chances that the score stands for.
    pub wdl: Wdl,
    /// The depth that gave the score; 0 if the search was stopped before it had finished depth 1.
    pub depth: u32,
    /// Positions visited by the whole search.
    pub nodes: u64,
    /// Time taken by the whole search.
    pub elapsed: Duration,
}

impl Line {
    /// The move to play.
    pub fn first_move(&self) -> Move {
        self.pv[0]
    }
}

/// The chances of a win, a draw and a loss for the side to move, as they came out in the engine's
/// fast self-play.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Wdl {
    /// The chance of winning.
    pub win: f64,
    /// The chance of a draw.
    pub draw: f64,
    /// The chance of losing.
    pub loss: f64,
}

impl Wdl {
    /// The expected score, with a draw as a half.
    pub fn expectation(&self) -> f64 {
        self.win + self.draw / 2.0
    }
}

/// Turns scores into chances by two logistic curves: one for the win, and its mirror image for the
/// loss. What is left is the draw.
///
/// ```
/// use oihan_baso_engine::WdlModel;
/// use oihan_search::alphabeta::Score;
///
/// let model = WdlModel { threshold: 100.0, scale: 200.0 };
/// assert_eq!(model.wdl(Score::from_estimate(100)).win, 0.5);
/// assert_eq!(model.wdl(Score::win_in(3)).expectation(), 1.0);
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct WdlModel {
    /// The score that wins half the time.
    pub threshold: f32,
    /// The change in score that multiplies the odds by e.
    pub scale: f32,
}

impl WdlModel {
    /// The chances that a score stands for.
    pub fn wdl(&self, score: Score) -> Wdl {
        let Some(estimate) = score.estimate() else {
            let win = f64::from(score.plies_to_win().is_some());
            return Wdl {
                win,
                draw: 0.0,
                loss: 1.0 - win,
            };
        };

        let win = self.win_chance(estimate);
        let loss = self.win_chance(-estimate);
        let draw = (1.0 - win - loss).max(0.0);
        Wdl { win, draw, loss }
    }

    fn win_chance(&self, estimate: i32) -> f64 {
        let shortfall = f64::from(self.threshold) - f64::from(estimate);
        1.0 / (1.0 + (shortfall / f64::from(self.scale)).exp())
    }
}
