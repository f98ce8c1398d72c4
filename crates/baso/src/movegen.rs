//! Legal moves by flood fill.

use smallvec::SmallVec;

use crate::bitboard::{neighbours, reach, squares};
use crate::{Colour, Move, Outcome, Piece, Position, Reason};

/// A list of moves that stays on the stack in all but contrived positions.
pub type MoveList = SmallVec<[Move; 128]>;

/// The rule that a move breaks.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    NoPiece,
    OwnPiece,
    OutOfReach,
    Outranked,
    CannotPromote,
    NotCaptured,
}

impl Fault {
    pub(crate) fn explain(self, position: &Position, mv: Move) -> String {
        let (from, to, turn, piece) = (
            mv.from(),
            mv.to(),
            position.turn(),
            position.kind_on(mv.from()),
        );
        match self {
            Fault::NoPiece => format!("{turn} has no piece on {from}"),
            Fault::OwnPiece => format!("{turn}'s own piece stands on {to}"),
            Fault::OutOfReach if piece.steps() == 1 => {
                format!("a {piece} takes one step up, down, left or right")
            }
            Fault::OutOfReach => format!(
                "the {piece} has no free path of up to {} steps to {to}",
                piece.steps()
            ),
            Fault::Outranked => format!("a {piece} cannot capture a {}", position.kind_on(to)),
            Fault::CannotPromote => {
                "only a pawn that ends in the opponent's half, with the game going on, promotes"
                    .into()
            }
            Fault::NotCaptured => {
                format!("{turn} has not lost a {}", mv.promotion().unwrap_or(piece))
            }
        }
    }
}

impl Position {
    #[inline(always)]
    fn lacks_pawns(&self, colour: Colour) -> bool {
        self.pieces(colour, Piece::Pawn) == 0
    }

    /// Whether `colour` has lost one of `animal`, so that a pawn may become it.
    #[inline(always)]
    pub fn can_promote_to(&self, colour: Colour, animal: Piece) -> bool {
        let present = self.pieces(colour, animal);
        animal != Piece::Pawn && present & present.wrapping_sub(1) == 0
    }

    /// The squares where the side to move's pawns may promote: not by taking the last pawn, which ends the game.
    #[doc(hidden)]
    #[inline(always)]
    pub fn promotion_squares(&self) -> u64 {
        let enemy_pawns = self.pieces(self.turn().other(), Piece::Pawn);
        let last_pawn = if enemy_pawns & enemy_pawns.wrapping_sub(1) == 0 {
            enemy_pawns
        } else {
            0
        };
        self.turn().promotion_zone() & !last_pawn
    }

    /// The pieces of both colours that `piece` outranks or equals.
    #[inline(always)]
    pub fn prey_of(&self, piece: Piece) -> u64 {
        Piece::ALL.into_iter().fold(0, |prey, other| {
            prey | if other <= piece { self.kind(other) } else { 0 }
        })
    }

    /// Calls `visit` with each legal move that ends on one of `targets`.
    #[inline(always)]
    pub fn for_each_move(&self, targets: u64, mut visit: impl FnMut(Move)) {
        let (turn, empty) = (self.turn(), self.empty());
        if self.lacks_pawns(Colour::White) || self.lacks_pawns(Colour::Black) {
            return;
        }
        let ends = |piece| targets & (empty | self.side(turn.other()) & self.prey_of(piece));
        let (pawn_ends, promotion_squares) = (ends(Piece::Pawn), self.promotion_squares());
        for from in squares(self.pieces(turn, Piece::Pawn) & neighbours(pawn_ends)) {
            for to in squares(neighbours(from.bit()) & pawn_ends) {
                visit(Move::new(from, to, None));
                if promotion_squares & to.bit() != 0 {
                    for animal in Piece::ANIMALS
                        .into_iter()
                        .filter(|&animal| self.can_promote_to(turn, animal))
                    {
                        visit(Move::new(from, to, Some(animal)));
                    }
                }
            }
        }
        // Written out, so that each flood fill is unrolled for its own number of steps.
        self.animal_moves(Piece::Squirrel, ends(Piece::Squirrel), &mut visit);
        self.animal_moves(Piece::Rabbit, ends(Piece::Rabbit), &mut visit);
        self.animal_moves(Piece::Wolf, ends(Piece::Wolf), &mut visit);
        self.animal_moves(Piece::Bear, ends(Piece::Bear), &mut visit);
    }

    #[inline(always)]
    fn animal_moves(&self, animal: Piece, ends: u64, visit: &mut impl FnMut(Move)) {
        let animals = self.pieces(self.turn(), animal);
        // A side has at most two, and filling from both without a branch is faster than looping over them.
        let first = animals & animals.wrapping_neg();
        let [near, far] = [first, animals ^ first]
            .map(|origin| reach(origin, self.empty(), animal.steps()) & ends);
        if near | far != 0 {
            for (from, destinations) in squares(animals).zip([near, far]) {
                for to in squares(destinations) {
                    visit(Move::new(from, to, None));
                }
            }
        }
    }

    /// Every legal move. It knows nothing of the draw rules.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(u64::MAX, |mv| moves.push(mv));
        moves
    }

    /// Whether the move is legal, without generating the others.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        self.fault(mv).is_none()
    }

    #[inline]
    pub(crate) fn fault(&self, mv: Move) -> Option<Fault> {
        let (turn, to, piece) = (self.turn(), mv.to().bit(), self.kind_on(mv.from()));
        if self.side(turn) & mv.from().bit() == 0
            || self.lacks_pawns(turn)
            || self.lacks_pawns(turn.other())
        {
            Some(Fault::NoPiece)
        } else if self.side(turn) & to != 0 {
            Some(Fault::OwnPiece)
        } else if reach(mv.from().bit(), self.empty(), piece.steps()) & to == 0 {
            Some(Fault::OutOfReach)
        } else if self.kind_on(mv.to()) > piece {
            Some(Fault::Outranked)
        } else if mv.promotion().is_some()
            && (piece != Piece::Pawn || self.promotion_squares() & to == 0)
        {
            Some(Fault::CannotPromote)
        } else {
            mv.promotion()
                .filter(|&animal| !self.can_promote_to(turn, animal))
                .map(|_| Fault::NotCaptured)
        }
    }

    /// The result if a player has no pawns or the side to move has no move. Draws need a [`Board`](crate::Board).
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        let turn = self.turn();
        let (loser, reason) = if self.lacks_pawns(turn) {
            (turn, Reason::NoPawns)
        } else if self.lacks_pawns(turn.other()) {
            (turn.other(), Reason::NoPawns)
        } else if neighbours(self.side(turn)) & self.empty() == 0 && self.legal_moves().is_empty() {
            (turn, Reason::NoMoves)
        } else {
            return None;
        };
        Some(Outcome {
            winner: Some(loser.other()),
            reason,
        })
    }
}
