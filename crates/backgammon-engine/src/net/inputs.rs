//! A board as network inputs. They are small whole numbers, so that the first layer's sums can be
//! updated exactly.

use oihan_backgammon::Board;

use super::features::{self, FEATURES, VERSION_1_FEATURES};
use crate::evaluator::Phase;

/// The tray, 24 points and the bar.
pub(crate) const PLACES: usize = 26;

/// Each place has inputs for at least one, two, three and four checkers, and one for the number
/// beyond four.
pub(crate) const LEVELS: usize = 5;

/// The inputs that only count checkers. They come first, ordered by side, level and place.
pub const BOARD_INPUTS: usize = 2 * LEVELS * PLACES;

/// All inputs, padded to whole registers.
pub const INPUTS: usize = (BOARD_INPUTS + FEATURES).next_multiple_of(64);

/// The inputs that networks of version 1 were trained on. To them the rest are padding.
pub const VERSION_1_INPUTS: usize = BOARD_INPUTS + VERSION_1_FEATURES;

/// A tall stack usually has about this many checkers beyond four.
const TYPICAL_EXCESS: f32 = 2.0;

/// The inputs for one board.
pub type Inputs = [u8; INPUTS];

/// The inputs at one `level` for eight places, with a byte for each in `counts` and in the result.
///
/// Given single bytes, the compiler handles them one by one, which took a tenth of an evaluation.
#[inline(always)]
fn level_inputs(counts: u64, level: usize) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);

    // With this added, a byte's top bit is set if its count is above the level.
    let raised = counts + ONES * (0x7f - level as u64);
    let is_above = raised >> 7 & ONES;

    if level + 1 < LEVELS {
        is_above
    } else {
        let excess = raised + ONES;
        excess & (is_above * 0x7f)
    }
}

/// The input at one `level` for a place with `count` checkers.
pub(crate) fn level_input(count: u8, level: usize) -> u8 {
    level_inputs(count.into(), level) as u8
}

/// Where the inputs of one side and level start. Side 0 is on roll.
#[inline(always)]
pub(crate) fn plane_start(side: usize, level: usize) -> usize {
    (side * LEVELS + level) * PLACES
}

/// The inputs that only count checkers; the rest are zero.
#[inline(always)]
pub fn encode_board(board: &Board) -> Inputs {
    let mut inputs = [0; INPUTS];
    write_board(board, &mut inputs);
    inputs
}

#[inline(always)]
fn write_board(board: &Board, inputs: &mut Inputs) {
    for (index, side) in [board.mover(), board.opponent()].into_iter().enumerate() {
        let (words, _) = side.counts().as_chunks();
        for level in 0..LEVELS {
            // Whole words are written; their zero padding is overwritten by the next plane.
            let (plane, _) = inputs[plane_start(index, level)..].as_chunks_mut();
            for (eight, &counts) in plane.iter_mut().zip(words) {
                *eight = level_inputs(u64::from_le_bytes(counts), level).to_le_bytes();
            }
        }
    }
}

/// All the inputs of a value network for `phase`.
#[inline(always)]
pub fn encode(board: &Board, phase: Phase) -> Inputs {
    let mut inputs = [0; INPUTS];
    write_board(board, &mut inputs);

    let features = match phase {
        Phase::Contact => features::contact(board),
        _ => features::race(board),
    };
    inputs[BOARD_INPUTS..][..FEATURES].copy_from_slice(&features);
    inputs
}

/// What training multiplies each input by to bring it near 1, or 0 for padding. Saved weights have
/// these folded in.
pub fn input_scales(phase: Phase) -> [f32; INPUTS] {
    let mut scales = [0.0; INPUTS];
    scales[..BOARD_INPUTS].fill(1.0);
    for side in 0..2 {
        scales[plane_start(side, LEVELS - 1)..][..PLACES].fill(1.0 / TYPICAL_EXCESS);
    }

    let sizes = match phase {
        Phase::Contact => features::contact_sizes(),
        _ => features::race_sizes(),
    };
    for (scale, size) in scales[BOARD_INPUTS..].iter_mut().zip(sizes) {
        *scale = 1.0 / f32::from(size);
    }
    scales
}

#[cfg(test)]
mod tests {
    use oihan_backgammon::CHECKERS;

    use super::*;

    #[test]
    fn each_count_has_its_inputs_whatever_its_neighbours() {
        for count in 0..=CHECKERS {
            let mut expected = [1, 2, 3, 4, 0].map(|least| u8::from(count >= least));
            expected[LEVELS - 1] = count.saturating_sub(4);

            for neighbour in [0, CHECKERS] {
                let mut counts = [neighbour; 8];
                counts[3] = count;
                let input =
                    |level| level_inputs(u64::from_le_bytes(counts), level).to_le_bytes()[3];
                assert_eq!(std::array::from_fn(input), expected);
            }
        }
    }
}
