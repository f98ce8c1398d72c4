//! Keys for positions that do not fit 64 bits.

/// A [`key`](crate::Game::key) for a position of two words, such as a bitboard for each side. Nest
/// calls for more words. It is the same on every machine and in every release, as stored tables need.
///
/// ```
/// use oihan_search::combined_key;
///
/// assert_ne!(combined_key(1, 2), combined_key(2, 1));
/// ```
#[inline(always)]
pub fn combined_key(first: u64, second: u64) -> u64 {
    // SplitMix64's finaliser, after which no simple change to `second` can undo one to `first`.
    let first = (first ^ first >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let first = (first ^ first >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    first ^ first >> 31 ^ second
}
