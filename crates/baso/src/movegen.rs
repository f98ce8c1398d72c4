//! Legal moves by flood fill.

use smallvec::SmallVec;

use crate::bitboard::{has_at_most_one, lowest, neighbours, reach, squares};
use crate::{Colour, Move, Outcome, Piece, Position};

/// A list of moves that stays on the stack in all but contrived positions.
pub type MoveList = SmallVec<[Move; 128]>;

impl Position {
    /// Every legal move. It knows nothing of the draw rules.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(u64::MAX, |mv| moves.push(mv));
        moves
    }

    /// Calls `visit` with each legal move that ends on one of `targets`.
    ///
    /// ```
    /// use oihan_baso::{Colour, Position};
    ///
    /// let position: Position = "7p/8/8/7S/8/8/8/P7 w".parse()?;
    /// let mut captures = Vec::new();
    /// position.for_each_move(position.side(Colour::Black), |mv| captures.push(mv.to_string()));
    /// assert_eq!(captures, ["h5h8"]);
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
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

        for from in squares(pawns & neighbours(ends)) {
            for to in squares(neighbours(from.bit()) & ends) {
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
        let first = lowest(animals);
        let first_ends = reach(first, self.empty(), animal.steps()) & ends;
        let second_ends = reach(animals ^ first, self.empty(), animal.steps()) & ends;
        if first_ends | second_ends == 0 {
            return;
        }

        for (from, own_ends) in squares(animals).zip([first_ends, second_ends]) {
            for to in squares(own_ends) {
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
        animal != Piece::Pawn && has_at_most_one(self.pieces(colour, animal))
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
        let is_walled_in = neighbours(self.side(self.turn())) & self.empty() == 0;
        is_walled_in && self.legal_moves().is_empty()
    }
}
