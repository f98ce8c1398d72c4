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

/// The input at one `level` for a place with `count` checkers.
#[inline(always)]
pub(crate) fn level_input(count: u8, level: usize) -> u8 {
    if level + 1 < LEVELS {
        u8::from(count > level as u8)
    } else {
        count.saturating_sub(level as u8)
    }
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
    for (index, side) in [board.mover(), board.opponent()].into_iter().enumerate() {
        let counts = side.counts();
        for level in 0..LEVELS {
            // A whole register is written; its zero padding is overwritten by the next one.
            let plane = &mut inputs[plane_start(index, level)..][..counts.len()];
            for (input, &count) in plane.iter_mut().zip(counts) {
                *input = level_input(count, level);
            }
        }
    }
    inputs
}

/// All the inputs of a value network for `phase`.
#[inline(always)]
pub fn encode(board: &Board, phase: Phase) -> Inputs {
    let features = match phase {
        Phase::Contact => features::contact(board),
        _ => features::race(board),
    };

    let mut inputs = encode_board(board);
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
