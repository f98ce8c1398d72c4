//! Keeping a hidden layer sparse, since inference skips inactive units, without letting units die.

use oihan_nn::Layer;

/// Where a layer's penalty on its activations starts, and the range that it is steered in.
pub const FIRST_PENALTY: f32 = 3e-6;
const LEAST_PENALTY: f32 = 1e-8;
const MOST_PENALTY: f32 = 1e-3;

/// A step changes a penalty by this share of the density's relative error. The density answers
/// slowly, so more would make it swing.
const STEERING: f32 = 0.02;
const MOST_ERROR: f32 = 0.2;

/// A unit that is active in a smaller share of the positions gets too little gradient to learn.
const IDLE_SHARE: f32 = 0.002;

/// An idle unit's bias rises by this many learning rates a step, which wakes it in about a
/// thousand.
const WAKING_SPEED: f32 = 2.0;

/// The next penalty for a layer with this `density`.
pub fn steered(penalty: f32, density: f32, wanted: f32) -> f32 {
    let error = (density / wanted - 1.0).clamp(-MOST_ERROR, MOST_ERROR);
    (penalty * (1.0 + STEERING * error)).clamp(LEAST_PENALTY, MOST_PENALTY)
}

/// Whether a unit is idle, given its `uses` in a batch of this many `positions`.
pub fn is_idle(uses: usize, positions: usize) -> bool {
    (uses as f32) < IDLE_SHARE * positions as f32
}

/// Raises the biases of idle units. A network that is given one class of position would otherwise
/// waste every unit that it had for the other classes.
pub fn wake_idle_units(layer: &mut Layer, uses: &[usize], positions: usize, rate: f32) {
    let first_bias = layer.weights().len();
    for (bias, &uses) in layer.matrix[first_bias..].iter_mut().zip(uses) {
        if is_idle(uses, positions) {
            *bias += WAKING_SPEED * rate;
        }
    }
}
