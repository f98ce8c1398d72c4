use oihan_search::alphabeta::Score;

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
