//! The value network that any game can learn. Each of its inputs is on or off.
//!
//! The first layer's sums are clipped to between 0 and 1, and its two halves are multiplied
//! together. One unit can then stand for two patterns that come together, as board games need.
//!
//! That is done for each of the position's [`Views`], and the products are added up. So a pattern is
//! learnt once for all the places that symmetry takes it to.
//!
//! The [`head`] follows.

mod backprop;
mod integer;
mod views;

use fastrand::Rng;

use crate::head::{self, HIDDEN};
use crate::{Layer, Mlp};
pub use backprop::Backprop;
pub use integer::{Change, Network};
use integer::{FIRST_BITS, PRODUCT_BITS};
pub use views::{MAX_VIEWS, Views};

/// The widths that the first layer may have.
pub const WIDTHS: [usize; 6] = [32, 64, 128, 256, 512, 1024];

/// The most units that it may have in all its views.
pub const MAX_UNITS: usize = 4096;

/// The first layer starts in the middle of its range, where every unit has a gradient.
const FIRST_BIAS: f32 = 0.5;

/// How far its random weights reach.
const FIRST_REACH: f32 = 0.05;

/// A network that knows nothing, with a first layer of one of the [`WIDTHS`].
pub fn random(inputs: usize, width: usize, views: &Views, rng: &mut Rng) -> Mlp {
    let mut first = Layer::zeroed(inputs, width);
    first.randomise(FIRST_REACH, rng);
    first.matrix[inputs * width..].fill(FIRST_BIAS);
    Mlp::of(first, head::random(width / 2, views.count(), rng))
}

/// A network with a wider first layer and the same answers: its new units have no say yet.
pub fn widened(network: &Mlp, width: usize, rng: &mut Rng) -> Mlp {
    let old = &network.layers[0];
    let mut first = random(old.inputs(), width, &Views::default(), rng)
        .layers
        .swap_remove(0);

    let halves = first.matrix.chunks_mut(width / 2);
    for (half, old_half) in halves.zip(old.matrix.chunks(old.width / 2)) {
        half[..old_half.len()].copy_from_slice(old_half);
    }

    let mut layers = vec![first, network.layers[1].enlarged(width / 2)];
    layers.extend_from_slice(&network.layers[2..]);
    Mlp { layers }
}

/// The network that gives the same logits as one hidden layer with ReLU, whose units have these
/// `outputs`, added up over the `views`. That `layer` must be in steps of 1/512. Its sums count up
/// to 4 at least, unless an output is 2 or more.
///
/// Each unit becomes one or more products whose second factor is 1, and those go straight to the
/// output. The rest of the network is random and has no say yet, so that it can learn more.
pub fn from_relu(layer: &Layer, outputs: &[f32], views: Views, rng: &mut Rng) -> Network {
    /// No weight of a small layer is as large as this.
    const LARGEST: f32 = 8.0;
    const MOST_PARTS: usize = 4;

    let units = Vec::from_iter((0..outputs.len()).filter(|&unit| outputs[unit] != 0.0));
    let width = WIDTHS.into_iter().find(|width| width / 2 >= units.len());
    let half = width.expect("the layer has at most 512 units") / 2;

    // A product runs from 0 to 1, and stands for this much of a unit's sum.
    let largest = outputs.iter().fold(0.0, |most, it| it.abs().max(most));
    let doublings =
        (0..=PRODUCT_BITS - FIRST_BITS).rfind(|&it| largest * f32::from(1_u8 << it) < LARGEST);
    let doublings = doublings.unwrap_or(0);
    let span = f32::from(1_u8 << doublings);

    let mut network = random(layer.inputs(), 2 * half, &views, rng);
    network.layers[3].matrix.fill(0.0);
    let shortcuts = network.layers[1].matrix.iter_mut().step_by(HIDDEN);
    shortcuts.for_each(|weight| *weight = 0.0);

    let parts = (half / units.len().max(1)).min(MOST_PARTS);
    for product in 0..units.len() * parts {
        let unit = units[product / parts];
        let rows = network.layers[0].matrix.chunks_exact_mut(2 * half);
        for (input, row) in rows.enumerate() {
            let is_bias = f32::from(input == layer.inputs());
            row[product] = layer.row(input)[unit] / span - is_bias * (product % parts) as f32;
            row[half + product] = is_bias;
        }
        network.layers[1].matrix[product * HIDDEN] = outputs[unit] * span;
    }
    Network::quantise_finely(&network, views, layer.inputs(), FIRST_BITS + doublings)
}

#[cfg(test)]
mod tests;
