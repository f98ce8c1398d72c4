use std::fmt;
use std::str::FromStr;

use oihan_text::{quoted, trimmed};

use crate::{Colour, Error, Piece, Square};

/// Where the fields lie in a move's bits. The square left is lowest.
const TO_SHIFT: u32 = 6;
const PROMOTION_SHIFT: u32 = 12;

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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    /// A move, legal or not. Promoting to a pawn is the same as not promoting.
    #[inline(always)]
    pub fn new(from: Square, to: Square, promotion: Option<Piece>) -> Move {
        let from = from.index() as u16;
        let to = to.index() as u16;
        let promotion = promotion.unwrap_or(Piece::Pawn) as u16;
        Move(from | (to << TO_SHIFT) | (promotion << PROMOTION_SHIFT))
    }

    /// The square left.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::wrapping(self.0)
    }

    /// The square reached.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::wrapping(self.0 >> TO_SHIFT)
    }

    /// The animal that a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Piece> {
        // The pawn's code, 0, wraps past the end of the list.
        let code = usize::from(self.0 >> PROMOTION_SHIFT);
        Piece::ANIMALS.get(code.wrapping_sub(1)).copied()
    }

    /// The move in 16 bits. From the lowest, they are six for the index of the square left, six for
    /// that of the square reached, and then the promotion's place in [`Piece::ALL`].
    #[inline(always)]
    pub fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of [`Move::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Move> {
        let names_a_piece = bits >> PROMOTION_SHIFT <= Piece::Bear as u16;
        names_a_piece.then_some(Move(bits))
    }

    /// [`Move::from_bits`] without its check, for a move generator that builds the bits itself. If
    /// they name no piece, the move promotes to nothing and equals no generated move.
    #[inline(always)]
    pub fn from_bits_unchecked(bits: u16) -> Move {
        Move(bits)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}{}", self.from(), self.to());
        if let Some(animal) = self.promotion() {
            // Black's letters are the lower-case ones, which moves use for both sides.
            text.push(animal.letter(Colour::Black));
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Also reads upper case, and the separators that chess players write: `E2-E3`, `e4xe5=W`.
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move, Error> {
        let text = trimmed(text);

        let (from, rest) = text.split_at_checked(2).ok_or_else(|| malformed(text))?;
        let rest = rest.strip_prefix(['-', 'x', ' ']).unwrap_or(rest);
        let (to, rest) = rest.split_at_checked(2).ok_or_else(|| malformed(text))?;
        let promotion = match rest.as_bytes() {
            [] => None,
            &[letter] | &[b'=', letter] => Some(parse_animal(letter.into(), text)?),
            _ => return Err(malformed(text)),
        };

        Ok(Move::new(from.parse()?, to.parse()?, promotion))
    }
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
