use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::square::SquareOf;

/// A set of squares, with bit `n` for the square of index `n`: `u128` for any
/// board, which lies in the a1 corner of an 11×11 frame, and `u64` for the [usual](crate::usual) one.
///
/// ```
/// use oihan_baso::backend::Bitboard;
/// use oihan_baso::Square;
///
/// let square: Square = "k10".parse()?;
/// let names: Vec<String> = square.bit().neighbours().squares().map(|s| s.to_string()).collect();
/// assert_eq!(names, ["k9", "j10", "k11"]);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub trait Bitboard:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u8, Output = Self>
    + Shr<u8, Output = Self>
{
    /// The files, and the ranks, that it has room for.
    const SIDE: u8;
    /// The bits that a square's index takes.
    const INDEX_BITS: u32;
    /// No square.
    const NONE: Self;
    /// The square a1.
    const A1: Self;
    /// The squares of the a-file.
    const FILE_A: Self;
    /// Every square of the frame.
    const FRAME: Self;

    /// The least integer that holds a move.
    type MoveBits: Copy + Ord + Hash + Send + Sync + Into<u32>;

    /// The low bits, as a move keeps them.
    fn move_bits(bits: u32) -> Self::MoveBits;

    /// The number of squares.
    fn count(self) -> u32;

    /// The lowest square. It is nonsense if there is none.
    fn first(self) -> SquareOf<Self>;

    /// The set of just its lowest square, if it has one.
    fn first_bit(self) -> Self;

    /// The set without its lowest square, if it has one.
    fn without_first(self) -> Self;

    /// Whether it has the square.
    #[inline(always)]
    fn has(self, square: SquareOf<Self>) -> bool {
        (self >> square.index() as u8) & Self::A1 != Self::NONE
    }

    /// The squares one step up, down, left or right of any in the set.
    #[inline(always)]
    fn neighbours(self) -> Self {
        let up = (self << Self::SIDE) & Self::FRAME;
        let down = self >> Self::SIDE;

        // Without the masks, a step off one edge would come back in at the other.
        let last_file = Self::FILE_A << (Self::SIDE - 1);
        let right = (self & !last_file) << 1;
        let left = (self & !Self::FILE_A) >> 1;

        up | down | right | left
    }

    /// The squares, occupied or not, on which a walk of up to `steps` from the set through `empty`
    /// squares can end. An origin is included if a walk can return to it.
    #[inline(always)]
    fn reach(self, empty: Self, steps: u8) -> Self {
        let mut reached = self.neighbours();
        for _ in 1..steps {
            reached = reached | (reached & empty).neighbours();
        }
        reached
    }

    /// The squares, rank by rank from a1.
    #[inline(always)]
    fn squares(mut self) -> impl Iterator<Item = SquareOf<Self>> {
        std::iter::from_fn(move || {
            if self == Self::NONE {
                return None;
            }
            let square = self.first();
            self = self.without_first();
            Some(square)
        })
    }
}

macro_rules! bitboard {
    ($set:ty, side: $side:literal, moves: $moves:ty) => {
        impl Bitboard for $set {
            const SIDE: u8 = $side;
            const INDEX_BITS: u32 = <$set>::BITS.ilog2();
            const NONE: $set = 0;
            const A1: $set = 1;
            const FRAME: $set = <$set>::MAX >> (<$set>::BITS - $side * $side);
            // The frame is the first rank times the a-file.
            const FILE_A: $set = Self::FRAME / ((1 << $side) - 1);

            type MoveBits = $moves;

            #[inline(always)]
            fn move_bits(bits: u32) -> $moves {
                bits as $moves
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> SquareOf<$set> {
                SquareOf::wrapping(self.trailing_zeros())
            }

            #[inline(always)]
            fn first_bit(self) -> $set {
                self & self.wrapping_neg()
            }

            #[inline(always)]
            fn without_first(self) -> $set {
                self & self.wrapping_sub(1)
            }
        }
    };
}

bitboard!(u64, side: 8, moves: u16);
bitboard!(u128, side: 11, moves: u32);
