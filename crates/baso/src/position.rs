use std::hint::select_unpredictable;

use crate::{Colour, Error, Move, Piece, Square};

/// Zobrist numbers by colour, piece and square, from SplitMix64.
static KEYS: [[[u64; 64]; 5]; 2] = {
    let (mut keys, mut index) = ([[[0; 64]; 5]; 2], 0);
    while index < 640 {
        let mut mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index / 320][index / 64 % 5][index % 64] = mixed ^ mixed >> 31;
        index += 1;
    }
    keys
};
const BLACK_TO_MOVE: u64 = 0xd1b5_4a32_d192_ed03;

/// The pieces, the side to move and the two counters of a FEN. It parses from a FEN and displays as a diagram.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// The side to move first.
    sides: [u64; 2],
    pieces: [u64; 5],
    key: u64,
    turn: Colour,
    quiet_plies: u16,
    move_number: u32,
}

impl Default for Position {
    fn default() -> Position {
        "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS w 0 1"
            .parse()
            .expect("the starting FEN is valid")
    }
}

impl Position {
    /// Checks a set-up: at most two of each animal and eight pawns a side, and at least one pawn on the board.
    pub(crate) fn new(
        pieces: &[(Square, Colour, Piece)],
        turn: Colour,
        quiet_plies: u16,
        move_number: u32,
    ) -> Result<Position, Error> {
        let key = if turn == Colour::Black {
            BLACK_TO_MOVE
        } else {
            0
        };
        let mut position = Position {
            sides: [0; 2],
            pieces: [0; 5],
            key,
            turn,
            quiet_plies,
            move_number,
        };
        pieces
            .iter()
            .for_each(|&(square, colour, piece)| position.toggle(colour, piece, square));
        for &(_, colour, piece) in pieces {
            let (count, most) = (
                position.pieces(colour, piece).count_ones(),
                if piece == Piece::Pawn { 8 } else { 2 },
            );
            if count > most {
                return Err(Error::ImpossiblePosition(format!(
                    "{colour} has {count} of the {piece}; the most is {most}"
                )));
            }
        }
        if position.kind(Piece::Pawn) == 0 {
            return Err(Error::ImpossiblePosition(
                "there is no pawn on the board".into(),
            ));
        }
        Ok(position)
    }

    #[inline(always)]
    fn toggle(&mut self, colour: Colour, piece: Piece, square: Square) {
        self.sides[colour as usize ^ self.turn as usize] ^= square.bit();
        self.pieces[piece as usize] ^= square.bit();
        self.key ^= KEYS[colour as usize][piece as usize][square.index()];
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// Plies since the last capture or promotion.
    #[inline(always)]
    pub fn quiet_plies(&self) -> u32 {
        self.quiet_plies.into()
    }

    /// The number of the move, which goes up after Black's.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// A hash of the pieces and the side to move.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The squares of one player's pieces.
    #[inline(always)]
    pub fn side(&self, colour: Colour) -> u64 {
        self.sides[colour as usize ^ self.turn as usize]
    }

    /// The squares of one kind of piece, of both colours.
    #[inline(always)]
    pub fn kind(&self, piece: Piece) -> u64 {
        self.pieces[piece as usize]
    }

    /// The squares of one player's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, colour: Colour, piece: Piece) -> u64 {
        self.side(colour) & self.kind(piece)
    }

    /// The empty squares.
    #[inline(always)]
    pub fn empty(&self) -> u64 {
        !(self.sides[0] | self.sides[1])
    }

    /// The kind of piece on a square; a pawn if it is empty. It has no branch, for use in search.
    #[inline(always)]
    pub fn kind_on(&self, square: Square) -> Piece {
        let [_, squirrels, rabbits, wolves, bears] = self.pieces;
        let mut piece = Piece::Pawn;
        for (animal, set) in Piece::ANIMALS
            .into_iter()
            .zip([squirrels, rabbits, wolves, bears])
        {
            piece = select_unpredictable(set & square.bit() != 0, animal, piece);
        }
        piece
    }

    /// What stands on a square.
    pub fn piece_on(&self, square: Square) -> Option<(Colour, Piece)> {
        let colour = [Colour::White, Colour::Black]
            .into_iter()
            .find(|&colour| self.side(colour) & square.bit() != 0)?;
        Some((colour, self.kind_on(square)))
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense; see [`Position::try_play`].
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Position {
        let (mut next, piece) = (self.passed(), self.kind_on(mv.from()));
        next.toggle(self.turn, piece, mv.from());
        if self.side(next.turn) & mv.to().bit() != 0 {
            next.toggle(next.turn, self.kind_on(mv.to()), mv.to());
            next.quiet_plies = 0;
        }
        next.toggle(self.turn, mv.promotion().unwrap_or(piece), mv.to());
        if mv.promotion().is_some() {
            next.quiet_plies = 0;
        }
        next
    }

    /// The position after a move, or the rule that the move breaks.
    pub fn try_play(&self, mv: Move) -> Result<Position, Error> {
        match self.fault(mv) {
            None => Ok(self.play(mv)),
            Some(_) if self.outcome().is_some() => Err(Error::GameOver),
            Some(fault) => Err(Error::IllegalMove(format!(
                "{mv}: {}",
                fault.explain(self, mv)
            ))),
        }
    }

    /// The same pieces with the other side to move. The rules have no pass; this is for analysis.
    #[inline(always)]
    #[must_use]
    pub fn passed(&self) -> Position {
        Position {
            key: self.key ^ BLACK_TO_MOVE,
            sides: [self.sides[1], self.sides[0]],
            turn: self.turn.other(),
            quiet_plies: self.quiet_plies.saturating_add(1),
            move_number: self.move_number.saturating_add(self.turn as u32),
            ..*self
        }
    }
}
