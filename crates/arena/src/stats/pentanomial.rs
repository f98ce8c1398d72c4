//! The scores of pairs of games.

use std::f64::consts::{LN_10, SQRT_2};

use super::{ELO_PER_TENFOLD, Interval, Z};

/// The mean score of a game in each of the five kinds of pair.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The normalised Elo of a lead over 50% that equals the standard deviation of a pair's mean score.
/// It makes normalised and plain Elo agree for close players and independent, decisive games.
pub(super) const NORMALISED_ELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_TENFOLD / LN_10 / SQRT_2;

/// The mean score of a game and the variance of a pair's mean.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub mean: f64,
    pub variance: f64,
}

/// The mean of a figure over the five kinds of pair, with weights that need not sum to 1.
fn average(weights: [f64; 5], figure: impl Fn(f64) -> f64) -> f64 {
    let weighted = |(weight, score): (f64, f64)| weight * figure(score);
    let total: f64 = weights.into_iter().zip(SCORES).map(weighted).sum();
    total / weights.iter().sum::<f64>()
}

impl Moments {
    pub fn of(weights: [f64; 5]) -> Moments {
        let mean = average(weights, |score| score);
        let variance = average(weights, |score| (score - mean).powi(2));
        Moments { mean, variance }
    }

    /// The lead of a mean score over 50%, in standard deviations.
    fn lead(self) -> f64 {
        if self.mean == 0.5 {
            return 0.0;
        }
        (self.mean - 0.5) / self.variance.sqrt()
    }
}

/// Makes the lower end of a lead agree with that of the score about whether there is a lead.
///
/// The normal approximation fails on lopsided results. But the score still bounds the lead, since
/// no variance is greater than that of pairs which are all either won or lost.
fn lower_end(approximate: f64, lowest_score: f64) -> f64 {
    if lowest_score <= 0.5 {
        return approximate.min(0.0);
    }

    let most_varied = Moments {
        mean: lowest_score,
        variance: lowest_score * (1.0 - lowest_score),
    };
    approximate.max(most_varied.lead())
}

/// How many pairs of games gave a player 0, ½, 1, 1½ and 2 points.
///
/// ```
/// use oihan_arena::stats::Pentanomial;
///
/// let score = Pentanomial([5, 20, 40, 25, 10]).score();
/// assert_eq!(score.mean, 0.5375);
///
/// // A hundred pairs are too few to be sure of so small a lead.
/// assert!(score.low < 0.5 && score.chance_above(0.5) < 0.975);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, serde::Serialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair in which the player scored this much, from 0 to 2.
    pub fn add(&mut self, points: f64) {
        let half_points = (2.0 * points).round() as usize;
        self.0[half_points.min(SCORES.len() - 1)] += 1;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    fn moments(&self) -> Moments {
        if self.pairs() == 0 {
            return Moments {
                mean: 0.5,
                variance: 0.0,
            };
        }
        Moments::of(self.0.map(|count| count as f64))
    }

    /// The variance here includes half a pair won and half a pair lost, or a short run of equal
    /// results would look certain.
    pub(super) fn cautious_moments(&self) -> Moments {
        let pairs = self.pairs() as f64;
        let Moments { mean, variance } = self.moments();

        let imagined = (mean.powi(2) + (1.0 - mean).powi(2)) / 2.0;
        Moments {
            mean,
            variance: (pairs * variance + imagined) / (pairs + 1.0),
        }
    }

    /// The mean score of a game, with Wilson's interval for the number of coin tosses that would
    /// vary as much. Unlike the plain normal interval, it stays sound for lopsided results.
    pub fn score(&self) -> Interval {
        let pairs = self.pairs() as f64;
        let Moments { mean, variance } = self.cautious_moments();

        let cautious_mean = (mean * pairs + 0.5) / (pairs + 1.0);
        let tosses = pairs * cautious_mean * (1.0 - cautious_mean) / variance;

        let weight = tosses + Z * Z;
        let centre = (tosses * mean + Z * Z / 2.0) / weight;
        let reach = Z * (tosses * mean * (1.0 - mean) + Z * Z / 4.0).sqrt() / weight;

        // The clamps only undo rounding.
        let low = (centre - reach).clamp(0.0, mean);
        let high = (centre + reach).clamp(mean, 1.0);

        let mut score = Interval::new(mean, low, high);
        score.std_error = (variance / pairs).sqrt();
        score
    }

    /// The lead over 50% in standard deviations, scaled to look like Elo. Unlike Elo, it does not
    /// shrink where draws are common, and it alone says how many games a test will need.
    ///
    /// It is infinite if every pair had the same uneven score.
    pub fn normalised_elo(&self) -> Interval {
        // Half a pair won and half a pair lost keep the interval finite.
        let mut weights = self.0.map(|count| count as f64);
        weights[0] += 0.5;
        weights[4] += 0.5;
        let cautious = Moments::of(weights);

        // A pair moves the lead through the deviation as well as through the mean.
        let influence = |score: f64| {
            let distance = (score - cautious.mean) / cautious.variance.sqrt();
            distance - cautious.lead() * (distance.powi(2) - 1.0) / 2.0
        };
        let variance = average(weights, |score| influence(score).powi(2));
        let reach = Z * (variance / self.pairs() as f64).sqrt();

        let lead = self.moments().lead();
        let score = self.score();
        let low = lower_end(lead.min(cautious.lead() - reach), score.low);
        let high = -lower_end(-lead.max(cautious.lead() + reach), 1.0 - score.high);

        let in_elo = |lead: f64| NORMALISED_ELO_PER_DEVIATION * lead;
        Interval::new(in_elo(lead), in_elo(low), in_elo(high))
    }
}
