//! Two of a variant's sets of squares in one vector register.

use std::ops::{BitAnd, BitOr};

use bytemuck::cast;
use oihan_baso::backend::Bitboard;
use oihan_nn::Simd;

const RANK: i32 = u128::SIDE as i32;
const HALF: i32 = u64::BITS as i32;
const LAST_FILE: u128 = u128::FILE_A << (RANK - 1);

/// Each set takes two lanes, its low half first.
#[derive(Clone, Copy)]
pub struct Pair<S: Simd> {
    simd: S,
    halves: S::Sets,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(simd: S, sets: [u128; 2]) -> Self {
        let halves = simd.sets(cast(sets));
        Pair { simd, halves }
    }

    #[inline(always)]
    pub fn twice(simd: S, set: u128) -> Self {
        Pair::new(simd, [set; 2])
    }

    #[inline(always)]
    pub fn sets(self) -> [u128; 2] {
        cast(self.simd.lanes(self.halves))
    }

    /// The second set first.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let [a, b, c, d] = self.simd.lanes(self.halves);
        self.with(self.simd.sets([c, d, a, b]))
    }

    /// [`Bitboard::neighbours`] of each set, perhaps with some squares beyond the last rank.
    #[inline(always)]
    fn neighbours(self) -> Self {
        let other_halves = self.with(self.simd.swap_pairs(self.halves));
        let carried_up = other_halves & self.both(u128::MAX << HALF);
        let carried_down = other_halves & self.both(u128::MAX >> HALF);

        let up = self.shifted(RANK) | carried_up.shifted(RANK - HALF);
        let down = self.shifted(-RANK) | carried_down.shifted(HALF - RANK);
        let right = self.shifted(1) | carried_up.shifted(1 - HALF);
        let left = self.shifted(-1) | carried_down.shifted(HALF - 1);

        // Without the masks, a step off one edge would come back in at the other.
        up | down | (right & self.both(!u128::FILE_A)) | (left & self.both(!LAST_FILE))
    }

    /// [`Bitboard::reach`] of each set, likewise.
    #[inline(always)]
    pub fn reach(self, empty: Self, steps: u8) -> Self {
        let mut reached = self.neighbours();
        for _ in 1..steps {
            reached = reached | (reached & empty).neighbours();
        }
        reached
    }

    /// Each half by itself, towards the high bits if `bits` is positive.
    #[inline(always)]
    fn shifted(self, bits: i32) -> Self {
        self.with(self.simd.shift(self.halves, bits))
    }

    #[inline(always)]
    fn both(self, set: u128) -> Self {
        Pair::twice(self.simd, set)
    }

    #[inline(always)]
    fn with(self, halves: S::Sets) -> Self {
        Pair { halves, ..self }
    }
}

impl<S: Simd> BitAnd for Pair<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.with(self.simd.and(self.halves, other.halves))
    }
}

impl<S: Simd> BitOr for Pair<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.with(self.simd.or(self.halves, other.halves))
    }
}

#[cfg(test)]
mod tests {
    use oihan_nn::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::config;

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn each_set_walks_as_it_would_alone(
            squares in [0..121, 0..121],
            empty: u128,
            steps in 1..6u8,
        ) {
            let origins = squares.map(|square| 1u128 << square);
            let empty = empty & u128::FRAME;

            for level in Level::available() {
                let reached = dispatch!(level, |simd| {
                    Pair::new(simd, origins).reach(Pair::twice(simd, empty), steps).sets()
                });
                let expected = origins.map(|origin| origin.reach(empty, steps));
                prop_assert_eq!(reached.map(|set| set & u128::FRAME), expected);
            }
        }
    }
}
