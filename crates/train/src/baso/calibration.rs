//! Fitting the win, draw and loss model to how recent games ended.

use oihan_baso_engine::internals::WdlModel;
use oihan_search::alphabeta::Score;

const BIN_WIDTH: i32 = 25;
const BINS: usize = 81;

/// Wins, draws and losses by score. Each round's weight fades, so that it follows the network.
pub struct Tally(pub [[f32; 3]; BINS]);

impl Default for Tally {
    fn default() -> Tally {
        Tally([[0.0; 3]; BINS])
    }
}

impl Tally {
    /// Adds a round's scores, each with 0 for a win, 1 for a draw or 2 for a loss.
    pub fn add<'a>(&mut self, results: impl Iterator<Item = &'a (i32, usize)>) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .for_each(|count| *count *= 0.98);
        for &(score, result) in results {
            let bin = (score + BIN_WIDTH / 2).div_euclid(BIN_WIDTH) + BINS as i32 / 2;
            if let Some(counts) = usize::try_from(bin)
                .ok()
                .and_then(|bin| self.0.get_mut(bin))
            {
                counts[result] += 1.0;
            }
        }
    }

    fn likelihood(&self, model: &WdlModel) -> f64 {
        let bins = self
            .0
            .iter()
            .zip(-(BINS as i32 / 2)..)
            .map(|(counts, bin)| {
                let wdl = model.wdl(Score::from_estimate(bin * BIN_WIDTH));
                counts
                    .iter()
                    .zip([wdl.win, wdl.draw, wdl.loss])
                    .map(|(&count, chance)| f64::from(count) * chance.max(1e-9).ln())
                    .sum::<f64>()
            });
        bins.sum()
    }

    /// The most likely model, by a pattern search.
    pub fn fit(&self) -> WdlModel {
        let (mut best, mut step) = (
            WdlModel {
                threshold: 100.0,
                scale: 200.0,
            },
            64.0,
        );
        while step >= 1.0 {
            let moved = |(dx, dy): (f32, f32)| WdlModel {
                threshold: best.threshold + dx * step,
                scale: best.scale + dy * step,
            };
            let usable = |model: &WdlModel| {
                (0.0..5000.0).contains(&model.threshold) && (1.0..5000.0).contains(&model.scale)
            };
            let mut neighbours = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]
                .into_iter()
                .map(moved)
                .filter(usable);
            match neighbours.find(|model| self.likelihood(model) > self.likelihood(&best)) {
                Some(better) => best = better,
                None => step /= 2.0,
            }
        }
        best
    }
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
        let tally = Tally(std::array::from_fn(|bin| {
            let wdl = truth.wdl(Score::from_estimate((bin as i32 - 40) * BIN_WIDTH));
            [wdl.win, wdl.draw, wdl.loss].map(|chance| 1000.0 * chance as f32)
        }));
        let fitted = tally.fit();
        assert!(
            (fitted.threshold - 260.0).abs() <= 2.0 && (fitted.scale - 135.0).abs() <= 2.0,
            "{fitted:?}"
        );
    }
}
