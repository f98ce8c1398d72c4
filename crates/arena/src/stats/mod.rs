//! The statistics of matches. The unit is the pair of games, since its two games are not independent.

mod ratings;
mod sprt;

pub use ratings::Rating;
pub(crate) use ratings::ratings;
pub use sprt::{Hypothesis, Sprt, SprtState};

/// The half-width of a 95% interval, in standard errors.
const Z: f64 = 1.959_964;

/// The Elo difference that gives this expected score; infinite at 0 and 1.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The expected score at this Elo difference.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub mean: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// The standard error of the estimate; infinite when there are too few results to tell.
    pub std_error: f64,
}

impl Interval {
    /// An expected score as an Elo difference.
    #[must_use]
    pub fn to_elo(&self) -> Interval {
        let [mean, low, high] =
            [self.mean, self.low, self.high].map(|score| elo(score.clamp(0.0, 1.0)));
        let std_error = if low.is_finite() && high.is_finite() {
            (high - low) / (2.0 * Z)
        } else {
            f64::INFINITY
        };
        Interval {
            mean,
            low,
            high,
            std_error,
        }
    }

    /// The likelihood that the true value is above `par`.
    pub fn chance_above(&self, par: f64) -> f64 {
        if self.mean == par {
            0.5
        } else {
            libm::erfc((par - self.mean) / self.std_error / std::f64::consts::SQRT_2) / 2.0
        }
    }
}

/// Running totals for the mean of independent values.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Sample {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    /// Adds a value.
    pub fn add(&mut self, value: f64) {
        *self = Sample {
            count: self.count + 1.0,
            sum: self.sum + value,
            squares: self.squares + value * value,
        };
    }

    /// The mean with Student's interval, or `None` with no values.
    pub fn interval(&self) -> Option<Interval> {
        let (mean, freedom) = (self.sum / self.count, self.count - 1.0);
        let variance = (self.squares / self.count - mean * mean).max(0.0) / freedom;
        let std_error = if freedom > 0.0 {
            variance.sqrt()
        } else {
            f64::INFINITY
        };
        // Fisher's expansion of Student's quantile.
        let reach = std_error
            * (Z + 2.372 / freedom
                + 2.823 / freedom.powi(2)
                + 2.556 / freedom.powi(3)
                + 3.0 / freedom.powi(5));
        (self.count > 0.0).then_some(Interval {
            mean,
            low: mean - reach,
            high: mean + reach,
            std_error,
        })
    }
}

/// How many pairs of games gave a player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, serde::Serialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair in which the player scored this much, from 0 to 2.
    pub fn add(&mut self, points: f64) {
        self.0[((2.0 * points).round() as usize).min(4)] += 1;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean score of a game, and the variance of a pair's mean.
    ///
    /// The variance includes half a pair won and half a pair lost, or a short run of equal results would look certain.
    fn moments(&self) -> (f64, f64) {
        let (pairs, outcomes) = (
            self.pairs() as f64,
            self.0.iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]),
        );
        let mean = if pairs > 0.0 {
            outcomes
                .clone()
                .map(|(&count, score)| count as f64 * score)
                .sum::<f64>()
                / pairs
        } else {
            0.5
        };
        let squares: f64 = outcomes
            .map(|(&count, score)| count as f64 * (score - mean).powi(2))
            .sum();
        (
            mean,
            (squares + (mean.powi(2) + (1.0 - mean).powi(2)) / 2.0) / (pairs + 1.0),
        )
    }

    /// The mean score of a game, with Wilson's interval for the number of coin tosses that would vary as much. Unlike
    /// the plain normal interval, it stays sound for lopsided results.
    pub fn score(&self) -> Interval {
        let ((mean, variance), pairs) = (self.moments(), self.pairs() as f64);
        if pairs == 0.0 {
            return Interval {
                mean,
                low: 0.0,
                high: 1.0,
                std_error: f64::INFINITY,
            };
        }
        let smoothed = (mean * pairs + 0.5) / (pairs + 1.0);
        let pull = Z * Z * variance / (pairs * smoothed * (1.0 - smoothed));
        let (centre, reach) = (
            mean + pull / 2.0,
            (pull * mean * (1.0 - mean) + pull * pull / 4.0).sqrt(),
        );
        let (low, high) = (
            ((centre - reach) / (1.0 + pull)).clamp(0.0, mean),
            ((centre + reach) / (1.0 + pull)).clamp(mean, 1.0),
        );
        Interval {
            mean,
            low,
            high,
            std_error: (variance / pairs).sqrt(),
        }
    }
}
