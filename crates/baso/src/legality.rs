//! Checking one move without generating the others, and saying which rule it breaks.

use crate::backend::{Bitboard, State};
use crate::variant::Rules;
use crate::{Error, Move, Piece};

/// The rule that a move breaks.
#[derive(Clone, Copy)]
enum Fault {
    GameOver,
    OffTheBoard,
    NoPiece,
    OwnPiece,
    OutOfReach,
    NotPrey,
    CannotPromote,
    NotCaptured(Piece),
}

#[doc(hidden)]
impl Rules {
    /// Whether the move is legal, without generating the others.
    #[inline]
    pub fn is_legal(&self, state: &State, mv: Move) -> bool {
        self.check(state, mv).is_ok()
    }

    /// The state after a move, or the rule that the move breaks.
    pub(crate) fn try_play(&self, state: &State, mv: Move) -> Result<State, Error> {
        match self.check(state, mv) {
            Ok(()) => Ok(state.play(mv)),
            Err(fault) => Err(self.explain(state, mv, fault)),
        }
    }

    #[inline]
    fn check(&self, state: &State, mv: Move) -> Result<(), Fault> {
        let turn = state.turn();
        let own = state.side(turn);
        let to = mv.to();
        let piece = state.kind_on(mv.from());

        if !self.squares().has(mv.from()) || !self.squares().has(to) {
            return Err(Fault::OffTheBoard);
        }
        if !own.has(mv.from()) {
            return Err(Fault::NoPiece);
        }
        if state.lacks_pawns(turn) || state.lacks_pawns(turn.other()) {
            return Err(Fault::GameOver);
        }
        if own.has(to) {
            return Err(Fault::OwnPiece);
        }
        if !self.reach(state, piece, mv.from().bit()).has(to) {
            return Err(Fault::OutOfReach);
        }
        if state.occupied().has(to) && !self.captures(piece, state.kind_on(to)) {
            return Err(Fault::NotPrey);
        }

        if let Some(animal) = mv.promotion() {
            if piece != Piece::Pawn || !self.promotion_squares(state).has(to) {
                return Err(Fault::CannotPromote);
            }
            if !self.can_promote_to(state, turn, animal) {
                return Err(Fault::NotCaptured(animal));
            }
        }
        Ok(())
    }

    fn explain(&self, state: &State, mv: Move, fault: Fault) -> Error {
        // Whatever else is wrong with a move on the board, the end of the game is the first thing to say.
        let fault = match self.outcome(state) {
            Some(_) if !matches!(fault, Fault::OffTheBoard) => Fault::GameOver,
            _ => fault,
        };

        let turn = state.turn();
        let piece = state.kind_on(mv.from());
        let steps = self.steps(piece);
        let to = mv.to();
        let why = match fault {
            Fault::GameOver => return Error::GameOver,
            Fault::OffTheBoard => {
                let size = self.size;
                return Error::InvalidMove(format!("{mv} is not on the {size} board"));
            }
            Fault::NoPiece => format!("{turn} has no piece on {}", mv.from()),
            Fault::OwnPiece => format!("{turn}'s own piece stands on {to}"),
            Fault::OutOfReach if steps == 1 => {
                format!("a {piece} takes one step up, down, left or right")
            }
            Fault::OutOfReach => {
                format!("the {piece} has no free path of up to {steps} steps to {to}")
            }
            Fault::NotPrey => format!("a {piece} cannot capture a {}", state.kind_on(to)),
            Fault::CannotPromote => {
                "only a pawn that ends in the opponent's half, with the game going on, promotes"
                    .to_owned()
            }
            Fault::NotCaptured(animal) => format!("{turn} has not lost a {animal}"),
        };
        Error::IllegalMove(format!("{mv}: {why}"))
    }
}
