//! A list of moves that gives up its best one at a time, which is cheaper than sorting when few are
//! wanted.

use crate::machine::Instructions;

const TAKEN: i32 = i32::MIN;
/// Scanning more blocks than this for each move would cost more than sorting them once.
const MOST_SCANNED_BLOCKS: usize = 32;

pub struct Ranked<M> {
    pub mv: M,
    pub priority: i32,
}

/// Keys are scanned `BLOCK` at a time, so that the scan is a few vector instructions with no tail.
pub struct Pool<M, const BLOCK: usize> {
    pub moves: Vec<M>,
    /// A move's priority above its inverted index, so that the best, and the first of equals, is a
    /// plain maximum.
    keys: Vec<[i32; BLOCK]>,
    blocks: usize,
    index_bits: u32,
    /// In a long list, how many keys are left, once they are sorted.
    sorted: Option<usize>,
}

impl<M: Copy, const BLOCK: usize> Pool<M, BLOCK> {
    pub fn new() -> Self {
        Pool {
            moves: Vec::new(),
            keys: Vec::new(),
            blocks: 0,
            index_bits: 0,
            sorted: None,
        }
    }

    /// Gives the moves their priorities, which are clamped to what the index leaves of 32 bits.
    #[inline(always)]
    pub fn rank(&mut self, mut priority: impl FnMut(M) -> i32) {
        self.sorted = None;
        self.blocks = self.moves.len().div_ceil(BLOCK);
        if self.blocks == 0 {
            return;
        }
        if self.keys.len() < self.blocks {
            self.keys.resize(self.blocks, [0; BLOCK]);
        }
        self.keys[self.blocks - 1] = [TAKEN; BLOCK];

        let last_index = (self.blocks * BLOCK) as u32 - 1;
        let index_bits = last_index.ilog2() + 1;
        let most = i32::MAX >> index_bits;
        self.index_bits = index_bits;

        let mut inverted_index = 1 << index_bits;
        for (key, &mv) in self.keys.as_flattened_mut().iter_mut().zip(&self.moves) {
            inverted_index -= 1;
            *key = priority(mv).min(most).max(-most) << index_bits | inverted_index;
        }
    }

    /// Gives the greatest priority to the first move that is `wanted`.
    #[inline(always)]
    pub fn favour(&mut self, wanted: impl Fn(M) -> bool) {
        if let Some(index) = self.moves.iter().position(|&mv| wanted(mv)) {
            self.keys[index / BLOCK][index % BLOCK] = i32::MAX - index as i32;
        }
    }

    /// The best move left, unless its priority is below `least`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_best(&mut self, instructions: impl Instructions, least: i32) -> Option<Ranked<M>> {
        let is_long = self.blocks > MOST_SCANNED_BLOCKS;
        let key = if is_long {
            self.greatest_sorted()
        } else {
            instructions.maximum(&self.keys[..self.blocks])
        };
        let priority = key >> self.index_bits;
        if key == TAKEN || priority < least {
            return None;
        }

        let index_mask = (1 << self.index_bits) - 1;
        let index = (!key & index_mask) as usize;
        if is_long {
            self.sorted = self.sorted.map(|left| left - 1);
        } else {
            self.keys[index / BLOCK][index % BLOCK] = TAKEN;
        }
        Some(Ranked {
            mv: self.moves[index],
            priority,
        })
    }

    #[cold]
    fn greatest_sorted(&mut self) -> i32 {
        let keys = self.keys[..self.blocks].as_flattened_mut();
        let left = *self.sorted.get_or_insert_with(|| {
            keys.sort_unstable();
            keys.len()
        });
        keys[..left].last().copied().unwrap_or(TAKEN)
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
            .map(|ranked| ranked.mv)
            .collect()
    }

    fn priority_lists() -> impl Strategy<Value = Vec<i32>> {
        let priority = prop_oneof![-3..3, -90_000..90_000, Just(i32::MIN), Just(i32::MAX)];
        let length = prop_oneof![9 => 0..200_usize, 1 => 1000..1200_usize];
        length.prop_flat_map(move |length| prop::collection::vec(priority.clone(), length))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn moves_come_in_stably_sorted_order(priorities in priority_lists()) {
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
