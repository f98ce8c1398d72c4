//! A variant's legal moves, by flood fill.

use crate::backend::{Bitboard, State};
use crate::variant::Rules;
use crate::{Colour, Move, MoveList, Outcome, Piece};

#[doc(hidden)]
impl Rules {
    /// Every legal move. It knows nothing of the draw rules.
    pub fn legal_moves(&self, state: &State) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(state, u128::MAX, |mv| moves.push(mv));
        moves
    }

    /// Calls `visit` with each legal move that ends on one of `targets`.
    #[inline(always)]
    pub fn for_each_move(&self, state: &State, targets: u128, mut visit: impl FnMut(Move)) {
        if state.lacks_pawns(Colour::White) || state.lacks_pawns(Colour::Black) {
            return;
        }

        for piece in Piece::ALL {
            self.for_each_move_of(state, piece, targets, &mut visit);
        }
    }

    /// [`Rules::for_each_move`] for one kind of piece, in a game that is not over.
    #[inline(always)]
    pub fn for_each_move_of(
        &self,
        state: &State,
        piece: Piece,
        targets: u128,
        mut visit: impl FnMut(Move),
    ) {
        let ends = targets & self.open_to(state, piece);
        if piece == Piece::Pawn {
            return self.pawn_moves(state, ends, visit);
        }

        for from in state.pieces(state.turn(), piece).squares() {
            for to in (self.reach(state, piece, from.bit()) & ends).squares() {
                visit(Move::new(from, to, None));
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, state: &State, ends: u128, mut visit: impl FnMut(Move)) {
        let turn = state.turn();
        let promotion_squares = self.promotion_squares(state);

        // A walk can be taken backwards, so this finds the pawns that have a move.
        let origins = state.pieces(turn, Piece::Pawn) & self.reach(state, Piece::Pawn, ends);
        for from in origins.squares() {
            for to in (self.reach(state, Piece::Pawn, from.bit()) & ends).squares() {
                visit(Move::new(from, to, None));

                if !promotion_squares.has(to) {
                    continue;
                }
                for animal in Piece::ANIMALS {
                    if self.can_promote_to(state, turn, animal) {
                        visit(Move::new(from, to, Some(animal)));
                    }
                }
            }
        }
    }

    /// The board's empty squares.
    #[inline(always)]
    pub fn empty(&self, state: &State) -> u128 {
        self.squares() ^ state.occupied()
    }

    /// The squares, occupied or not, that such a piece walks to from any of `origins`. Some may be
    /// just off the board.
    #[inline(always)]
    pub fn reach(&self, state: &State, piece: Piece, origins: u128) -> u128 {
        origins.reach(self.empty(state), self.steps(piece))
    }

    /// The squares on which such a piece of the side to move may stop: the empty ones, and those of
    /// enemies that it can capture.
    #[inline(always)]
    fn open_to(&self, state: &State, piece: Piece) -> u128 {
        let enemies = state.side(state.turn().other());
        self.empty(state) | (enemies & self.prey_of(state, piece))
    }

    /// The pieces of both colours of the kinds that `hunter` captures.
    #[inline(always)]
    pub fn prey_of(&self, state: &State, hunter: Piece) -> u128 {
        let mut prey = 0;
        for kind in Piece::ALL {
            if self.captures(hunter, kind) {
                prey |= state.kind(kind);
            }
        }
        prey
    }

    /// Whether `colour` has lost one of `animal`, so that a pawn may become it.
    #[inline(always)]
    pub fn can_promote_to(&self, state: &State, colour: Colour, animal: Piece) -> bool {
        animal != Piece::Pawn && state.pieces(colour, animal).count() < self.army(colour, animal)
    }

    /// The squares on which a pawn of the side to move may promote: the opponent's half, except
    /// where it would take the last pawn, which ends the game.
    #[inline(always)]
    pub fn promotion_squares(&self, state: &State) -> u128 {
        self.promotion_zone(state.turn()) & !state.last_enemy_pawn()
    }

    /// The result if a player has no pawns or the side to move has no move. Draws need a
    /// [`Board`](crate::Board).
    #[inline(always)]
    pub fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome_if(|| {
            // Any piece can step onto an empty square, so moves seldom need to be generated.
            let is_walled_in = state.side(state.turn()).neighbours() & self.empty(state) == 0;
            is_walled_in && self.legal_moves(state).is_empty()
        })
    }
}
