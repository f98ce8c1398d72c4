//! A variant's position with where each kind of piece can go.

use oihan_baso::backend::State;
use oihan_baso::variant::Rules;
use oihan_baso::{Colour, Piece};
use oihan_nn::Simd;

use super::pair::Pair;
use crate::survey::Side;

/// By [`Side`].
type Sets = [u128; 2];

/// The flood fills are done once, when a position is reached, and shared by the evaluation and the
/// move ordering.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Survey {
    /// By kind of piece, the squares, occupied or not, on which walks can end.
    reach: [Sets; 5],
    /// By kind of piece, the squares on which each side could capture one.
    hunted: [Sets; 5],
    /// The pieces that each side can capture.
    victims: Sets,
    pub state: State,
    pub empty: u128,
}

impl Survey {
    #[inline(always)]
    pub fn on<S: Simd>(simd: S, rules: &Rules, state: State) -> Survey {
        let empty = rules.empty(&state);
        let open = Pair::twice(simd, empty);
        let turn = state.turn();
        let sides = Pair::new(simd, [state.side(turn), state.side(turn.other())]);
        let none = Pair::twice(simd, 0);

        let mut reach = [none; 5];
        for piece in Piece::ALL {
            let origins = sides & Pair::twice(simd, state.kind(piece));
            reach[piece as usize] = origins.reach(open, rules.steps(piece));
        }

        let mut hunted = [[0; 2]; 5];
        let mut victims = none;
        for prey in Piece::ALL {
            let mut squares = none;
            for hunter in Piece::ALL {
                // The rules do not change, so this branch is always predicted.
                if rules.captures(hunter, prey) {
                    squares = squares | reach[hunter as usize];
                }
            }
            hunted[prey as usize] = squares.sets();
            victims = victims | (squares & Pair::twice(simd, state.kind(prey)));
        }

        let [pawns, squirrels, rabbits, wolves, bears] = reach;
        Survey {
            reach: [
                pawns.sets(),
                squirrels.sets(),
                rabbits.sets(),
                wolves.sets(),
                bears.sets(),
            ],
            hunted,
            victims: (victims & sides.swapped()).sets(),
            state,
            empty,
        }
    }

    #[inline(always)]
    pub fn colour(&self, side: Side) -> Colour {
        side.colour(self.state.turn())
    }

    /// The squares of one side's pieces of a kind.
    #[inline(always)]
    pub fn pieces(&self, side: Side, piece: Piece) -> u128 {
        self.state.pieces(self.colour(side), piece)
    }

    /// The squares, occupied or not, that one side's pieces of a kind reach.
    #[inline(always)]
    pub fn reach(&self, side: Side, piece: Piece) -> u128 {
        self.reach[piece as usize][side as usize]
    }

    /// The squares on which `side` could capture such a piece.
    #[inline(always)]
    pub fn hunted(&self, side: Side, prey: Piece) -> u128 {
        self.hunted[prey as usize][side as usize]
    }

    /// The pieces that `side` can capture.
    #[inline(always)]
    pub fn victims(&self, side: Side) -> u128 {
        self.victims[side as usize]
    }
}
