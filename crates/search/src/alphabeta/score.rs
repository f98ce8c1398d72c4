use std::fmt;

use super::Outcome;

/// The deepest ply that any line reaches, with extensions and quiescence.
pub(super) const MAX_PLY: usize = 200;
/// A win at the root; one `n` plies away scores `WIN - n`.
pub(super) const WIN: i32 = 1_000_000_000;
pub(super) const INFINITE: i32 = WIN + 1;

#[inline]
pub(super) fn is_decided(score: i32) -> bool {
    score.abs() > Score::MAX_ESTIMATE
}

#[inline]
pub(super) fn of_outcome(outcome: Outcome, ply: usize) -> i32 {
    match outcome {
        Outcome::Win => WIN - ply as i32,
        Outcome::Draw => 0,
        Outcome::Loss => ply as i32 - WIN,
    }
}

/// An estimate or a forced result, for the side to move. Faster wins and slower losses compare as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Score(pub(super) i32);

impl Score {
    /// Evaluations are clamped to plus or minus this.
    pub const MAX_ESTIMATE: i32 = 100_000_000;

    /// An estimate in the evaluator's units.
    pub fn from_estimate(value: i32) -> Score {
        Score(value.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE))
    }

    /// A forced win after this many plies. Its negation is the forced loss.
    pub fn win_in(plies: u16) -> Score {
        Score(WIN - i32::from(plies))
    }

    /// The value in the evaluator's units, unless the result is forced.
    pub fn estimate(self) -> Option<i32> {
        (!is_decided(self.0)).then_some(self.0)
    }

    /// The plies until the side to move wins by force.
    pub fn plies_to_win(self) -> Option<u32> {
        (self.0 > Score::MAX_ESTIMATE).then(|| (WIN - self.0) as u32)
    }

    /// The plies until the side to move loses by force.
    pub fn plies_to_loss(self) -> Option<u32> {
        (-self).plies_to_win()
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// `+35`, `win in 5` or `loss in 4`, counting plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.plies_to_win(), self.plies_to_loss()) {
            (Some(plies), _) => format!("win in {plies}"),
            (_, Some(plies)) => format!("loss in {plies}"),
            _ => format!("{:+}", self.0),
        })
    }
}
