//! The usual rules on 64-bit sets: the fast path of the engine, perft and training. It makes no
//! promise of a stable interface.

use std::str::FromStr;

use smallvec::SmallVec;

use crate::backend::{Bitboard, State, StateOf};
use crate::moves::MoveOf;
use crate::square::SquareOf;
use crate::variant::Variant;
use crate::{Colour, Error, Outcome, Piece};

/// A side has at most two of each animal and eight pawns.
pub type Position = StateOf<u64>;

/// A move in 16 bits.
pub type Move = MoveOf<u64>;

/// A list of moves that stays on the stack in all but contrived positions.
pub type MoveList = SmallVec<[Move; 128]>;

/// One of the 64 squares.
pub type Square = SquareOf<u64>;

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        Variant::usual().rules().parse(text)
    }
}

impl Position {
    /// A state under the usual rules. Each of its ranks becomes a byte.
    pub(crate) fn narrowed(state: &State) -> Position {
        state.map_sets(|set| {
            let rank = |number: usize| (set >> (u128::SIDE * number as u8)) as u8;
            u64::from_le_bytes(std::array::from_fn(rank))
        })
    }

    /// These pieces, which must be on different squares, with White to move.
    pub fn of_pieces(pieces: impl IntoIterator<Item = (Colour, Piece, Square)>) -> Position {
        let mut position = Position::bare(Colour::White, 0, 1);
        for (colour, piece, square) in pieces {
            position.toggle(colour, piece, square);
        }
        position
    }

    /// The same on the sets that hold any board.
    #[inline]
    pub fn widened(&self) -> State {
        self.map_sets(|set| {
            let append = |above: u128, rank: u8| (above << u128::SIDE) | u128::from(rank);
            set.to_be_bytes().into_iter().fold(0, append)
        })
    }

    /// The empty squares.
    #[inline(always)]
    pub fn empty(&self) -> u64 {
        !self.occupied()
    }

    /// Every legal move. It knows nothing of the draw rules.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(u64::MAX, |mv| moves.push(mv));
        moves
    }

    /// Calls `visit` with each legal move that ends on one of `targets`.
    #[inline(always)]
    pub fn for_each_move(&self, targets: u64, mut visit: impl FnMut(Move)) {
        if self.lacks_pawns(Colour::White) || self.lacks_pawns(Colour::Black) {
            return;
        }

        self.pawn_moves(targets, &mut visit);

        // Written out, so that each flood fill is unrolled for its own number of steps.
        self.animal_moves(Piece::Squirrel, targets, &mut visit);
        self.animal_moves(Piece::Rabbit, targets, &mut visit);
        self.animal_moves(Piece::Wolf, targets, &mut visit);
        self.animal_moves(Piece::Bear, targets, &mut visit);
    }

    #[inline(always)]
    fn pawn_moves(&self, targets: u64, visit: &mut impl FnMut(Move)) {
        let ends = targets & self.open_to(Piece::Pawn);
        let promotion_squares = self.promotion_squares();
        let pawns = self.pieces(self.turn(), Piece::Pawn);

        for from in (pawns & ends.neighbours()).squares() {
            for to in (from.bit().neighbours() & ends).squares() {
                visit(Move::new(from, to, None));

                if promotion_squares & to.bit() == 0 {
                    continue;
                }
                for animal in Piece::ANIMALS {
                    if self.can_promote_to(self.turn(), animal) {
                        visit(Move::new(from, to, Some(animal)));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn animal_moves(&self, animal: Piece, targets: u64, visit: &mut impl FnMut(Move)) {
        let ends = targets & self.open_to(animal);
        let animals = self.pieces(self.turn(), animal);

        // A side has at most two, and filling from both without a branch is faster than looping
        // over them.
        let first = animals.first_bit();
        let first_ends = first.reach(self.empty(), animal.steps()) & ends;
        let second_ends = (animals ^ first).reach(self.empty(), animal.steps()) & ends;
        if first_ends | second_ends == 0 {
            return;
        }

        for (from, own_ends) in animals.squares().zip([first_ends, second_ends]) {
            for to in own_ends.squares() {
                visit(Move::new(from, to, None));
            }
        }
    }

    /// The squares on which such a piece of the side to move may stop: the empty ones, and those of
    /// enemies that it can capture.
    #[inline(always)]
    fn open_to(&self, piece: Piece) -> u64 {
        let enemies = self.side(self.turn().other());
        self.empty() | (enemies & self.prey_of(piece))
    }

    /// The pieces of both colours that `piece` outranks or equals.
    #[inline(always)]
    pub fn prey_of(&self, piece: Piece) -> u64 {
        let mut prey = 0;
        for other in Piece::ALL {
            prey |= if other <= piece { self.kind(other) } else { 0 };
        }
        prey
    }

    /// Whether `colour` has lost one of `animal`, so that a pawn may become it.
    #[inline(always)]
    pub fn can_promote_to(&self, colour: Colour, animal: Piece) -> bool {
        animal != Piece::Pawn && self.pieces(colour, animal).without_first() == 0
    }

    /// The squares on which a pawn of the side to move may promote: the opponent's half, except
    /// where it would take the last pawn, which ends the game.
    #[inline(always)]
    pub fn promotion_squares(&self) -> u64 {
        self.turn().promotion_zone() & !self.last_enemy_pawn()
    }

    /// The result if a player has no pawns or the side to move has no move. Draws need a
    /// [`Board`](crate::Board).
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome_if(|| self.is_stuck())
    }

    #[inline(always)]
    fn is_stuck(&self) -> bool {
        // Any piece can step onto an empty square, so moves seldom need to be generated.
        let is_walled_in = self.side(self.turn()).neighbours() & self.empty() == 0;
        is_walled_in && self.legal_moves().is_empty()
    }

    /// Whether the move is legal, without generating the others.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let turn = self.turn();
        let own = self.side(turn);
        let from = mv.from().bit();
        let to = mv.to().bit();
        let piece = self.kind_on(mv.from());

        if own & from == 0 || own & to != 0 {
            return false;
        }
        if self.lacks_pawns(turn) || self.lacks_pawns(turn.other()) {
            return false;
        }
        if from.reach(self.empty(), piece.steps()) & to == 0 {
            return false;
        }
        // An empty square counts as a pawn here, which outranks nothing.
        if self.kind_on(mv.to()) > piece {
            return false;
        }

        mv.promotion().is_none_or(|animal| {
            let may_promote = piece == Piece::Pawn && self.promotion_squares() & to != 0;
            may_promote && self.can_promote_to(turn, animal)
        })
    }
}
