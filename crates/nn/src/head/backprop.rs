//! The head's part in the gradient of the cross-entropy between values and their targets.

use super::{HIDDEN, squash};
use crate::dense::{Left, add_product, transpose};
use crate::optimiser::dot;
use crate::{Aligned, Layer};

/// Positions taken through the layers together: few enough that their values stay in cache.
pub const CHUNK: usize = 64;

/// One thread's working memory. Each buffer has a row for each position of a chunk.
pub struct Backprop {
    /// What each layer takes in, and the gradient of that.
    values: [Aligned<f32>; 3],
    slopes: [Aligned<f32>; 3],
    /// The weights of the two small layers, with a row for each output.
    transposed: [Aligned<f32>; 2],
}

impl Backprop {
    /// Memory for heads with these `layers`.
    pub fn new(layers: &[Layer]) -> Backprop {
        let buffers = [0, 1, 2].map(|index| Aligned::zeroed(CHUNK * layers[index].inputs()));
        Backprop {
            values: buffers.clone(),
            slopes: buffers,
            transposed: [0, 1].map(|index| layers[index].weights().into()),
        }
    }

    /// Gets ready for `layers` whose weights have changed.
    pub fn prepare(&mut self, layers: &[Layer]) {
        for (layer, transposed) in layers.iter().zip(&mut self.transposed) {
            transpose(layer.weights(), layer.width, transposed);
        }
    }

    /// The next chunk's inputs, all zero, to be filled.
    #[inline(always)]
    pub fn blank_inputs(&mut self) -> &mut [f32] {
        self.values[0].fill(0.0);
        &mut self.values[0]
    }

    /// The gradient of the last chunk's inputs.
    #[inline(always)]
    pub fn input_slopes(&self) -> &[f32] {
        &self.slopes[0]
    }

    /// Adds a chunk's part to the `gradient` of the `layers`, and returns how far each value is
    /// above its target. The `targets` run from -1 to 1.
    #[inline(always)]
    pub fn run(
        &mut self,
        layers: &[Layer],
        targets: &[f32],
        gradient: &mut [Layer],
    ) -> [f32; CHUNK] {
        let shortcuts = self.forward(layers, targets.len());
        let errors = self.grade(&layers[2], shortcuts, targets, &mut gradient[2]);
        self.backward(&errors[..targets.len()], gradient);
        errors
    }

    #[inline(always)]
    fn forward(&mut self, layers: &[Layer], count: usize) -> [f32; CHUNK] {
        let [inputs, first, second] = &mut self.values;

        apply(&layers[0], inputs, &mut first[..count * HIDDEN]);
        let shortcuts = std::array::from_fn(|position| first[position * HIDDEN]);
        relu(first);
        apply(&layers[1], first, &mut second[..count * HIDDEN]);
        relu(second);
        shortcuts
    }

    /// Finishes the logits, and takes their errors back through the last layer.
    #[inline(always)]
    fn grade(
        &mut self,
        last: &Layer,
        mut logits: [f32; CHUNK],
        targets: &[f32],
        gradient: &mut Layer,
    ) -> [f32; CHUNK] {
        let weights: [f32; HIDDEN] = std::array::from_fn(|input| last.row(input)[0]);
        let rows = &self.values[2].as_chunks::<HIDDEN>().0[..targets.len()];
        for (logit, values) in logits.iter_mut().zip(rows) {
            *logit += last.biases()[0] + dot(values, &weights);
        }

        let mut errors = [0.0; CHUNK];
        for ((error, logit), target) in errors.iter_mut().zip(logits).zip(targets) {
            *error = squash(logit) - target;
        }

        let mut totals = [0.0; HIDDEN];
        let slopes = self.slopes[2].as_chunks_mut::<HIDDEN>().0;
        for ((values, slopes), error) in rows.iter().zip(slopes).zip(errors) {
            for unit in 0..HIDDEN {
                totals[unit] += error * values[unit];
                slopes[unit] = error * weights[unit];
            }
        }

        let gradients = gradient.matrix.iter_mut();
        let totals = totals.into_iter().chain([errors.iter().sum()]);
        for (gradient, total) in gradients.step_by(last.width).zip(totals) {
            *gradient += total;
        }
        errors
    }

    #[inline(always)]
    fn backward(&mut self, errors: &[f32], gradient: &mut [Layer]) {
        let count = errors.len();
        for index in [1, 0] {
            let [below, slopes] = self.slopes[index..].first_chunk_mut().expect("a layer");
            let slopes = &mut slopes[..count * HIDDEN];
            for (slope, &value) in slopes.iter_mut().zip(self.values[index + 1].iter()) {
                *slope = if value > 0.0 { *slope } else { 0.0 };
            }
            if index == 0 {
                for (slopes, error) in slopes.chunks_exact_mut(HIDDEN).zip(errors) {
                    slopes[0] += error;
                }
            }

            let inputs = gradient[index].inputs();
            let (weights, biases) = gradient[index].matrix.split_at_mut(inputs * HIDDEN);
            add_product(
                weights,
                Left::Transposed(&self.values[index]),
                slopes,
                HIDDEN,
            );
            add_product(biases, Left::Plain(&[1.0; CHUNK]), slopes, HIDDEN);

            let below = &mut below[..count * inputs];
            below.fill(0.0);
            add_product(below, Left::Plain(slopes), &self.transposed[index], inputs);
        }
    }
}

#[inline(always)]
fn apply(layer: &Layer, inputs: &[f32], outputs: &mut [f32]) {
    for sums in outputs.as_chunks_mut::<HIDDEN>().0 {
        sums.copy_from_slice(layer.biases());
    }
    add_product(outputs, Left::Plain(inputs), layer.weights(), HIDDEN);
}

#[inline(always)]
fn relu(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}
