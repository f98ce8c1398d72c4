use std::fmt;

/// A player. White moves first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Colour {
    /// Starts on ranks 1 and 2.
    White,
    /// Starts on ranks 7 and 8.
    Black,
}

impl Colour {
    /// The other player.
    #[inline(always)]
    #[must_use]
    pub fn other(self) -> Colour {
        match self {
            Colour::White => Colour::Black,
            Colour::Black => Colour::White,
        }
    }

    /// The opponent's half of the board, where this player's pawns may promote.
    #[inline(always)]
    pub fn promotion_zone(self) -> u64 {
        0xffff_ffff << (32 * self.other() as u32)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["White", "Black"][*self as usize])
    }
}

/// A kind of piece. They are ordered by rank: each captures its own kind and the lesser ones.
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
        [1, 4, 3, 2, 1][self as usize]
    }

    /// Its letter in a FEN: upper case for White.
    pub fn letter(self, colour: Colour) -> char {
        char::from([b"PSRWB", b"psrwb"][colour as usize][self as usize])
    }

    pub(crate) fn from_letter(letter: char) -> Option<Piece> {
        Piece::ALL
            .into_iter()
            .find(|piece| piece.letter(Colour::White) == letter.to_ascii_uppercase())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pawn", "squirrel", "rabbit", "wolf", "bear"][*self as usize])
    }
}
