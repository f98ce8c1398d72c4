use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use oihan_text::quoted;

use crate::Error;
use crate::bitboard::Bitboard;

/// A square from a1 to k11. It displays and parses as `e2`.
///
/// ```
/// use oihan_baso::Square;
///
/// let square: Square = "e2".parse()?;
/// assert_eq!(Square::new(4, 1), Some(square));
/// assert_eq!(square.index(), 15);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub type Square = SquareOf<u128>;

/// A square of the boards that `B` has room for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SquareOf<B>(u8, PhantomData<B>);

impl<B: Bitboard> SquareOf<B> {
    const INDEX_MASK: u8 = (1 << B::INDEX_BITS) - 1;

    /// The square on a file and a rank, both counted from 0.
    pub fn new(file: u8, rank: u8) -> Option<Self> {
        let is_inside = file < B::SIDE && rank < B::SIDE;
        is_inside.then(|| SquareOf(B::SIDE * rank + file, PhantomData))
    }

    /// The square whose index is in the low bits.
    #[inline(always)]
    pub(crate) fn wrapping(index: u32) -> Self {
        SquareOf(index as u8 & Self::INDEX_MASK, PhantomData)
    }

    /// 0 for a1, 1 for b1, and so on. A rank takes 11 numbers, however wide the board is.
    #[inline(always)]
    pub fn index(self) -> usize {
        // The mask changes nothing, but it lets the compiler drop bounds checks.
        usize::from(self.0 & Self::INDEX_MASK)
    }

    /// 0 for the a-file.
    pub fn file(self) -> u8 {
        self.0 % B::SIDE
    }

    /// 0 for White's first rank.
    pub fn rank(self) -> u8 {
        self.0 / B::SIDE
    }

    /// The set of just this square.
    #[inline(always)]
    pub fn bit(self) -> B {
        B::A1 << self.index() as u8
    }

    fn named(text: &str) -> Option<Self> {
        let (&letter, _) = text.as_bytes().split_first()?;
        let file = letter.to_ascii_lowercase().checked_sub(b'a')?;

        // Parsing alone would take a sign or a leading zero.
        let digits = text.get(1..).filter(|rest| !rest.starts_with(['+', '0']))?;
        let number: u8 = digits.parse().ok()?;
        SquareOf::new(file, number - 1)
    }
}

impl SquareOf<u64> {
    pub(crate) fn widened(self) -> Square {
        SquareOf(u128::SIDE * self.rank() + self.file(), PhantomData)
    }
}

impl<B: Bitboard> fmt::Display for SquareOf<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", file_letter(self.file()), self.rank() + 1)
    }
}

impl<B: Bitboard> fmt::Debug for SquareOf<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<B: Bitboard> FromStr for SquareOf<B> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        SquareOf::named(text).ok_or_else(|| {
            let text = quoted(text);
            let last = format!("{}{}", file_letter(B::SIDE - 1), B::SIDE);
            Error::InvalidMove(format!("{text} is not a square from a1 to {last}"))
        })
    }
}

pub(crate) fn file_letter(file: u8) -> char {
    char::from(b'a' + file)
}
