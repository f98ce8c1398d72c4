//! A position as network inputs: bit planes, seen by the side to move from its own end of the
//! board. Weights files depend on this layout.

use oihan_baso::backend::Bitboard;
use oihan_baso::{Error, Piece, Position};

use crate::Survey;
use crate::arrays::seen_by;
use crate::network::unary::{Unary, doublings};
use crate::survey::Side;

/// A side's planes are its five kinds of piece, and then these two.
const THREATENED_PAWNS: usize = 5;
const THREATENED_ANIMALS: usize = 6;
const PLANES_PER_SIDE: usize = 7;

/// The planes whose bits are squares: the side to move's, then the other side's.
const SQUARE_PLANES: usize = 2 * PLANES_PER_SIDE;
/// After those comes one of counts for each side.
pub(super) const PLANES: usize = SQUARE_PLANES + 2;

/// The number of the [`inputs`].
pub const INPUTS: usize = 64 * PLANES;

/// The stage that a side is in, by its pawns: 0 to 4, and then any more.
const STAGE_BY_PAWNS: [usize; 6] = [0, 0, 1, 2, 2, 3];
const STAGES: usize = 4;
/// There is an output for each pair of stages.
pub(super) const BUCKETS: usize = STAGES * STAGES;

/// The [`inputs`] of one position, as bits.
pub type Planes = [u64; PLANES];

/// A position as the inputs of a network: ones and zeros, in 16 planes of 64.
///
/// The side to move has seven planes of squares: its five kinds of piece, and then its pawns and
/// its animals that can be captured. Its opponent's seven follow. Last, each side has a plane that
/// counts its material, its pieces under threat and its safe moves.
///
/// A position under other rules than the usual ones is an error.
///
/// ```
/// use oihan_baso::Position;
/// use oihan_baso_engine::network;
///
/// // The first plane has the pawns of the side to move, which start on its second rank.
/// let inputs = network::inputs(&Position::default())?;
/// assert_eq!(inputs[8..16], [1.0; 8]);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub fn inputs(position: &Position) -> Result<[f32; INPUTS], Error> {
    let survey = Survey::try_of(position.clone())?;

    let mut inputs = [0.0; INPUTS];
    for input in active_inputs(&planes(&survey)) {
        inputs[input] = 1.0;
    }
    Ok(inputs)
}

/// The indices of the inputs that are 1.
pub fn active_inputs(planes: &Planes) -> impl Iterator<Item = usize> {
    let numbered = planes.iter().enumerate();
    numbered.flat_map(|(index, &plane)| plane.squares().map(move |bit| 64 * index + bit.index()))
}

/// The inputs of a position, as bits.
#[inline(always)]
pub fn planes(survey: &Survey) -> Planes {
    let pawns = survey.state().kind(Piece::Pawn);

    let mut planes = [0; PLANES];
    for side in [Side::Own, Side::Enemy] {
        let first = PLANES_PER_SIDE * side as usize;
        for piece in Piece::ALL {
            planes[first + piece as usize] = survey.pieces(side, piece);
        }

        let threatened = survey.victims(side.other());
        planes[first + THREATENED_PAWNS] = threatened & pawns;
        planes[first + THREATENED_ANIMALS] = threatened & !pawns;
        planes[SQUARE_PLANES + side as usize] = counts(survey, side);
    }

    for plane in &mut planes[..SQUARE_PLANES] {
        *plane = seen_by(survey.state().turn(), *plane);
    }
    planes
}

/// One side's plane of counts. The widths add up to 64.
#[inline(always)]
fn counts(survey: &Survey, side: Side) -> u64 {
    let empty = survey.state().empty();
    let mut counts = Unary::default();

    let pawns = survey.pieces(side, Piece::Pawn);
    let danger = survey.hunted(side.other(), Piece::Pawn);
    let near_danger = (danger & empty).neighbours();
    let near_promotion = (survey.colour(side).promotion_zone() & empty).neighbours();
    counts.push(pawns.count_ones(), 8);
    counts.push((pawns & danger).count_ones(), 4);
    counts.push((pawns & near_danger).count_ones(), 5);
    counts.push((pawns & near_promotion).count_ones(), 3);

    for index in (0..Piece::ANIMALS.len()).rev() {
        let animal = Piece::ANIMALS[index];
        let animals = survey.pieces(side, animal);
        let danger = survey.hunted(side.other(), animal);
        let near_danger = (danger & empty).neighbours();
        counts.push(animals.count_ones(), 2);
        counts.push((animals & danger).count_ones(), 2);
        counts.push((animals & near_danger).count_ones(), 2);

        let safe_moves = (survey.reach(side, animal) & empty & !danger).count_ones();
        counts.push(doublings(safe_moves), 5);
    }
    counts.0 as u64
}

/// The input that stands for the same thing when the board is mirrored left to right.
pub fn mirrored_input(input: usize) -> usize {
    // A square's low three bits are its file. Counts are the same in the mirror.
    let is_square = input < 64 * SQUARE_PLANES;
    if is_square { input ^ 7 } else { input }
}

/// Which of the 16 outputs to use: what matters changes as either side runs out of pawns.
#[inline(always)]
pub fn bucket(planes: &Planes) -> usize {
    let own_pawns = planes[0];
    let enemy_pawns = planes[PLANES_PER_SIDE];
    STAGES * stage(own_pawns) + stage(enemy_pawns)
}

#[inline(always)]
fn stage(pawns: u64) -> usize {
    let count = pawns.count_ones() as usize;
    STAGE_BY_PAWNS[count.min(STAGE_BY_PAWNS.len() - 1)]
}
