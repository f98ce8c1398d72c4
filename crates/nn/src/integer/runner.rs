//! Running an integer network.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::kernel::TermList;
use super::{IntegerLayer, IntegerMlp, power_of_two};
use crate::simd::{BLOCK, Term};
use crate::sparse::WIDTH_STEP;
use crate::{Aligned, Simd};

/// A network with one thread's working memory.
///
/// The first layer is updated from the inputs that it saw last, which usually differ little. The
/// update is exact, so an output does not depend on what was run before.
pub struct Runner {
    network: Arc<IntegerMlp>,
    last_inputs: Vec<[u8; BLOCK]>,
    /// Each layer's sums before any row is added.
    starts: Vec<Aligned<i32>>,
    sums: Vec<Aligned<i32>>,
    terms: Vec<Term>,
}

impl Runner {
    /// Sets aside all the memory that running `network` needs. Its number of inputs is a multiple
    /// of 32.
    pub fn new(network: Arc<IntegerMlp>) -> Runner {
        let inputs = network.multipliers.len();
        assert!(inputs.is_multiple_of(BLOCK));

        let mut widest = inputs;
        let mut starts = Vec::new();
        for (index, layer) in network.layers.iter().enumerate() {
            widest = widest.max(layer.weights.stride());

            // A hidden layer's sums are shifted down. Half a step more makes that round them.
            let is_hidden = index + 1 < network.layers.len();
            let step = 1 << (layer.sum_bits - network.activation_bits);
            starts.push(padded_biases(layer, if is_hidden { step / 2 } else { 0 }));
        }

        Runner {
            network,
            last_inputs: vec![[0; BLOCK]; inputs / BLOCK],
            sums: starts.clone(),
            starts,
            terms: vec![Term::zeroed(); widest + 1],
        }
    }

    /// The network's outputs.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, inputs: &[u8]) -> [f32; WIDTH_STEP] {
        let last = self.sums.len() - 1;
        simd.run_fused(
            #[inline(always)]
            || {
                self.update_first_layer(simd, inputs);
                for index in 1..=last {
                    self.run_layer(simd, index);
                }
            },
        );

        let step = 1.0 / power_of_two(self.network.layers[last].sum_bits);
        let sums = &self.sums[last][..WIDTH_STEP];
        std::array::from_fn(|output| sums[output] as f32 * step)
    }

    #[inline(always)]
    fn update_first_layer<S: Simd>(&mut self, simd: S, inputs: &[u8]) {
        let blocks = inputs.as_chunks::<BLOCK>().0;
        let multipliers = self.network.multipliers.as_chunks::<BLOCK>().0;

        let mut list = TermList::new(&mut self.terms);
        for ((now, before), multipliers) in
            blocks.iter().zip(&mut self.last_inputs).zip(multipliers)
        {
            let mut changes = [0; BLOCK];
            for (input, factor) in changes.iter_mut().enumerate() {
                let change = i16::from(now[input]) - i16::from(before[input]);
                *factor = i32::from(change * multipliers[input]);
            }
            *before = *now;
            list.read(simd, changes);
        }

        let weights = &self.network.layers[0].weights;
        weights.add_rows(simd, list.pairs(), None, &mut self.sums[0]);
    }

    #[inline(always)]
    fn run_layer<S: Simd>(&mut self, simd: S, index: usize) {
        let spare_bits = self.network.layers[index - 1].sum_bits - self.network.activation_bits;

        let mut list = TermList::new(&mut self.terms);
        for &(mut block) in self.sums[index - 1].as_chunks::<BLOCK>().0 {
            for value in &mut block {
                *value = (*value >> spare_bits).clamp(0, i16::MAX.into());
            }
            list.read(simd, block);
        }

        let weights = &self.network.layers[index].weights;
        let start = Some(&*self.starts[index]);
        weights.add_rows(simd, list.pairs(), start, &mut self.sums[index]);
    }
}

fn padded_biases(layer: &IntegerLayer, extra: i32) -> Aligned<i32> {
    let mut padded = Aligned::zeroed(layer.weights.stride());
    for (sum, bias) in padded.iter_mut().zip(&layer.biases) {
        *sum = bias.wrapping_add(extra);
    }
    padded
}
