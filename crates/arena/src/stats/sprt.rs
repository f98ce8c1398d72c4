use super::{Pentanomial, expected_score};
use crate::Error;

/// The outcome of a sequential test.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
pub enum Hypothesis {
    /// The difference is nearer `elo0`: no improvement.
    H0,
    /// The difference is nearer `elo1`: an improvement.
    H1,
}

/// A sequential probability ratio test between two logistic Elo differences.
#[derive(Clone, Copy, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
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
}

impl Sprt {
    /// `alpha` is the chance of accepting H1 when the difference is `elo0`, and `beta` that of accepting H0 at `elo1`.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Sprt, Error> {
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err(Error::InvalidOption(format!(
                "an SPRT needs elo0 below elo1, both within ±1000, not {elo0} and {elo1}"
            )));
        }
        if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            return Err(Error::InvalidOption(format!(
                "an SPRT's error rates lie between 0 and 0.5, not {alpha} and {beta}"
            )));
        }
        Ok(Sprt {
            elo0,
            elo1,
            alpha,
            beta,
        })
    }

    /// The test after these pairs, by the normal approximation to the generalised likelihood ratio.
    pub fn state(&self, counts: &Pentanomial) -> SprtState {
        let ((mean, variance), pairs) = (counts.moments(), counts.pairs());
        let (score0, score1) = (expected_score(self.elo0), expected_score(self.elo1));
        let llr =
            pairs as f64 * (score1 - score0) * (2.0 * mean - score0 - score1) / (2.0 * variance);
        let (lower, upper) = (
            (self.beta / (1.0 - self.alpha)).ln(),
            ((1.0 - self.beta) / self.alpha).ln(),
        );
        let accepted = if llr >= upper {
            Some(Hypothesis::H1)
        } else {
            (llr <= lower).then_some(Hypothesis::H0)
        };
        SprtState {
            llr,
            lower,
            upper,
            pairs,
            accepted,
        }
    }
}
