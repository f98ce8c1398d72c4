//! Checking one move of the usual game without generating the others.

use crate::bitboard::reach;
use crate::{Error, Move, Piece, Position, variant};

impl Position {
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
        if reach(from, self.empty(), piece.steps()) & to == 0 {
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

    /// The position after a move, or the rule that the move breaks.
    ///
    /// ```
    /// let start = oihan_baso::Position::default();
    /// let error = start.try_play("e2e4".parse()?).unwrap_err();
    /// assert_eq!(
    ///     error.to_string(),
    ///     "illegal move: e2e4: a pawn takes one step up, down, left or right"
    /// );
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn try_play(&self, mv: Move) -> Result<Position, Error> {
        if !self.is_legal(mv) {
            // The general rules are slower, and say why.
            variant::Position::from(*self).try_play(mv.widened())?;
        }
        Ok(self.play(mv))
    }
}
