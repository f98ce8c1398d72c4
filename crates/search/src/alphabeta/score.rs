//! One integer scale for estimates and for forced results.
//!
//! Estimates lie around zero. Above them is a band for each winning final score, in which a nearer
//! end is higher, and losses mirror the wins. So every forced win beats every estimate.

use std::fmt;

use crate::{Exact, MAX_SCORE};

/// The deepest ply that any line reaches, with extensions and quiescence.
pub(super) const MAX_PLY: usize = 200;

/// The width of the band of one final score.
const BAND: i32 = 1 << 17;
/// Stands for the distance to an end that is certain but has not been seen. It is inside a
/// band, and a table's greater distances are taken for unknown too.
pub(super) const FAR: usize = 100_000;
pub(super) const INFINITE: i32 = Score::MAX_ESTIMATE + (MAX_SCORE + 1) * BAND;

#[inline(always)]
pub(super) fn is_decided(score: i32) -> bool {
    score.abs() > Score::MAX_ESTIMATE
}

/// The score of a game that ends with the final score `value`, this many plies from the root.
#[inline(always)]
pub(super) fn of_ending(value: i32, plies: usize) -> i32 {
    value.signum() * (Score::MAX_ESTIMATE + value.abs() * BAND - plies as i32)
}

/// The score of a table's value for a position at `ply`.
#[inline(always)]
pub(super) fn of_exact(exact: Exact, ply: usize) -> i32 {
    let plies = exact.plies.map_or(FAR, |plies| FAR.min(plies as usize));
    of_ending(exact.value, ply + plies)
}

/// An estimate or a forced result, for the side to move. Greater final scores, faster wins and
/// slower losses compare as greater.
///
/// ```
/// use oihan_search::alphabeta::Score;
///
/// assert!(Score::win_in(9) > Score::from_estimate(500));
/// assert_eq!((-Score::win_in(4)).to_string(), "loss in 4");
/// assert_eq!(Score::win_in(4).final_score(), Some(1));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Stored", into = "Stored"))]
pub struct Score(pub(super) i32);

impl Score {
    /// Evaluations are clamped to plus or minus this.
    pub const MAX_ESTIMATE: i32 = 100_000_000;

    /// An estimate in the evaluator's units.
    #[inline]
    pub fn from_estimate(value: i32) -> Score {
        Score(value.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE))
    }

    /// A forced win after this many plies. Its negation is the forced loss.
    pub fn win_in(plies: u32) -> Score {
        Score::from(Exact::new(1).plies(plies))
    }

    /// The value in the evaluator's units, unless a win or a loss is forced. A draw is 0.
    pub fn estimate(self) -> Option<i32> {
        (!is_decided(self.0)).then_some(self.0)
    }

    /// The final score of a forced win or loss: 1 or -1, unless the game has a
    /// [`final_score`](crate::Game::final_score).
    pub fn final_score(self) -> Option<i32> {
        let height = self.0.abs() - Score::MAX_ESTIMATE;
        is_decided(self.0).then(|| self.0.signum() * ((height - 1) / BAND + 1))
    }

    /// The plies until the side to move wins by force. A win that the game's
    /// [`bounds`](crate::Game::bounds) or a table without distances promises has none.
    pub fn plies_to_win(self) -> Option<u32> {
        let value = self.final_score().filter(|&value| value > 0)?;
        let plies = (of_ending(value, 0) - self.0) as u32;
        (plies < FAR as u32).then_some(plies)
    }

    /// The plies until the side to move loses by force.
    pub fn plies_to_loss(self) -> Option<u32> {
        (-self).plies_to_win()
    }

    /// The plies until a forced win or loss.
    pub(super) fn plies_to_end(self) -> Option<u32> {
        self.plies_to_win().or(self.plies_to_loss())
    }
}

/// The value is clamped to [`MAX_SCORE`].
impl From<Exact> for Score {
    fn from(mut exact: Exact) -> Score {
        exact.value = exact.value.clamp(-MAX_SCORE, MAX_SCORE);
        Score(of_exact(exact, 0))
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// `+35`, `win in 5`, `loss in 4` or `win by 6 in 11`, counting plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(value) = self.final_score() else {
            return f.pad(&format!("{:+}", self.0));
        };

        let mut text = String::from(if value > 0 { "win" } else { "loss" });
        if value.abs() > 1 {
            text += &format!(" by {}", value.abs());
        }
        if let Some(plies) = self.plies_to_end() {
            text += &format!(" in {plies}");
        }
        f.pad(&text)
    }
}

/// A score as it is serialised, so that the integer scale can change.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Estimate(i32),
    Forced(Exact),
}

#[cfg(feature = "serde")]
impl From<Score> for Stored {
    fn from(score: Score) -> Stored {
        let Some(value) = score.final_score() else {
            return Stored::Estimate(score.0);
        };
        let plies = score.plies_to_end();
        Stored::Forced(Exact { value, plies })
    }
}

#[cfg(feature = "serde")]
impl From<Stored> for Score {
    fn from(stored: Stored) -> Score {
        match stored {
            Stored::Estimate(value) => Score::from_estimate(value),
            Stored::Forced(exact) => Score::from(exact),
        }
    }
}
