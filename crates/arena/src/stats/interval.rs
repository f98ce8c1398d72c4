//! Means and their 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Z, elo};

/// The chance that the truth lies below the upper end of a 95% interval.
const UPPER_END: f64 = 0.975;

/// With this many degrees of freedom, Student's distribution is the normal one to four figures.
const AMPLE_FREEDOM: f64 = 10_000.0;

/// A smaller standard error than this is the rounding of values that are all the same.
const ROUNDING_ERROR: f64 = 1e-9;

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.clamp(1.0, AMPLE_FREEDOM)).expect("the freedom is positive")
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
    /// The degrees of freedom, which say how heavy the tails beyond the ends are.
    #[serde(skip)]
    freedom: f64,
}

impl Interval {
    pub(super) fn new(mean: f64, low: f64, high: f64) -> Interval {
        let is_bounded = low.is_finite() && high.is_finite();
        let width = if is_bounded {
            high - low
        } else {
            f64::INFINITY
        };

        Interval {
            mean,
            low,
            high,
            std_error: width / (2.0 * Z),
            freedom: AMPLE_FREEDOM,
        }
    }

    fn student(mean: f64, std_error: f64, freedom: f64) -> Interval {
        let reach = std_error * student(freedom).inverse_cdf(UPPER_END);
        Interval {
            mean,
            low: mean - reach,
            high: mean + reach,
            std_error,
            freedom,
        }
    }

    /// An expected score as an Elo difference.
    #[must_use]
    pub fn to_elo(&self) -> Interval {
        let to_elo = |score: f64| elo(score.clamp(0.0, 1.0));
        Interval::new(to_elo(self.mean), to_elo(self.low), to_elo(self.high))
    }

    /// The likelihood that the true value is above `par`.
    ///
    /// It is 97.5% at the interval's lower end and 2.5% at its upper end, even where the interval
    /// is lopsided, so the two never contradict each other. An infinite estimate gives 50%.
    pub fn chance_above(&self, par: f64) -> f64 {
        let lead = self.mean - par;
        let reach = if lead > 0.0 {
            self.mean - self.low
        } else {
            self.high - self.mean
        };

        let distribution = student(self.freedom);
        let deviations = lead / reach * distribution.inverse_cdf(UPPER_END);
        if lead == 0.0 || deviations.is_nan() {
            0.5
        } else {
            distribution.cdf(deviations)
        }
    }
}

/// Running totals for the mean of independent values.
///
/// ```
/// use oihan_arena::stats::Sample;
///
/// let mut sample = Sample::default();
/// for points in [1.0, 2.0, 3.0] {
///     sample.add(points);
/// }
///
/// let interval = sample.interval().unwrap();
/// assert_eq!(interval.mean, 2.0);
/// assert!((interval.high - 4.484).abs() < 0.001);
/// ```
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Sample {
    count: f64,
    mean: f64,
    /// The sum of squared distances from the mean, kept by Welford's method.
    squares: f64,
}

impl Sample {
    /// Adds a value.
    pub fn add(&mut self, value: f64) {
        let surprise = value - self.mean;
        self.count += 1.0;
        self.mean += surprise / self.count;
        self.squares += surprise * (value - self.mean);
    }

    /// The mean with Student's interval, or `None` with no values.
    pub fn interval(&self) -> Option<Interval> {
        if self.count == 0.0 {
            return None;
        }

        let freedom = self.count - 1.0;
        let std_error = if freedom > 0.0 {
            (self.squares / freedom / self.count).sqrt()
        } else {
            f64::INFINITY
        };
        Some(Interval::student(self.mean, std_error, freedom))
    }

    /// The same, except that values which are all equal do not look certain: they get the error
    /// that they would have if one of them had differed by 1.
    pub(crate) fn cautious_interval(&self) -> Option<Interval> {
        let interval = self.interval()?;
        if interval.std_error > ROUNDING_ERROR {
            return Some(interval);
        }

        let std_error = 1.0 / self.count;
        Some(Interval::student(self.mean, std_error, interval.freedom))
    }
}
