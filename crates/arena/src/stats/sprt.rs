//! The sequential probability ratio test, which ends a match as soon as the games allow.

use super::likelihood::Evidence;
use super::pentanomial::NORMALISED_ELO_PER_DEVIATION;
use super::{Pentanomial, expected_score};
use crate::Error;

const MAX_ELO: f64 = 1000.0;

/// A few dozen pairs tell a lead of this size, and the method's iteration fails at twice as much.
const MAX_NORMALISED_ELO: f64 = 100.0;

/// The outcome of a sequential test.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
pub enum Hypothesis {
    /// The difference is nearer `elo0`: no improvement.
    H0,
    /// The difference is nearer `elo1`: an improvement.
    H1,
}

/// A sequential probability ratio test between two Elo differences.
///
/// ```
/// use oihan_arena::stats::{Hypothesis, Pentanomial, Sprt};
///
/// let test = Sprt::new(0.0, 10.0, 0.05, 0.05)?;
/// assert_eq!(test.state(&Pentanomial([0, 0, 0, 0, 14])).accepted, None);
///
/// let state = test.state(&Pentanomial([50, 200, 500, 260, 70]));
/// assert_eq!(state.accepted, Some(Hypothesis::H1));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    normalised: bool,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// At or below this, H0 is accepted.
    pub lower: f64,
    /// At or above this, H1 is accepted.
    pub upper: f64,
    /// The pairs that it rests on.
    pub pairs: u64,
    /// The hypothesis accepted, once a bound is reached.
    pub accepted: Option<Hypothesis>,
    /// Whether a tournament gave the test up undecided, because its games only repeated.
    pub exhausted: bool,
}

impl Sprt {
    /// A test between two ordinary, logistic Elo differences. `alpha` is the chance of accepting H1
    /// when the difference is `elo0`, and `beta` that of accepting H0 when it is `elo1`.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Sprt, Error> {
        let test = Sprt {
            elo0,
            elo1,
            alpha,
            beta,
            normalised: false,
        };
        test.check().map(|()| test)
    }

    /// The same test with its differences, which must be within ±100, read as
    /// [normalised Elo](Pentanomial::normalised_elo).
    pub fn normalised(self) -> Result<Sprt, Error> {
        let test = Sprt {
            normalised: true,
            ..self
        };
        test.check().map(|()| test)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Sprt {
            elo0,
            elo1,
            alpha,
            beta,
            normalised,
        } = *self;

        let limit = if normalised {
            MAX_NORMALISED_ELO
        } else {
            MAX_ELO
        };
        if !(-limit <= elo0 && elo0 < elo1 && elo1 <= limit) {
            return Err(Error::InvalidOption(format!(
                "an SPRT needs elo0 below elo1, both within ±{limit}, not {elo0} and {elo1}"
            )));
        }

        let is_error_rate = |rate: f64| rate > 0.0 && rate < 0.5;
        if !(is_error_rate(alpha) && is_error_rate(beta)) {
            return Err(Error::InvalidOption(format!(
                "an SPRT's error rates lie between 0 and 0.5, not {alpha} and {beta}"
            )));
        }
        Ok(())
    }

    /// The test after these pairs, by the generalised likelihood ratio that fastchess uses.
    pub fn state(&self, counts: &Pentanomial) -> SprtState {
        let llr = self.log_likelihood_ratio(counts);
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();

        let accepted = if llr >= upper {
            Some(Hypothesis::H1)
        } else if llr <= lower {
            Some(Hypothesis::H0)
        } else {
            None
        };
        SprtState {
            llr,
            lower,
            upper,
            pairs: counts.pairs(),
            accepted,
            exhausted: false,
        }
    }

    fn log_likelihood_ratio(&self, counts: &Pentanomial) -> f64 {
        if counts.pairs() == 0 {
            return 0.0;
        }

        let evidence = Evidence::new(counts);
        let likeliest_chances = |elo: f64| {
            if self.normalised {
                evidence.given_lead(elo / NORMALISED_ELO_PER_DEVIATION)
            } else {
                evidence.given_score(expected_score(elo))
            }
        };
        evidence.log_ratio(likeliest_chances(self.elo1), likeliest_chances(self.elo0))
    }
}
