//! The generalised log-likelihood ratio of pairs of games, as fastchess and Fishtest compute it.
//!
//! A hypothesis fixes only the mean score, or the mean in standard deviations. Under each, we find
//! the chances of the five kinds of pair that best explain the counts, and compare how likely the
//! two make them. The method is Michel Van den Bergh's, from "Comparing the approximations for the
//! generalized log likelihood ratio of a multinomial distribution" and "Comments on normalized
//! Elo".

use std::array;

use super::Pentanomial;
use super::pentanomial::{Moments, SCORES};

/// What a kind of pair that has not occurred counts as, so that no chance is zero.
const UNSEEN_COUNT: f64 = 1e-3;

/// Both iterations settle within a few dozen steps, and end when they have.
const MAX_STEPS: usize = 100;
const TOLERANCE: f64 = 1e-10;

/// A figure for each of the five kinds of pair.
type ByKind = [f64; 5];

/// The counts, made ready for comparing hypotheses.
pub struct Evidence(ByKind);

impl Evidence {
    pub fn new(pentanomial: &Pentanomial) -> Evidence {
        Evidence(pentanomial.0.map(|count| (count as f64).max(UNSEEN_COUNT)))
    }

    /// How much likelier the counts are under the chances `alternative` than under `null`.
    pub fn log_ratio(&self, alternative: ByKind, null: ByKind) -> f64 {
        let term = |kind: usize| self.0[kind] * (alternative[kind] / null[kind]).ln();
        (0..SCORES.len()).map(term).sum()
    }

    /// The likeliest chances that give this mean score.
    pub fn given_score(&self, mean: f64) -> ByKind {
        self.given_zero_mean_of(SCORES.map(|score| score - mean))
    }

    /// The likeliest chances whose mean score is this many standard deviations above 50%.
    ///
    /// The deviation depends on the chances, so the condition is made linear around the latest
    /// guess and solved again until the guess stops moving.
    pub fn given_lead(&self, deviations: f64) -> ByKind {
        let mut chances = [1.0 / SCORES.len() as f64; 5];

        for _ in 0..MAX_STEPS {
            let Moments { mean, variance } = Moments::of(chances);
            let excess = |score: f64| {
                let spread = (variance + (score - mean).powi(2)) / (2.0 * variance.sqrt());
                score - 0.5 - deviations * spread
            };

            let previous = chances;
            chances = self.given_zero_mean_of(SCORES.map(excess));

            let has_settled = |kind: usize| (chances[kind] - previous[kind]).abs() < TOLERANCE;
            if (0..SCORES.len()).all(has_settled) {
                break;
            }
        }
        chances
    }

    /// The likeliest chances under which `excess`, which has both signs, averages zero.
    fn given_zero_mean_of(&self, excess: ByKind) -> ByKind {
        let total: f64 = self.0.iter().sum();
        let tilt = self.tilt(excess);
        array::from_fn(|kind| self.0[kind] / total / (1.0 + tilt * excess[kind]))
    }

    /// The Lagrange multiplier of that condition, by Newton's method within a shrinking bracket.
    fn tilt(&self, excess: ByKind) -> f64 {
        // Beyond these ends, a chance would be negative.
        let mut low = -1.0 / excess.into_iter().fold(f64::MIN, f64::max);
        let mut high = -1.0 / excess.into_iter().fold(f64::MAX, f64::min);
        let mut tilt = 0.0;

        for _ in 0..MAX_STEPS {
            let mut imbalance = 0.0;
            let mut steepness = 0.0;
            for (count, excess) in self.0.into_iter().zip(excess) {
                let tilted = excess / (1.0 + tilt * excess);
                imbalance += count * tilted;
                steepness += count * tilted * tilted;
            }

            if imbalance.abs() < TOLERANCE * steepness.sqrt() {
                break;
            } else if imbalance > 0.0 {
                low = tilt;
            } else {
                high = tilt;
            }

            tilt += imbalance / steepness;
            if tilt <= low || tilt >= high {
                tilt = low.midpoint(high);
            }
        }
        tilt
    }
}
