use std::{fmt, str::FromStr};

use crate::error::{quoted, trimmed};
use crate::{Colour, Error, Piece, Square};

/// A move. It displays and parses as `e2e3`, or `e4e5w` with a promotion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    /// A move, legal or not. Promoting to a pawn is the same as not promoting.
    #[inline(always)]
    pub fn new(from: Square, to: Square, promotion: Option<Piece>) -> Move {
        Move(
            from.index() as u16
                | (to.index() as u16) << 6
                | promotion.map_or(0, |piece| piece as u16) << 12,
        )
    }

    /// The square left.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::wrapping(self.0)
    }

    /// The square reached.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::wrapping(self.0 >> 6)
    }

    /// The animal that a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Piece> {
        Piece::ANIMALS
            .get(usize::from(self.0 >> 12).wrapping_sub(1))
            .copied()
    }

    /// The move in 16 bits.
    #[inline(always)]
    pub fn to_bits(self) -> u16 {
        self.0
    }

    /// [`Move::from_bits`] for bits that are known to be a move's.
    #[doc(hidden)]
    #[inline(always)]
    pub fn from_bits_unchecked(bits: u16) -> Move {
        Move(bits)
    }

    /// The inverse of [`Move::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Move> {
        (bits >> 12 <= Piece::Bear as u16).then_some(Move(bits))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}{}", self.from(), self.to());
        text.extend(self.promotion().map(|piece| piece.letter(Colour::Black)));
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
        let malformed = || {
            Error::InvalidMove(format!(
                "{} is not a move such as e2e3 or e4e5w",
                quoted(text)
            ))
        };
        let (from, rest) = text.split_at_checked(2).ok_or_else(malformed)?;
        let (to, rest) = rest
            .strip_prefix(['-', 'x', ' '])
            .unwrap_or(rest)
            .split_at_checked(2)
            .ok_or_else(malformed)?;
        let promotion = match rest.as_bytes() {
            [] => None,
            &[letter] | &[b'=', letter] => Some(
                Piece::from_letter(letter.into())
                    .filter(|&piece| piece != Piece::Pawn)
                    .ok_or_else(|| {
                        Error::InvalidMove(format!(
                            "{} must end in s, r, w or b to promote",
                            quoted(text)
                        ))
                    })?,
            ),
            _ => return Err(malformed()),
        };
        Ok(Move::new(from.parse()?, to.parse()?, promotion))
    }
}
