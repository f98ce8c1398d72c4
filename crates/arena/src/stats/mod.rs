//! The statistics of matches. The unit is the pair of games, since its two games are not
//! independent.

mod interval;
mod likelihood;
mod pentanomial;
mod ratings;
mod sprt;

pub use interval::{Interval, Sample};
pub use pentanomial::Pentanomial;
pub use ratings::Rating;
pub(crate) use ratings::{Meeting, ratings};
pub use sprt::{Hypothesis, Sprt, SprtState};

/// The half-width of a 95% interval, in standard errors.
pub(crate) const Z: f64 = 1.959_964;

/// The Elo difference at which a player is expected to score ten times as much as its opponent.
const ELO_PER_TENFOLD: f64 = 400.0;

/// The Elo difference that gives this expected score; infinite at 0 and 1.
///
/// ```
/// assert_eq!(oihan_arena::stats::elo(0.75).round(), 191.0);
/// ```
pub fn elo(score: f64) -> f64 {
    ELO_PER_TENFOLD * (score / (1.0 - score)).log10()
}

/// The expected score at this Elo difference.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / ELO_PER_TENFOLD))
}
