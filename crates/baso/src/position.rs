use std::hint::select_unpredictable;
use std::sync::LazyLock;

use crate::{Colour, Error, Move, Piece, Square, zobrist};

const STARTING_FEN: &str = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS w 0 1";

/// The pieces, the side to move and the two counters of a FEN. It parses from a FEN and displays as
/// a diagram. Sets of squares are [bitboards](crate::bitboard).
///
/// ```
/// use oihan_baso::{Colour, Piece, Position};
///
/// let position: Position = "7p/8/8/7S/8/8/8/P7 w".parse()?;
/// assert_eq!(position.piece_on("h5".parse()?), Some((Colour::White, Piece::Squirrel)));
///
/// let next = position.try_play("h5h8".parse()?)?;
/// assert_eq!(next.pieces(Colour::Black, Piece::Pawn).count_ones(), 0);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// The side to move first, so that the search reads its own pieces from a fixed place.
    sides: [u64; 2],
    pieces: [u64; 5],
    key: u64,
    turn: Colour,
    quiet_plies: u16,
    move_number: u32,
}

/// One piece of a set-up.
pub(crate) struct Placement {
    pub square: Square,
    pub colour: Colour,
    pub piece: Piece,
}

impl Default for Position {
    fn default() -> Position {
        static START: LazyLock<Position> =
            LazyLock::new(|| STARTING_FEN.parse().expect("the starting FEN is valid"));
        *START
    }
}

impl Position {
    /// Checks a set-up: at most two of each animal and eight pawns a side, and at least one pawn on
    /// the board.
    pub(crate) fn new(
        placements: &[Placement],
        turn: Colour,
        quiet_plies: u16,
        move_number: u32,
    ) -> Result<Position, Error> {
        let key = match turn {
            Colour::White => 0,
            Colour::Black => zobrist::BLACK_TO_MOVE,
        };
        let mut position = Position {
            sides: [0; 2],
            pieces: [0; 5],
            key,
            turn,
            quiet_plies,
            move_number,
        };
        for placed in placements {
            position.toggle(placed.colour, placed.piece, placed.square);
        }

        for &Placement { colour, piece, .. } in placements {
            let count = position.pieces(colour, piece).count_ones();
            let most = piece.starting_count();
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

    /// Adds a piece, or removes it if it is there.
    #[inline(always)]
    fn toggle(&mut self, colour: Colour, piece: Piece, square: Square) {
        self.sides[self.index_of(colour)] ^= square.bit();
        self.pieces[piece as usize] ^= square.bit();
        self.key ^= zobrist::key(colour, piece, square);
    }

    /// 0 for the side to move, and 1 for the other.
    #[inline(always)]
    fn index_of(&self, colour: Colour) -> usize {
        colour as usize ^ self.turn as usize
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
        self.sides[self.index_of(colour)]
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
        let mut piece = Piece::Pawn;
        for animal in Piece::ANIMALS {
            piece = select_unpredictable(self.kind(animal) & square.bit() != 0, animal, piece);
        }
        piece
    }

    /// What stands on a square.
    pub fn piece_on(&self, square: Square) -> Option<(Colour, Piece)> {
        for colour in [Colour::White, Colour::Black] {
            if self.side(colour) & square.bit() != 0 {
                return Some((colour, self.kind_on(square)));
            }
        }
        None
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense; see
    /// [`Position::try_play`].
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Position {
        let piece = self.kind_on(mv.from());
        let mut next = self.passed();
        next.toggle(self.turn, piece, mv.from());

        let is_capture = self.side(next.turn) & mv.to().bit() != 0;
        if is_capture {
            next.toggle(next.turn, self.kind_on(mv.to()), mv.to());
            next.quiet_plies = 0;
        }

        next.toggle(self.turn, mv.promotion().unwrap_or(piece), mv.to());
        if mv.promotion().is_some() {
            next.quiet_plies = 0;
        }
        next
    }

    /// The same pieces with the other side to move. The rules have no pass; this is for analysis.
    #[inline(always)]
    #[must_use]
    pub fn passed(&self) -> Position {
        let completes_a_move = self.turn == Colour::Black;
        Position {
            key: self.key ^ zobrist::BLACK_TO_MOVE,
            sides: [self.sides[1], self.sides[0]],
            turn: self.turn.other(),
            quiet_plies: self.quiet_plies.saturating_add(1),
            move_number: self.move_number.saturating_add(completes_a_move.into()),
            ..*self
        }
    }
}
