//! Checking one move without generating the others, and saying which rule it breaks.

use crate::bitboard::reach;
use crate::{Error, Move, Piece, Position};

/// The rule that a move breaks.
#[derive(Clone, Copy)]
enum Fault {
    GameOver,
    NoPiece,
    OwnPiece,
    OutOfReach,
    Outranked,
    CannotPromote,
    NotCaptured(Piece),
}

impl Position {
    /// Whether the move is legal, without generating the others.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        self.check(mv).is_ok()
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
        match self.check(mv) {
            Ok(()) => Ok(self.play(mv)),
            Err(fault) => Err(self.explain(mv, fault)),
        }
    }

    #[inline]
    fn check(&self, mv: Move) -> Result<(), Fault> {
        let own = self.side(self.turn());
        let from = mv.from().bit();
        let to = mv.to().bit();
        let piece = self.kind_on(mv.from());

        if own & from == 0 {
            return Err(Fault::NoPiece);
        }
        if self.lacks_pawns(self.turn()) || self.lacks_pawns(self.turn().other()) {
            return Err(Fault::GameOver);
        }
        if own & to != 0 {
            return Err(Fault::OwnPiece);
        }
        if reach(from, self.empty(), piece.steps()) & to == 0 {
            return Err(Fault::OutOfReach);
        }
        // An empty square counts as a pawn here, which outranks nothing.
        if self.kind_on(mv.to()) > piece {
            return Err(Fault::Outranked);
        }

        if let Some(animal) = mv.promotion() {
            if piece != Piece::Pawn || self.promotion_squares() & to == 0 {
                return Err(Fault::CannotPromote);
            }
            if !self.can_promote_to(self.turn(), animal) {
                return Err(Fault::NotCaptured(animal));
            }
        }
        Ok(())
    }

    fn explain(&self, mv: Move, fault: Fault) -> Error {
        // Whatever else is wrong with a move, the end of the game is the first thing to say.
        let fault = match self.outcome() {
            Some(_) => Fault::GameOver,
            None => fault,
        };

        let turn = self.turn();
        let piece = self.kind_on(mv.from());
        let steps = piece.steps();
        let to = mv.to();
        let why = match fault {
            Fault::GameOver => return Error::GameOver,
            Fault::NoPiece => format!("{turn} has no piece on {}", mv.from()),
            Fault::OwnPiece => format!("{turn}'s own piece stands on {to}"),
            Fault::OutOfReach if steps == 1 => {
                format!("a {piece} takes one step up, down, left or right")
            }
            Fault::OutOfReach => {
                format!("the {piece} has no free path of up to {steps} steps to {to}")
            }
            Fault::Outranked => format!("a {piece} cannot capture a {}", self.kind_on(to)),
            Fault::CannotPromote => {
                "only a pawn that ends in the opponent's half, with the game going on, promotes"
                    .to_owned()
            }
            Fault::NotCaptured(animal) => format!("{turn} has not lost a {animal}"),
        };
        Error::IllegalMove(format!("{mv}: {why}"))
    }
}
