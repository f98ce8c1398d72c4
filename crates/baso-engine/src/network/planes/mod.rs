//! The network of a weights file of version 1, whose inputs are planes of squares.
//!
//! It has one hidden layer of integers, which is applied to the board and to its mirror image. The
//! two results are added, so the evaluation is exactly symmetric, and each training position
//! teaches both halves of the board.

mod changes;
mod evaluator;
mod inputs;
mod network;
mod stack;

pub(super) use evaluator::Accumulators;
pub use inputs::{INPUTS, Planes, active_inputs, bucket, inputs, mirrored_input, planes};
pub(super) use network::Network;

/// The size of the hidden layer. It is as much as stays in registers while it is updated.
pub const HIDDEN: usize = oihan_nn::quantised::TILE;

/// What stands for 1 in the hidden layer's weights and sums. A sum up to 64 then fits 16 bits.
pub(crate) const SUM_SCALE: i32 = 512;

/// What stands for 1 in the output layer's weights. A weight up to 32 then fits 16 bits.
pub(crate) const OUTPUT_SCALE: i32 = 1024;
