//! A list of moves that gives up its best one at a time, which is cheaper than sorting when few are wanted.

use crate::machine::Instructions;

const TAKEN: i32 = i32::MIN;

/// Keys are scanned `BLOCK` at a time, so that the scan is a few vector instructions with no tail.
pub struct Pool<M, const BLOCK: usize> {
    pub moves: Vec<M>,
    /// A move's priority above its inverted index, so that the best, and the first of equals, is a plain maximum.
    keys: Vec<[i32; BLOCK]>,
    blocks: usize,
    index_bits: u32,
}

impl<M: Copy, const BLOCK: usize> Pool<M, BLOCK> {
    pub fn new() -> Self {
        Pool {
            moves: Vec::new(),
            keys: Vec::new(),
            blocks: 0,
            index_bits: 0,
        }
    }

    /// Gives the moves their priorities, which are clamped to what the index leaves of 32 bits.
    #[inline(always)]
    pub fn rank(&mut self, mut priority: impl FnMut(M) -> i32) {
        self.blocks = self.moves.len().div_ceil(BLOCK);
        if self.blocks == 0 {
            return;
        }
        if self.keys.len() < self.blocks {
            self.keys.resize(self.blocks, [0; BLOCK]);
        }
        self.index_bits = ((self.blocks * BLOCK) as u32 - 1).ilog2() + 1;
        let (bits, most) = (self.index_bits, i32::MAX >> self.index_bits);
        self.keys[self.blocks - 1] = [TAKEN; BLOCK];
        let mut inverted_index = 1 << bits;
        for (key, &mv) in self.keys.as_flattened_mut().iter_mut().zip(&self.moves) {
            inverted_index -= 1;
            *key = priority(mv).min(most).max(-most) << bits | inverted_index;
        }
    }

    /// Gives the greatest priority to the first move that is `wanted`.
    #[inline(always)]
    pub fn favour(&mut self, wanted: impl Fn(M) -> bool) {
        if let Some(index) = self.moves.iter().position(|&mv| wanted(mv)) {
            self.keys[index / BLOCK][index % BLOCK] = i32::MAX - index as i32;
        }
    }

    /// The best move left and its priority, unless that is below `least`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_best(&mut self, instructions: impl Instructions, least: i32) -> Option<(M, i32)> {
        let key = instructions.maximum(&self.keys[..self.blocks]);
        let (priority, index) = (
            key >> self.index_bits,
            (!key & ((1 << self.index_bits) - 1)) as usize,
        );
        if key == TAKEN || priority < least {
            return None;
        }
        self.keys[index / BLOCK][index % BLOCK] = TAKEN;
        Some((self.moves[index], priority))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::machine;

    fn drained(instructions: impl Instructions, priorities: &[i32]) -> Vec<usize> {
        let mut pool = Pool::<usize, 32>::new();
        // A longer list first, whose keys must not show through.
        for count in [300, priorities.len()] {
            pool.moves = (0..count).collect();
            pool.rank(|index| priorities.get(index).copied().unwrap_or(i32::MAX));
        }
        std::iter::from_fn(|| pool.take_best(instructions, i32::MIN))
            .map(|(index, _)| index)
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn moves_come_in_stably_sorted_order(
            priorities in prop::collection::vec(prop_oneof![-3..3, -90_000..90_000, Just(i32::MIN), Just(i32::MAX)], 0..200),
        ) {
            let mut sorted: Vec<usize> = (0..priorities.len()).collect();
            sorted.sort_by_key(|&index| std::cmp::Reverse(priorities[index]));
            prop_assert_eq!(&drained(machine::Portable, &priorities), &sorted);
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = machine::Avx2::detect() {
                prop_assert_eq!(&drained(avx2, &priorities), &sorted);
            }
        }
    }
}
