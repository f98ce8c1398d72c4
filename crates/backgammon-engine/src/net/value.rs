//! Running a value network. The first layer is updated from the board evaluated last, which usually differs little.

use oihan_nn::sparse::{add_rows, differing_indices, positive_indices};
use oihan_nn::{Aligned, Mlp, Simd};

use super::inputs::{INPUTS, Inputs};

/// First-layer weights are multiples of this. With integer inputs, sums below 256 are then exact in `f32`, so a
/// result cannot depend on which boards were evaluated before it.
const GRID: f32 = 1.0 / 65536.0;

pub struct ValueNet(Mlp);

/// One thread's working memory for one network.
pub struct Activations {
    inputs: Inputs,
    changes: Aligned<f32>,
    layers: Vec<Aligned<f32>>,
    indices: Vec<u16>,
}

impl ValueNet {
    pub fn new(mut mlp: Mlp) -> ValueNet {
        for weight in mlp.layers[0].matrix.iter_mut() {
            *weight = (*weight / GRID + 0.5f32.copysign(*weight)) as i32 as f32 * GRID;
        }
        ValueNet(mlp)
    }

    pub fn mlp(&self) -> &Mlp {
        &self.0
    }

    pub fn activations(&self) -> Activations {
        Activations {
            inputs: [0; INPUTS],
            changes: Aligned::zeroed(INPUTS),
            layers: self
                .0
                .layers
                .iter()
                .map(|layer| layer.biases().into())
                .collect(),
            indices: vec![0; self.0.sizes().into_iter().fold(0, usize::max)],
        }
    }

    #[inline(always)]
    pub fn logits<'a, S: Simd>(
        &self,
        simd: S,
        inputs: &Inputs,
        memory: &'a mut Activations,
    ) -> &'a [f32] {
        for ((change, &now), &before) in memory.changes[..INPUTS]
            .iter_mut()
            .zip(inputs)
            .zip(&memory.inputs)
        {
            *change = (i32::from(now) - i32::from(before)) as f32;
        }
        let changed = differing_indices(simd, inputs, &memory.inputs, &mut memory.indices);
        memory.inputs = *inputs;
        let (first, later) = memory.layers.split_at_mut(1);
        add_rows(
            simd,
            &mut first[0],
            &self.0.layers[0].matrix,
            changed,
            &memory.changes,
        );
        let mut previous: &[f32] = &first[0];
        for (layer, outputs) in self.0.layers[1..].iter().zip(later) {
            layer.apply(
                simd,
                previous,
                positive_indices(simd, previous, &mut memory.indices),
                outputs,
            );
            previous = outputs;
        }
        previous
    }
}
