//! A board as network inputs. They are small integers, so that first-layer sums can be updated exactly.

use oihan_backgammon::Board;

use super::features::{self, CONTACT_SCALES, FEATURES, RACE_SCALES};
use crate::evaluator::Phase;

/// The tray, 24 points and the bar.
pub(crate) const PLACES: usize = 26;
/// Each place has inputs for at least one, two, three and four checkers, and one for the number beyond four.
pub(crate) const LEVELS: usize = 5;
/// The inputs that only count checkers. They come first, ordered by side, level and place.
pub const BOARD_INPUTS: usize = 2 * LEVELS * PLACES;
/// All inputs, padded to whole registers.
pub const INPUTS: usize = (BOARD_INPUTS + FEATURES).next_multiple_of(64);

/// The inputs for one board.
pub type Inputs = [u8; INPUTS];

#[inline(always)]
pub(crate) fn level_input(count: u8, level: usize) -> u8 {
    if level + 1 < LEVELS {
        u8::from(count > level as u8)
    } else {
        count.saturating_sub(level as u8)
    }
}

/// The inputs that only count checkers; the rest are zero.
#[inline(always)]
pub fn encode_board(board: &Board) -> Inputs {
    let mut inputs = [0; INPUTS];
    for (index, side) in [board.mover(), board.opponent()].into_iter().enumerate() {
        for level in 0..LEVELS {
            // A whole register is written; its zero padding is overwritten by the next one.
            let plane = &mut inputs[(index * LEVELS + level) * PLACES..][..32];
            for (input, &count) in plane.iter_mut().zip(side.counts()) {
                *input = level_input(count, level);
            }
        }
    }
    inputs
}

/// All the inputs of the network for `phase`.
#[inline(always)]
pub fn encode(board: &Board, phase: Phase) -> Inputs {
    let mut inputs = encode_board(board);
    let features = if phase == Phase::Contact {
        features::contact(board)
    } else {
        features::race(board)
    };
    inputs[BOARD_INPUTS..][..FEATURES].copy_from_slice(&features);
    inputs
}

/// What training multiplies each input by to bring it near 1. Saved weights have these folded in.
pub fn input_scales(phase: Phase) -> [f32; INPUTS] {
    let ranges = if phase == Phase::Contact {
        CONTACT_SCALES
    } else {
        RACE_SCALES
    };
    std::array::from_fn(|input| match input.checked_sub(BOARD_INPUTS) {
        None if input / PLACES % LEVELS == LEVELS - 1 => 0.5,
        None => 1.0,
        Some(feature) => ranges
            .get(feature)
            .map_or(0.0, |range| 1.0 / f32::from(*range)),
    })
}
