//! The 95% interval of the equity that some decisions lose.
//!
//! Most decisions lose nothing and a few lose much, so the total is far from normal. This is Fay
//! and Feuer's gamma interval for a weighted count of rare events (Statistics in Medicine, 1997).

use statrs::distribution::{ContinuousCDF, Gamma};

/// The chance left beyond each end.
const TAIL: f64 = 0.025;

/// A short record often lacks the blunders that make up most of a rating, so the upper end allows
/// for one more loss, by this much larger than those seen. With less, simulated players' ratings
/// were above their intervals too often.
const UNSEEN_LOSS: f64 = 0.25;

/// The sums that tell how much a total loss owes to chance.
///
/// Mistakes come in runs, as when a double is missed turn after turn. So only whole games are
/// taken as independent.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub(super) struct Spread {
    games: usize,
    squared_losses: f64,
    squared_game_losses: f64,
    squared_game_lengths: f64,
    game_losses_by_lengths: f64,
}

impl Spread {
    /// One game, with `length` decisions that count.
    pub fn of_game(length: usize, losses: impl Iterator<Item = f64> + Clone) -> Spread {
        let length = length as f64;
        let total: f64 = losses.clone().sum();
        Spread {
            games: usize::from(length > 0.0),
            squared_losses: losses.map(|loss| loss * loss).sum(),
            squared_game_losses: total * total,
            squared_game_lengths: length * length,
            game_losses_by_lengths: total * length,
        }
    }

    pub fn merged(self, other: Spread) -> Spread {
        Spread {
            games: self.games + other.games,
            squared_losses: self.squared_losses + other.squared_losses,
            squared_game_losses: self.squared_game_losses + other.squared_game_losses,
            squared_game_lengths: self.squared_game_lengths + other.squared_game_lengths,
            game_losses_by_lengths: self.game_losses_by_lengths + other.game_losses_by_lengths,
        }
    }

    /// The ends of the interval of a `total` loss in this many decisions.
    pub fn interval(&self, total: f64, decisions: usize) -> [f64; 2] {
        let variance = self.variance(total / decisions as f64);

        // This is a mean of the losses, with each weighted by its size.
        let typical_loss = if total > 0.0 { variance / total } else { 0.0 };
        let unseen = typical_loss + UNSEEN_LOSS;

        let low = gamma_quantile(TAIL, total, variance);
        let high = gamma_quantile(1.0 - TAIL, total + unseen, variance + unseen * unseen);
        [low, high]
    }

    /// The variance of the total, given the `mean` loss of a decision.
    fn variance(&self, mean: f64) -> f64 {
        if self.games < 2 {
            return self.squared_losses;
        }

        let between_games = self.squared_game_losses - 2.0 * mean * self.game_losses_by_lengths
            + mean * mean * self.squared_game_lengths;

        // A few games show little of how games vary. They may even look steadier than independent
        // decisions would be.
        let games = self.games as f64;
        let allowance = games * (games + 1.0) / (games - 1.0).powi(2);
        self.squared_losses.max(between_games * allowance)
    }
}

/// A quantile of the gamma distribution that has this mean and variance, or 0 if nothing was lost.
fn gamma_quantile(share: f64, mean: f64, variance: f64) -> f64 {
    let rate = mean / variance;
    Gamma::new(mean * rate, 1.0).map_or(0.0, |gamma| gamma.inverse_cdf(share) / rate)
}
