//! The built-in network, and what a trainer needs to make weights for it.
//!
//! It has one hidden layer of integers, which is applied to the board and to its mirror image. The
//! two results are added, so the evaluation is exactly symmetric, and each training position
//! teaches both halves of the board.

mod changes;
mod evaluator;
mod inputs;
pub(crate) mod stack;
pub(crate) mod unary;
pub(crate) mod weights;

pub(crate) use changes::for_each_change;
pub use evaluator::NetworkEvaluator;
pub use inputs::{INPUTS, inputs};
#[doc(hidden)]
pub use inputs::{Planes, active_inputs, bucket, mirrored_input, planes};

/// The size of the hidden layer. It is as much as stays in registers while it is updated.
#[doc(hidden)]
pub const HIDDEN: usize = oihan_nn::quantised::TILE;

/// What stands for 1 in the hidden layer's weights and sums. A sum up to 64 then fits 16 bits.
pub(crate) const SUM_SCALE: i32 = 512;

/// What stands for 1 in the output layer's weights. A weight up to 32 then fits 16 bits.
pub(crate) const OUTPUT_SCALE: i32 = 1024;

/// The score that the output layer's sum stands for.
#[inline(always)]
pub(crate) fn score_of(total: i64) -> i32 {
    (total * i64::from(crate::UNITS_PER_LOGIT) / i64::from(SUM_SCALE * OUTPUT_SCALE)) as i32
}
