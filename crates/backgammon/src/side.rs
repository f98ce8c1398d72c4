//! One player's checkers.

use crate::Error;

/// The index of the bar in a [`Side`].
pub const BAR: u8 = 25;
/// The index of the tray of borne-off checkers in a [`Side`].
pub const OFF: u8 = 0;
/// The number of checkers that each player has.
pub const CHECKERS: u8 = 15;
/// A player's home board is points 1 to 6.
pub(crate) const HOME_POINTS: u8 = 6;

/// One player's checkers, counted from that player's own side: the tray, points 1 to 24, then the
/// bar.
///
/// ```
/// use oihan_backgammon::{BAR, Side};
///
/// let side = Side::from_points([(6, 5), (13, 2), (BAR, 1)])?;
/// assert_eq!(side.pips(), 81);
/// assert_eq!(side.off(), 7);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(align(32))]
pub struct Side(pub(crate) [u8; 32]);

impl Side {
    pub(crate) const START: Side = {
        let mut counts = [0; 32];
        counts[6] = 5;
        counts[8] = 3;
        counts[13] = 5;
        counts[24] = 2;
        Side(counts)
    };

    pub(crate) const NACKGAMMON: Side = {
        let mut counts = Side::START.0;
        counts[6] = 4;
        counts[13] = 4;
        counts[23] = 2;
        Side(counts)
    };

    /// Checkers on points 1 to 24 and then the bar. The rest of the fifteen are off.
    pub fn new(points: [u8; 25]) -> Result<Side, Error> {
        let total: u32 = points.iter().map(|&count| u32::from(count)).sum();
        if total > u32::from(CHECKERS) {
            return Err(Error::ImpossiblePosition(format!(
                "a player has {total} checkers; the most is {CHECKERS}"
            )));
        }

        let mut counts = [0; 32];
        counts[usize::from(OFF)] = CHECKERS - total as u8;
        counts[1..=usize::from(BAR)].copy_from_slice(&points);
        Ok(Side(counts))
    }

    /// Checkers from pairs of a point (1 to 24, or [`BAR`]) and a count. The rest are off.
    pub fn from_points(stacks: impl IntoIterator<Item = (u8, u8)>) -> Result<Side, Error> {
        let mut points = [0u8; 25];
        for (point, count) in stacks {
            if !(1..=BAR).contains(&point) {
                return Err(Error::ImpossiblePosition(format!(
                    "a checker stands on 1 to 24, or on {BAR} for the bar, not on {point}"
                )));
            }
            let stack = &mut points[usize::from(point - 1)];
            *stack = stack.saturating_add(count);
        }
        Side::new(points)
    }

    /// Counts indexed by point, with [`OFF`] and [`BAR`] at the ends and zeros after them to fill a
    /// SIMD register.
    #[inline]
    pub fn counts(&self) -> &[u8; 32] {
        &self.0
    }

    /// The checkers on one point, the bar or the tray; 0 for any other index.
    #[inline]
    pub fn on(&self, point: u8) -> u8 {
        self.0.get(usize::from(point)).copied().unwrap_or(0)
    }

    /// The checkers borne off.
    #[inline]
    pub fn off(&self) -> u8 {
        self.on(OFF)
    }

    /// The checkers on the bar.
    #[inline]
    pub fn bar(&self) -> u8 {
        self.on(BAR)
    }

    /// The pips needed to bear everything off.
    #[inline]
    pub fn pips(&self) -> u16 {
        self.0
            .iter()
            .zip(0u16..)
            .map(|(&count, point)| u16::from(count) * point)
            .sum()
    }

    /// A mask whose bit `p` is set when point `p`, or the bar, holds at least `count` (1 to 15)
    /// checkers.
    #[inline]
    pub fn holding(&self, count: u8) -> u32 {
        const ONE_IN_EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        const TOP_BITS: u64 = ONE_IN_EACH_BYTE << 7;
        /// Multiplying by this gathers the top bits of all eight bytes in the highest byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;

        // With this added, a byte's top bit is set if the byte was at least `count`.
        let bias = ONE_IN_EACH_BYTE * u64::from(0x80 - count.clamp(1, 0x7f));

        let mut mask = 0;
        for (index, word) in self.words().into_iter().enumerate() {
            let reached = (word + bias) & TOP_BITS;
            let eight_points = (reached.wrapping_mul(GATHER) >> 56) as u32;
            mask |= eight_points << (8 * index);
        }
        mask & !(1 << OFF)
    }

    /// The point of the checker farthest from home: [`BAR`] on the bar, [`OFF`] when none is left.
    #[inline]
    pub fn rearmost(&self) -> u8 {
        (self.holding(1) | 1 << OFF).ilog2() as u8
    }

    /// The counts, eight to a word.
    #[inline]
    pub(crate) fn words(&self) -> [u64; 4] {
        let (words, _) = self.0.as_chunks();
        std::array::from_fn(|index| u64::from_le_bytes(words[index]))
    }
}

/// Renumbers a mask of points 1 to 24 for the other player, dropping the bar.
#[inline]
pub(crate) fn from_other_side(mask: u32) -> u32 {
    // Reversing takes bit `p` to `31 - p`, and the other player calls that point `25 - p`.
    (mask.reverse_bits() >> (31 - BAR)) & !(1 << OFF)
}
