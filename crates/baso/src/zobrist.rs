//! The random numbers whose exclusive or is a position's key.
//!
//! They must never change: stored arena results name their openings by these keys, and the weaker
//! levels draw their moves with them.

use crate::bitboard::Bitboard;
use crate::square::SquareOf;
use crate::{Colour, Piece};

/// Part of the key whenever Black is to move.
pub const BLACK_TO_MOVE: u64 = 0xd1b5_4a32_d192_ed03;

/// By colour, piece and the index of a square.
type Keys<const SQUARES: usize> = [[[u64; SQUARES]; 5]; 2];

static USUAL_KEYS: Keys<64> = keys(u64::SIDE as usize);
static WIDE_KEYS: Keys<128> = keys(u128::SIDE as usize);

/// The keys for ranks of `side` squares. A square has the same ones whatever its index.
const fn keys<const SQUARES: usize>(side: usize) -> Keys<SQUARES> {
    const USUAL_COUNT: usize = 2 * 5 * 64;

    let mut keys = [[[0; SQUARES]; 5]; 2];
    let mut index = 0;
    while index < 2 * 5 * SQUARES {
        let plane = index / SQUARES;
        let square = index % SQUARES;
        let file = square % side;
        let rank = square / side;

        let number = if file < 8 && rank < 8 {
            64 * plane + 8 * rank + file
        } else {
            USUAL_COUNT + index
        };
        keys[plane / 5][plane % 5][square] = split_mix(number as u64 + 1);
        index += 1;
    }
    keys
}

/// The `n`th output of the SplitMix64 generator, which is simple enough to run at compile time.
const fn split_mix(n: u64) -> u64 {
    let mut mixed = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

#[inline(always)]
pub fn key<B: Bitboard>(colour: Colour, piece: Piece, square: SquareOf<B>) -> u64 {
    if B::SIDE == u64::SIDE {
        USUAL_KEYS[colour as usize][piece as usize][square.index()]
    } else {
        WIDE_KEYS[colour as usize][piece as usize][square.index()]
    }
}
