use std::fmt;
use std::str::FromStr;

use oihan_text::{quoted, trimmed};

use crate::Error;

/// A player. White moves first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Colour {
    /// Starts on ranks 1 and 2.
    White,
    /// Starts on ranks 7 and 8.
    Black,
}

impl Colour {
    /// White, then Black.
    pub const ALL: [Colour; 2] = [Colour::White, Colour::Black];

    /// The other player.
    #[inline(always)]
    #[must_use]
    pub fn other(self) -> Colour {
        match self {
            Colour::White => Colour::Black,
            Colour::Black => Colour::White,
        }
    }

    /// The opponent's half of the [usual](crate::usual) board, where this player's pawns may promote.
    #[doc(hidden)]
    #[inline(always)]
    pub fn promotion_zone(self) -> u64 {
        const WHITE_HALF: u64 = 0xffff_ffff;
        WHITE_HALF << (32 * self.other() as u32)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Colour::White => "White",
            Colour::Black => "Black",
        })
    }
}

/// A kind of piece. They are ordered by rank: each captures its own kind and the lesser ones.
///
/// ```
/// use oihan_baso::Piece;
///
/// // The wolf can capture the rabbit, but the rabbit runs further.
/// assert!(Piece::Wolf > Piece::Rabbit);
/// assert!(Piece::Wolf.steps() < Piece::Rabbit.steps());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Piece {
    /// One step. A player without pawns has lost.
    Pawn,
    /// Up to four steps.
    Squirrel,
    /// Up to three steps.
    Rabbit,
    /// Up to two steps.
    Wolf,
    /// One step.
    Bear,
}

impl Piece {
    /// From the least to the greatest.
    pub const ALL: [Piece; 5] = [
        Piece::Pawn,
        Piece::Squirrel,
        Piece::Rabbit,
        Piece::Wolf,
        Piece::Bear,
    ];
    /// Everything but the pawn.
    pub const ANIMALS: [Piece; 4] = [Piece::Squirrel, Piece::Rabbit, Piece::Wolf, Piece::Bear];

    /// The most steps that it takes in a move.
    #[inline(always)]
    pub const fn steps(self) -> u8 {
        match self {
            Piece::Pawn | Piece::Bear => 1,
            Piece::Wolf => 2,
            Piece::Rabbit => 3,
            Piece::Squirrel => 4,
        }
    }

    /// Its letter in a FEN: upper case for White.
    pub fn letter(self, colour: Colour) -> char {
        let letter = match self {
            Piece::Pawn => 'P',
            Piece::Squirrel => 'S',
            Piece::Rabbit => 'R',
            Piece::Wolf => 'W',
            Piece::Bear => 'B',
        };
        match colour {
            Colour::White => letter,
            Colour::Black => letter.to_ascii_lowercase(),
        }
    }

    /// The piece with this letter, in either case.
    pub(crate) fn from_letter(letter: char) -> Option<Piece> {
        let upper = letter.to_ascii_uppercase();
        Piece::ALL
            .into_iter()
            .find(|piece| piece.letter(Colour::White) == upper)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Piece::Pawn => "pawn",
            Piece::Squirrel => "squirrel",
            Piece::Rabbit => "rabbit",
            Piece::Wolf => "wolf",
            Piece::Bear => "bear",
        })
    }
}

/// Reads a letter or a name, in either case: `B`, `bear`.
impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Piece, Error> {
        let text = trimmed(text);
        let is_meant = |piece: &Piece| {
            let letter = piece.letter(Colour::White).to_string();
            text.eq_ignore_ascii_case(&letter) || text.eq_ignore_ascii_case(&piece.to_string())
        };

        Piece::ALL.into_iter().find(is_meant).ok_or_else(|| {
            let text = quoted(text);
            Error::InvalidVariant(format!("{text} is not a piece; they are B, W, R, S and P"))
        })
    }
}
