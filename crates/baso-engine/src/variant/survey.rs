//! A variant's position with where each kind of piece can go.

use oihan_baso::variant::{Rules, State};
use oihan_baso::{Colour, Piece};

use crate::survey::Side;

/// By side, and then by kind of piece.
type Sets = [[u128; 5]; 2];

/// The flood fills are done once, when a position is reached, and shared by the evaluation and the
/// move ordering.
#[derive(Clone, Copy)]
pub struct Survey {
    pub state: State,
    pub empty: u128,
    /// The squares, occupied or not, on which walks can end.
    reach: Sets,
    /// The squares on which such a piece could be captured.
    hunted: Sets,
    /// The pieces that each side can capture.
    victims: [u128; 2],
}

impl Survey {
    #[inline(always)]
    pub fn new(rules: &Rules, state: State) -> Survey {
        let mut survey = Survey {
            state,
            empty: rules.empty(&state),
            reach: [[0; 5]; 2],
            hunted: [[0; 5]; 2],
            victims: [0; 2],
        };

        for side in [Side::Own, Side::Enemy] {
            let reach =
                Piece::ALL.map(|piece| rules.reach(&state, piece, survey.pieces(side, piece)));
            for prey in Piece::ALL {
                let mut hunted = 0;
                for hunter in Piece::ALL {
                    // The rules do not change, so this branch is always predicted.
                    if rules.captures(hunter, prey) {
                        hunted |= reach[hunter as usize];
                    }
                }
                survey.hunted[side as usize][prey as usize] = hunted;
                survey.victims[side as usize] |= hunted & survey.pieces(side.other(), prey);
            }
            survey.reach[side as usize] = reach;
        }
        survey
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
        self.reach[side as usize][piece as usize]
    }

    /// The squares on which `side` could capture such a piece.
    #[inline(always)]
    pub fn hunted(&self, side: Side, prey: Piece) -> u128 {
        self.hunted[side as usize][prey as usize]
    }

    /// The pieces that `side` can capture.
    #[inline(always)]
    pub fn victims(&self, side: Side) -> u128 {
        self.victims[side as usize]
    }
}
