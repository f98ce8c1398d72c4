//! Sets of squares as `u64`, with bit `n` for the square of [`Square::index`] `n`.

use crate::Square;

/// The squares of the a-file.
pub const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

/// The squares one step up, down, left or right of any in `set`.
#[inline(always)]
pub fn neighbours(set: u64) -> u64 {
    set << 8 | set >> 8 | (set & !FILE_H) << 1 | (set & !FILE_A) >> 1
}

/// The squares, occupied or not, on which a walk of up to `steps` from `origins` through `empty` squares can end.
/// An origin is included if a walk can return to it.
#[inline(always)]
pub fn reach(origins: u64, empty: u64, steps: u8) -> u64 {
    let mut reached = neighbours(origins);
    for _ in 1..steps {
        reached |= neighbours(reached & empty);
    }
    reached
}

/// The squares of `set`, from a1 to h8.
#[inline(always)]
pub fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| Square::wrapping(set.trailing_zeros() as u16))?;
        set &= set - 1;
        Some(square)
    })
}
