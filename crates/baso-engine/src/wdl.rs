use oihan_search::alphabeta::Score;

/// The chances of a win, a draw and a loss for the side to move, as they came out in the engine's fast self-play.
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

/// Two logistic curves: a score of `threshold` wins half the time, and `scale` sets how fast that changes.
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
        let beats = |score: i32| {
            1.0 / (1.0
                + ((f64::from(self.threshold) - f64::from(score)) / f64::from(self.scale)).exp())
        };
        let (win, loss) = (beats(estimate), beats(-estimate));
        Wdl {
            win,
            draw: (1.0 - win - loss).max(0.0),
            loss,
        }
    }
}
