//! The network that judges each piece by where the others stand from it.
//!
//! Baso Xake is a chase, and a wolf two steps from a rabbit means much the same anywhere on the
//! board. So every piece has a first layer of its own, whose inputs are its place, whether it can be
//! captured, and the kind and offset of each other piece. What is learnt in one place then holds in
//! all.
//!
//! The layer's sums go through ReLU and are squared. They are added up in four *pools*, the pawns and
//! the animals of each side, and the common [head](oihan_nn::head) takes it from there.

mod evaluator;
mod inputs;
mod network;

pub(super) use evaluator::Accumulators;
pub use inputs::{INPUTS, PAIRS, POOLS, Scene, pair_and_offset};
pub(super) use network::Network;

/// The size of a piece's layer, which fills one register of AVX-512.
pub const UNITS: usize = 32;

/// A greater sum counts as this.
pub const LARGEST_SUM: f32 = 8.0;

/// A pool gets this share of a sum's square.
pub const POOLED_SHARE: f32 = 1.0 / 16.0;
