//! The layers that a value network ends in, whatever its first layer is.
//!
//! Two small layers with ReLU lead to one output, a *logit*, whose `tanh` is the value. The first of
//! the small layers' sums is added to the output too, so that simple counts need no detour.

mod backprop;
mod integer;

use fastrand::Rng;

use crate::Layer;
use crate::sparse::WIDTH_STEP;
pub use backprop::{Backprop, CHUNK};
pub(crate) use integer::INPUT_BITS;
pub use integer::{BLOCK, Head};

/// The width of each small layer.
pub(crate) const HIDDEN: usize = 32;

/// The small layers' reach, over the root of their inputs. It keeps their units at about the size of
/// their inputs.
const HIDDEN_REACH: f32 = 2.0;

/// How far the last layer's random weights reach.
const LAST_REACH: f32 = 0.05;

/// Layers of zeros. The last has more outputs than it uses, as any [`Layer`] must.
pub(crate) fn zeroed(inputs: usize) -> [Layer; 3] {
    [
        Layer::zeroed(inputs, HIDDEN),
        Layer::zeroed(HIDDEN, HIDDEN),
        Layer::zeroed(HIDDEN, WIDTH_STEP),
    ]
}

/// Layers that know nothing, for inputs that are each a sum of about so many `terms`.
pub fn random(inputs: usize, terms: usize, rng: &mut Rng) -> [Layer; 3] {
    let reaches = [
        HIDDEN_REACH / ((inputs * terms) as f32).sqrt(),
        HIDDEN_REACH / (HIDDEN as f32).sqrt(),
        LAST_REACH,
    ];

    let mut layers = zeroed(inputs);
    for (layer, reach) in layers.iter_mut().zip(reaches) {
        layer.randomise(reach, rng);
    }
    layers
}

/// `tanh` to about six digits. It is far faster than the system's, and the same on every machine.
#[inline(always)]
pub fn squash(logit: f32) -> f32 {
    /// Beyond this, a float cannot tell the value from 1.
    const LARGEST: f32 = 8.0;
    const SQUARINGS: u32 = 6;

    // A short series gives the exponential of a small number, and squaring makes it large.
    let small = 2.0 * logit.clamp(-LARGEST, LARGEST) / (1 << SQUARINGS) as f32;
    let mut power = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0)));
    for _ in 0..SQUARINGS {
        power *= power;
    }
    (power - 1.0) / (power + 1.0)
}
