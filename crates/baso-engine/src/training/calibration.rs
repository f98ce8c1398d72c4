//! Fitting the win, draw and loss model to how recent games ended.

use oihan_search::alphabeta::{Outcome, Score};

use crate::WdlModel;

/// The bins cover scores to ±1,000. Beyond that every game is won or lost, which tells nothing.
const BIN_WIDTH: i32 = 25;
const BINS: usize = 81;
const MIDDLE_BIN: i32 = BINS as i32 / 2;

/// What is left of a count after a round, so that the tally remembers about fifty rounds.
const FADING: f32 = 0.98;

/// Where the fit starts: near what networks have come to.
const FIRST_GUESS: WdlModel = WdlModel {
    threshold: 100.0,
    scale: 200.0,
};
/// The fit's steps halve from the first to the last. Scores are whole numbers, so finer is idle.
const FIRST_STEP: f32 = 64.0;
const LAST_STEP: f32 = 1.0;
/// Stops the fit running away when a few games all ended alike.
const MAX_PARAMETER: f32 = 5000.0;
/// Keeps the logarithm finite where a model calls a result impossible.
const MIN_CHANCE: f64 = 1e-9;

/// A search's score, with how the game ended for that side.
#[derive(Clone, Copy)]
pub struct Forecast {
    pub score: i32,
    pub outcome: Outcome,
}

/// Wins, draws and losses by score. Each round's weight fades, so that it follows the network.
pub struct Tally {
    pub counts: [[f32; 3]; BINS],
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            counts: [[0.0; 3]; BINS],
        }
    }
}

impl Tally {
    pub fn add_round<'a>(&mut self, forecasts: impl Iterator<Item = &'a Forecast>) {
        for count in self.counts.as_flattened_mut() {
            *count *= FADING;
        }

        for forecast in forecasts {
            let Some(bin) = bin_of(forecast.score) else {
                continue;
            };
            let [wins, draws, losses] = &mut self.counts[bin];
            match forecast.outcome {
                Outcome::Win => *wins += 1.0,
                Outcome::Draw => *draws += 1.0,
                Outcome::Loss => *losses += 1.0,
            }
        }
    }

    /// The most likely model, by a pattern search.
    pub fn fit(&self) -> WdlModel {
        let mut best = FIRST_GUESS;
        let mut step = FIRST_STEP;
        while step >= LAST_STEP {
            let to_beat = self.log_likelihood(&best);
            match neighbours(best, step).find(|model| self.log_likelihood(model) > to_beat) {
                Some(better) => best = better,
                None => step /= 2.0,
            }
        }
        best
    }

    fn log_likelihood(&self, model: &WdlModel) -> f64 {
        let term = |count: f32, chance: f64| f64::from(count) * chance.max(MIN_CHANCE).ln();

        let mut total = 0.0;
        for (bin, &[wins, draws, losses]) in self.counts.iter().enumerate() {
            let wdl = model.wdl(score_of(bin));
            total += term(wins, wdl.win) + term(draws, wdl.draw) + term(losses, wdl.loss);
        }
        total
    }
}

fn bin_of(score: i32) -> Option<usize> {
    let bin = (score + BIN_WIDTH / 2).div_euclid(BIN_WIDTH) + MIDDLE_BIN;
    usize::try_from(bin).ok().filter(|&bin| bin < BINS)
}

fn score_of(bin: usize) -> Score {
    Score::from_estimate((bin as i32 - MIDDLE_BIN) * BIN_WIDTH)
}

/// The usable models that differ from `model` by `step` in one parameter.
fn neighbours(model: WdlModel, step: f32) -> impl Iterator<Item = WdlModel> {
    let WdlModel { threshold, scale } = model;
    let thresholds = [threshold + step, threshold - step]
        .into_iter()
        .filter(|threshold| (0.0..MAX_PARAMETER).contains(threshold))
        .map(move |threshold| WdlModel { threshold, scale });
    let scales = [scale + step, scale - step]
        .into_iter()
        .filter(|scale| (1.0..MAX_PARAMETER).contains(scale))
        .map(move |scale| WdlModel { threshold, scale });
    thresholds.chain(scales)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_behind_the_counts() {
        let truth = WdlModel {
            threshold: 260.0,
            scale: 135.0,
        };
        let counts = std::array::from_fn(|bin| {
            let wdl = truth.wdl(score_of(bin));
            [wdl.win, wdl.draw, wdl.loss].map(|chance| 1000.0 * chance as f32)
        });

        let fitted = Tally { counts }.fit();
        assert!(
            (fitted.threshold - truth.threshold).abs() <= 2.0,
            "{fitted:?}"
        );
        assert!((fitted.scale - truth.scale).abs() <= 2.0, "{fitted:?}");
    }
}
