use std::fmt;
use std::hint::select_unpredictable;

use crate::bitboard::Bitboard;
use crate::fen::{self, Size};
use crate::moves::MoveOf;
use crate::square::SquareOf;
use crate::{Colour, Outcome, Piece, Reason, zobrist};

/// A [`Position`](crate::Position) without its variant: a small copyable value for search.
pub type State = StateOf<u128>;

/// The pieces, the side to move and the two counters of a FEN.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateOf<B> {
    /// The side to move first, so that the search reads its own pieces from a fixed place.
    sides: [B; 2],
    pieces: [B; 5],
    key: u64,
    turn: Colour,
    quiet_plies: u16,
    move_number: u32,
}

impl<B: Bitboard> StateOf<B> {
    /// An empty board.
    pub(crate) fn bare(turn: Colour, quiet_plies: u16, move_number: u32) -> Self {
        let key = match turn {
            Colour::White => 0,
            Colour::Black => zobrist::BLACK_TO_MOVE,
        };
        StateOf {
            sides: [B::NONE; 2],
            pieces: [B::NONE; 5],
            key,
            turn,
            quiet_plies,
            move_number,
        }
    }

    /// The same on another kind of set. A square's keys do not depend on its index.
    #[inline(always)]
    pub(crate) fn map_sets<C>(&self, convert: impl Fn(B) -> C) -> StateOf<C> {
        StateOf {
            sides: self.sides.map(&convert),
            pieces: self.pieces.map(&convert),
            key: self.key,
            turn: self.turn,
            quiet_plies: self.quiet_plies,
            move_number: self.move_number,
        }
    }

    /// The same with nothing on `square`.
    #[must_use]
    pub fn without(mut self, square: SquareOf<B>) -> Self {
        if let Some((colour, piece)) = self.piece_on(square) {
            self.toggle(colour, piece, square);
        }
        self
    }

    /// The same with left and right exchanged, on a board of this `width`.
    #[must_use]
    pub fn mirrored(&self, width: u8) -> Self {
        let mut image = StateOf::bare(self.turn, self.quiet_plies, self.move_number);
        for square in self.occupied().squares() {
            let across = SquareOf::new(width - 1 - square.file(), square.rank());
            if let Some(((colour, piece), across)) = self.piece_on(square).zip(across) {
                image.toggle(colour, piece, across);
            }
        }
        image
    }

    /// Adds a piece, or removes it if it is there.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, colour: Colour, piece: Piece, square: SquareOf<B>) {
        let side = &mut self.sides[self.index_of(colour)];
        *side = *side ^ square.bit();
        let kind = &mut self.pieces[piece as usize];
        *kind = *kind ^ square.bit();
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
    pub fn side(&self, colour: Colour) -> B {
        self.sides[self.index_of(colour)]
    }

    /// The squares of one kind of piece, of both colours.
    #[inline(always)]
    pub fn kind(&self, piece: Piece) -> B {
        self.pieces[piece as usize]
    }

    /// The squares of one player's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, colour: Colour, piece: Piece) -> B {
        self.side(colour) & self.kind(piece)
    }

    /// The squares with a piece on them.
    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.sides[0] | self.sides[1]
    }

    #[inline(always)]
    pub(crate) fn lacks_pawns(&self, colour: Colour) -> bool {
        self.pieces(colour, Piece::Pawn) == B::NONE
    }

    /// The result, if a player has no pawns or `is_stuck` says that the side to move has no move.
    #[inline(always)]
    pub(crate) fn outcome_if(&self, is_stuck: impl FnOnce() -> bool) -> Option<Outcome> {
        let turn = self.turn;
        if self.lacks_pawns(turn) {
            Some(Outcome::lost_by(turn, Reason::NoPawns))
        } else if self.lacks_pawns(turn.other()) {
            Some(Outcome::lost_by(turn.other(), Reason::NoPawns))
        } else if is_stuck() {
            Some(Outcome::lost_by(turn, Reason::NoMoves))
        } else {
            None
        }
    }

    /// The square of the opponent's pawn, if it has only one. Capturing it ends the game.
    #[inline(always)]
    pub(crate) fn last_enemy_pawn(&self) -> B {
        let pawns = self.pieces(self.turn.other(), Piece::Pawn);
        if pawns.without_first() == B::NONE {
            pawns
        } else {
            B::NONE
        }
    }

    /// The kind of piece on a square; a pawn if it is empty. It has no branch, for use in search.
    #[inline(always)]
    pub fn kind_on(&self, square: SquareOf<B>) -> Piece {
        let mut piece = Piece::Pawn;
        for animal in Piece::ANIMALS {
            piece = select_unpredictable(self.kind(animal).has(square), animal, piece);
        }
        piece
    }

    /// What stands on a square.
    pub fn piece_on(&self, square: SquareOf<B>) -> Option<(Colour, Piece)> {
        for colour in [Colour::White, Colour::Black] {
            if self.side(colour).has(square) {
                return Some((colour, self.kind_on(square)));
            }
        }
        None
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: MoveOf<B>) -> Self {
        let piece = self.kind_on(mv.from());
        let mut next = self.passed();
        next.toggle(self.turn, piece, mv.from());

        let is_capture = self.side(next.turn).has(mv.to());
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
    pub fn passed(&self) -> Self {
        let completes_a_move = self.turn == Colour::Black;
        StateOf {
            key: self.key ^ zobrist::BLACK_TO_MOVE,
            sides: [self.sides[1], self.sides[0]],
            turn: self.turn.other(),
            quiet_plies: self.quiet_plies.saturating_add(1),
            move_number: self.move_number.saturating_add(completes_a_move.into()),
            ..*self
        }
    }
}

impl<B: Bitboard> fmt::Debug for StateOf<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = Size {
            width: B::SIDE,
            height: B::SIDE,
        };
        write!(f, "State({})", fen::write(self, frame))
    }
}
