//! Running a network of floats on inputs that are bytes.

use std::sync::Arc;

use crate::indices::{differing_indices, positive_indices};
use crate::sparse::{WIDTH_STEP, add_rows};
use crate::{Aligned, Mlp, Simd};

/// With weights that are multiples of this and whole inputs, sums below 256 are exact in `f32`.
const GRID: f32 = 1.0 / 65536.0;

/// Rounds the first layer's weights so that a [`Runner`] can update its sums exactly.
pub fn round_first_layer(network: &mut Mlp) {
    for weight in network.layers[0].matrix.iter_mut() {
        // This rounds without a call to the system's library, which would slow start-up.
        let steps = (*weight / GRID + 0.5f32.copysign(*weight)) as i32;
        *weight = steps as f32 * GRID;
    }
}

/// A network with one thread's working memory. Its number of inputs is a multiple of 64.
///
/// The first layer is updated from the inputs that it saw last, which usually differ little. After
/// [`round_first_layer`], an output does not depend on what was run before.
pub struct Runner {
    network: Arc<Mlp>,
    last_inputs: Vec<u8>,
    changes: Aligned<f32>,
    sums: Vec<Aligned<f32>>,
    rows: Vec<u16>,
}

impl Runner {
    /// Sets aside all the memory that running `network` needs.
    pub fn new(network: Arc<Mlp>) -> Runner {
        let inputs = network.layers[0].inputs();
        let widest = network.sizes().into_iter().fold(0, usize::max);
        let biases = network.layers.iter().map(|layer| layer.biases().into());
        Runner {
            last_inputs: vec![0; inputs],
            changes: Aligned::zeroed(inputs),
            sums: biases.collect(),
            rows: vec![0; widest],
            network,
        }
    }

    /// The network's outputs.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, inputs: &[u8]) -> [f32; WIDTH_STEP] {
        self.update_first_layer(simd, inputs);

        let (first, later) = self.sums.split_at_mut(1);
        let mut previous: &[f32] = &first[0];
        for (layer, sums) in self.network.layers[1..].iter().zip(later) {
            let active = positive_indices(simd, previous, &mut self.rows);
            layer.apply(simd, previous, active, sums);
            previous = sums;
        }
        std::array::from_fn(|output| previous[output])
    }

    #[inline(always)]
    fn update_first_layer<S: Simd>(&mut self, simd: S, inputs: &[u8]) {
        let pairs = inputs.iter().zip(&self.last_inputs);
        for (change, (&now, &before)) in self.changes.iter_mut().zip(pairs) {
            *change = (i32::from(now) - i32::from(before)) as f32;
        }

        let weights = &self.network.layers[0].matrix;
        let changed = differing_indices(simd, inputs, &self.last_inputs, &mut self.rows);
        add_rows(simd, &mut self.sums[0], weights, changed, &self.changes);
        self.last_inputs.copy_from_slice(inputs);
    }
}
