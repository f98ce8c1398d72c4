//! What a score rests on, besides the rules. That decides whether it is proved, and whether it
//! holds on another path to the same position.

use std::ops::BitOrAssign;

/// The top bit stands for an estimate. Bit `n` stands for a repetition of the position at ply `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Basis(u64);

/// Deeper plies share this one's bit, which only makes their scores seem to depend on more.
const LAST_PLY: usize = 62;

impl Basis {
    /// Only endings and the game's own knowledge.
    pub const RULES: Basis = Basis(0);
    /// An evaluation.
    pub const ESTIMATE: Basis = Basis(1 << 63);

    /// A draw by coming back to the position at `ply`.
    #[inline(always)]
    pub fn repetition_of(ply: usize) -> Basis {
        Basis(1 << ply.min(LAST_PLY))
    }

    /// Without the repetitions that begin at `ply` or below, which are the same however the node at
    /// `ply` is reached.
    #[inline(always)]
    pub fn seen_from(self, ply: usize) -> Basis {
        let above = (1 << ply.min(LAST_PLY + 1)) - 1;
        Basis(self.0 & (above | Basis::ESTIMATE.0))
    }

    #[inline(always)]
    pub fn is_estimate(self) -> bool {
        self.0 & Basis::ESTIMATE.0 != 0
    }

    #[inline(always)]
    pub fn depends_on_path(self) -> bool {
        self.0 & !Basis::ESTIMATE.0 != 0
    }
}

impl BitOrAssign for Basis {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Basis) {
        self.0 |= other.0;
    }
}
