//! A position as network inputs: bit planes, seen by the side to move from its own end of the board.

use oihan_baso::bitboard::neighbours;
use oihan_baso::{Colour, Piece};

use crate::survey::Survey;

/// For the side to move and then the other: five kinds of piece, then its pawns and its animals that can be captured.
const SQUARE_PLANES: usize = 14;
/// The planes of squares, then one of counts for each side.
pub const PLANES: usize = SQUARE_PLANES + 2;
/// One input for each bit.
pub const INPUTS: usize = 64 * PLANES;

/// The inputs of one position.
pub type Planes = [u64; PLANES];

/// Counts in unary, so that a change of one flips one input.
struct Counts(u64);

impl Counts {
    #[inline(always)]
    fn push(&mut self, count: u32, width: u32) {
        self.0 = self.0 << width | ((1 << count.min(width)) - 1);
    }
}

#[inline(always)]
fn summary(survey: &Survey, side: usize, colour: Colour) -> u64 {
    let (position, enemy_reach) = (&survey.position, survey.hunted(1 - side, Piece::Pawn));
    let (pawns, empty) = (position.pieces(colour, Piece::Pawn), position.empty());
    let mut counts = Counts(0);
    counts.push(pawns.count_ones(), 8);
    counts.push((pawns & enemy_reach).count_ones(), 4);
    counts.push((pawns & neighbours(enemy_reach & empty)).count_ones(), 5);
    counts.push(
        (pawns & neighbours(colour.promotion_zone() & empty)).count_ones(),
        3,
    );
    for index in (1..5).rev() {
        let animal = Piece::ALL[index];
        let (animals, danger) = (
            position.pieces(colour, animal),
            survey.hunted(1 - side, animal),
        );
        let safe_moves = (survey.reach(side, animal) & empty & !danger).count_ones();
        counts.push(animals.count_ones(), 2);
        counts.push((animals & danger).count_ones(), 2);
        counts.push((animals & neighbours(danger & empty)).count_ones(), 2);
        counts.push((2 * safe_moves + 1).ilog2(), 5);
    }
    counts.0
}

/// The inputs of a position.
#[inline(always)]
pub fn planes(survey: &Survey) -> Planes {
    let position = &survey.position;
    let (turn, mut planes) = (position.turn(), [0; PLANES]);
    for (side, colour) in [turn, turn.other()].into_iter().enumerate() {
        let (victims, pawns) = (survey.victims(1 - side), position.kind(Piece::Pawn));
        for piece in Piece::ALL {
            planes[7 * side + piece as usize] = position.pieces(colour, piece);
        }
        planes[7 * side + 5] = victims & pawns;
        planes[7 * side + 6] = victims & !pawns;
        planes[SQUARE_PLANES + side] = summary(survey, side, colour);
    }
    if turn == Colour::Black {
        for plane in &mut planes[..SQUARE_PLANES] {
            *plane = plane.swap_bytes();
        }
    }
    planes
}

/// The input that stands for the same thing when the board is mirrored left to right.
pub fn mirrored_input(input: usize) -> usize {
    if input < 64 * SQUARE_PLANES {
        input ^ 7
    } else {
        input
    }
}

/// Which of the 16 outputs to use: what matters changes as either side runs out of pawns.
#[inline(always)]
pub fn bucket(planes: &Planes) -> usize {
    let stage = |pawns: u64| [0, 0, 1, 2, 2, 3][(pawns.count_ones() as usize).min(5)];
    4 * stage(planes[0]) + stage(planes[7])
}
