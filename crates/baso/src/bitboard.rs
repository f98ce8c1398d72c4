//! Sets of squares as `u64`, with bit `n` for the square of [index](crate::generic::SquareOf::index) `n`.
//!
//! ```
//! use oihan_baso::{Square, bitboard};
//!
//! let corner: Square = "a1".parse()?;
//! let beside = bitboard::squares(bitboard::neighbours(corner.bit()));
//! let names: Vec<String> = beside.map(|square| square.to_string()).collect();
//! assert_eq!(names, ["b1", "a2"]);
//! # Ok::<(), oihan_baso::Error>(())
//! ```

use crate::Square;
use crate::generic::Bitboard;

/// The squares of the a-file.
pub const FILE_A: u64 = u64::FILE_A;

/// The squares one step up, down, left or right of any in `set`.
#[inline(always)]
pub fn neighbours(set: u64) -> u64 {
    set.neighbours()
}

/// The squares, occupied or not, on which a walk of up to `steps` from `origins` through `empty`
/// squares can end. An origin is included if a walk can return to it.
#[inline(always)]
pub fn reach(origins: u64, empty: u64, steps: u8) -> u64 {
    origins.reach(empty, steps)
}

/// The squares of `set`, from a1 to h8.
#[inline(always)]
pub fn squares(set: u64) -> impl Iterator<Item = Square> {
    set.squares()
}

/// The set of just the lowest square of `set`, or the empty set.
#[inline(always)]
pub fn lowest(set: u64) -> u64 {
    set & set.wrapping_neg()
}

/// `set` without its lowest square, if it has one.
#[inline(always)]
pub fn without_lowest(set: u64) -> u64 {
    set.without_first()
}

/// Cheaper than counting on processors with no instruction for that.
#[inline(always)]
pub(crate) fn has_at_most_one(set: u64) -> bool {
    without_lowest(set) == 0
}
