//! The random numbers whose exclusive or is a position's key.
//!
//! They must never change: stored arena results name their openings by these keys, and the weaker
//! levels draw their moves with them.

use crate::{Colour, Piece, Square};

/// Part of the key whenever Black is to move.
pub const BLACK_TO_MOVE: u64 = 0xd1b5_4a32_d192_ed03;

/// By colour, piece and square.
static KEYS: [[[u64; 64]; 5]; 2] = {
    let mut keys = [[[0; 64]; 5]; 2];
    let mut index = 0;
    while index < 2 * 5 * 64 {
        let colour = index / (5 * 64);
        let piece = index / 64 % 5;
        let square = index % 64;
        keys[colour][piece][square] = split_mix(index as u64 + 1);
        index += 1;
    }
    keys
};

/// The `n`th output of the SplitMix64 generator, which is simple enough to run at compile time.
const fn split_mix(n: u64) -> u64 {
    let mut mixed = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

#[inline(always)]
pub fn key(colour: Colour, piece: Piece, square: Square) -> u64 {
    KEYS[colour as usize][piece as usize][square.index()]
}
