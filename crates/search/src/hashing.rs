//! Turning keys and moves into places in tables.

use std::hash::{Hash, Hasher};

/// 2^64 divided by the golden ratio: multiplying by it carries every bit into the high ones.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Spreads a key over all 64 bits, so that games may use plain encodings as keys. No two keys give
/// the same result.
#[inline]
pub fn spread(key: u64) -> u64 {
    (key ^ key >> 29).wrapping_mul(GOLDEN)
}

/// A key for the pair of a key and a small number.
#[inline]
pub fn tagged(key: u64, tag: u64) -> u64 {
    // Small keys and tags would cancel each other if they were spread alike.
    spread(key) ^ spread(spread(!tag))
}

/// Maps a key to `0..len`.
#[inline]
pub fn slot(key: u64, len: usize) -> usize {
    ((u128::from(spread(key)) * len as u128) >> 64) as usize
}

/// A hash that is the same in every run, and a few instructions for a small value.
#[inline]
pub fn quick_hash(value: &impl Hash) -> u64 {
    let mut hasher = QuickHasher(0);
    value.hash(&mut hasher);
    hasher.finish()
}

struct QuickHasher(u64);

impl Hasher for QuickHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            // Without the 1, a run of zero bytes would leave no trace.
            self.0 = spread(self.0 ^ (u64::from(byte) + 1));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
