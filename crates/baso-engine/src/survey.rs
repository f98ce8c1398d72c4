//! A position with where its pieces can go. Nearly every node is evaluated, so the flood fills are done once, when it is
//! reached, and shared by the evaluation, the move generator and the move ordering.

use oihan_baso::bitboard::FILE_A;
use oihan_baso::{Piece, Position};
use oihan_nn::{Level, Simd, dispatch};

/// The side to move, as an index.
pub const OWN: usize = 0;
/// The other side.
pub const ENEMY: usize = 1;

/// One set for each animal of a kind: the two of the side to move, then the other side's. It fits a vector register.
pub type Lanes = [u64; 4];

/// A position with where its pieces can go.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Survey {
    /// By kind of animal, from the squirrel: the squares, occupied or not, on which each one's walks can end.
    pub(crate) walks: [Lanes; 4],
    /// By kind of piece: the squares on which each side could capture one, in both of that side's lanes.
    hunted: [Lanes; 5],
    /// The pieces that each side can capture, in both of its lanes.
    victims: Lanes,
    pub(crate) position: Position,
}

#[inline(always)]
fn neighbours<S: Simd>(simd: S, sets: S::Sets) -> S::Sets {
    let inner = simd.sets([!FILE_A; 4]);
    let sideways = simd.or(
        simd.and(simd.shift(sets, 1), inner),
        simd.shift(simd.and(sets, inner), -1),
    );
    simd.or(simd.or(simd.shift(sets, 8), simd.shift(sets, -8)), sideways)
}

impl Survey {
    /// Surveys a position.
    pub fn of(position: Position) -> Survey {
        dispatch!(Level::best(), |simd| Survey::on(simd, position))
    }

    #[inline(always)]
    pub(crate) fn on<S: Simd>(simd: S, position: Position) -> Survey {
        let (own, enemy) = (
            position.side(position.turn()),
            position.side(position.turn().other()),
        );
        let (sides, empty) = (
            simd.sets([own, own, enemy, enemy]),
            simd.sets([position.empty(); 4]),
        );
        let (mut walks, mut hunted) = ([[0; 4]; 4], [[0; 4]; 5]);
        let (mut reached, mut victims) = (simd.sets([0; 4]), simd.sets([0; 4]));
        // From the greatest down, since each captures all that follow.
        for index in (0..5).rev() {
            let piece = Piece::ALL[index];
            let kind = simd.sets([position.kind(piece); 4]);
            if piece == Piece::Pawn {
                reached = simd.or(reached, neighbours(simd, simd.and(kind, sides)));
            } else {
                let mut walk = neighbours(simd, simd.split_pairs(simd.and(kind, sides)));
                for _ in 1..piece.steps() {
                    walk = simd.or(walk, neighbours(simd, simd.and(walk, empty)));
                }
                walks[index - 1] = simd.lanes(walk);
                reached = simd.or(reached, simd.join_pairs(walk));
            }
            hunted[index] = simd.lanes(reached);
            victims = simd.or(victims, simd.and(reached, kind));
        }
        Survey {
            walks,
            hunted,
            victims: simd.lanes(simd.and(victims, simd.sets([enemy, enemy, own, own]))),
            position,
        }
    }

    /// The pieces that `side` can capture.
    #[inline(always)]
    pub(crate) fn victims(&self, side: usize) -> u64 {
        self.victims[2 * side]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub(crate) fn side(&self, side: usize) -> u64 {
        self.position.side(if side == OWN {
            self.position.turn()
        } else {
            self.position.turn().other()
        })
    }

    /// The squares that one side's animals of a kind reach.
    #[inline(always)]
    pub(crate) fn reach(&self, side: usize, animal: Piece) -> u64 {
        let lanes = &self.walks[animal as usize - 1];
        lanes[2 * side] | lanes[2 * side + 1]
    }

    /// The squares on which `side` could capture such a piece. For a pawn, that is every square that it reaches.
    #[inline(always)]
    pub(crate) fn hunted(&self, side: usize, prey: Piece) -> u64 {
        self.hunted[prey as usize][2 * side]
    }
}
