use std::fmt;
use std::str::FromStr;

use oihan_text::{quoted, trimmed};
use smallvec::SmallVec;

use crate::bitboard::Bitboard;
use crate::square::SquareOf;
use crate::{Colour, Error, Piece};

/// A move. It displays and parses as `e2e3`, or `e4e5w` with a promotion.
///
/// ```
/// use oihan_baso::{Move, Piece};
///
/// let mv: Move = "E4xE5=W".parse()?;
/// assert_eq!(mv.to_string(), "e4e5w");
/// assert_eq!(mv.promotion(), Some(Piece::Wolf));
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub type Move = MoveOf<u128>;

/// A list of moves that stays on the stack unless it is very long.
pub type MoveList = SmallVec<[Move; 128]>;

/// A move on the boards that `B` has room for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveOf<B: Bitboard>(B::MoveBits);

impl<B: Bitboard> MoveOf<B> {
    /// Where the fields lie in a move's bits. The square left is lowest.
    const TO_SHIFT: u32 = B::INDEX_BITS;
    const PROMOTION_SHIFT: u32 = 2 * B::INDEX_BITS;

    /// A move, legal or not. Promoting to a pawn is the same as not promoting.
    #[inline(always)]
    pub fn new(from: SquareOf<B>, to: SquareOf<B>, promotion: Option<Piece>) -> Self {
        let from = from.index() as u32;
        let to = to.index() as u32;
        let promotion = promotion.unwrap_or(Piece::Pawn) as u32;
        let bits = from | (to << Self::TO_SHIFT) | (promotion << Self::PROMOTION_SHIFT);
        MoveOf(B::move_bits(bits))
    }

    /// The square left.
    #[inline(always)]
    pub fn from(self) -> SquareOf<B> {
        SquareOf::wrapping(self.0.into())
    }

    /// The square reached.
    #[inline(always)]
    pub fn to(self) -> SquareOf<B> {
        SquareOf::wrapping(self.0.into() >> Self::TO_SHIFT)
    }

    /// The animal that a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Piece> {
        // The pawn's code, 0, wraps past the end of the list.
        let code = (self.0.into() >> Self::PROMOTION_SHIFT) as usize;
        Piece::ANIMALS.get(code.wrapping_sub(1)).copied()
    }
}

impl MoveOf<u64> {
    /// The move in 16 bits. From the lowest, they are six for the index of the square left, six for
    /// that of the square reached, and then the promotion's place in [`Piece::ALL`].
    #[inline(always)]
    pub fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of [`MoveOf::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        let names_a_piece = bits >> Self::PROMOTION_SHIFT <= Piece::Bear as u16;
        names_a_piece.then_some(MoveOf(bits))
    }

    /// [`MoveOf::from_bits`] without its check, for a move generator that builds the bits itself.
    /// If they name no piece, the move promotes to nothing and equals no generated move.
    #[inline(always)]
    pub fn from_bits_unchecked(bits: u16) -> Self {
        MoveOf(bits)
    }

    /// The same move as users see it.
    pub fn widened(self) -> Move {
        Move::new(self.from().widened(), self.to().widened(), self.promotion())
    }
}

impl<B: Bitboard> fmt::Display for MoveOf<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}{}", self.from(), self.to());
        if let Some(animal) = self.promotion() {
            // Black's letters are the lower-case ones, which moves use for both sides.
            text.push(animal.letter(Colour::Black));
        }
        f.pad(&text)
    }
}

impl<B: Bitboard> fmt::Debug for MoveOf<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Also reads upper case, and the separators that chess players write: `E2-E3`, `e4xe5=W`.
impl<B: Bitboard> FromStr for MoveOf<B> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = trimmed(text);

        let (from, rest) = split_square(text).ok_or_else(|| malformed(text))?;
        let rest = rest.strip_prefix(['-', 'x', ' ']).unwrap_or(rest);
        let (to, rest) = split_square(rest).ok_or_else(|| malformed(text))?;
        let promotion = match rest.as_bytes() {
            [] => None,
            &[letter] | &[b'=', letter] => Some(parse_animal(letter.into(), text)?),
            _ => return Err(malformed(text)),
        };

        Ok(MoveOf::new(from.parse()?, to.parse()?, promotion))
    }
}

/// Splits off what should be a square: two characters, and any further digits.
fn split_square(text: &str) -> Option<(&str, &str)> {
    let is_digit = |character: char| character.is_ascii_digit();
    let rest = text.get(2..)?.trim_start_matches(is_digit);
    Some(text.split_at(text.len() - rest.len()))
}

fn parse_animal(letter: char, whole_move: &str) -> Result<Piece, Error> {
    match Piece::from_letter(letter) {
        Some(Piece::Pawn) | None => Err(Error::InvalidMove(format!(
            "{} must end in s, r, w or b to promote",
            quoted(whole_move)
        ))),
        Some(animal) => Ok(animal),
    }
}

fn malformed(text: &str) -> Error {
    let text = quoted(text);
    Error::InvalidMove(format!("{text} is not a move such as e2e3 or e4e5w"))
}
