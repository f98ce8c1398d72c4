//! Networks of 16-bit weights and 32-bit sums.
//!
//! They take half the memory of floats, which keeps them in the processor's L2 cache, and they give
//! the very same outputs on every instruction set. Sixteen bits are enough for a network that was
//! trained in floats, with no further training.
//!
//! Every number is a real number times a power of two, and "bits" below means that power.
//!
//! ```
//! use std::sync::Arc;
//!
//! use oihan_nn::integer::{IntegerMlp, Runner};
//! use oihan_nn::{Level, Mlp, dispatch};
//!
//! // Input 0 feeds hidden unit 0, which feeds output 0.
//! let mut trained = Mlp::zeroed(&[64, 16, 16]);
//! trained.layers[0].matrix[0] = 0.25;
//! trained.layers[1].matrix[0] = 2.0;
//!
//! let mut runner = Runner::new(Arc::new(IntegerMlp::quantise(&trained, 10)));
//! let outputs = dispatch!(Level::best(), |simd| runner.run(simd, &[3; 64]));
//! assert_eq!(outputs[0], 1.5);
//! ```

mod kernel;
mod runner;

pub use runner::Runner;

use crate::archive::{Archive, FileError, fault};
use crate::mlp::{faulty_layer, read_sizes, write_sizes};
use crate::{Layer, Mlp};
use kernel::Matrix;

/// The bits of the first layer's weights and sums. Its inputs are whole numbers up to 255, so some
/// of its weights are very small.
const FIRST_BITS: u32 = 16;

/// The most bits that a later layer's sums have. A sum beyond 256 would then wrap, which is far
/// more than a softmax needs.
const MOST_SUM_BITS: u32 = 23;

/// The most bits that activations may have: the first layer's sums must have more.
const MOST_ACTIVATION_BITS: u32 = FIRST_BITS - 1;

/// The largest multiplier that still fits in an `i16` when it is applied to an input of 255.
const MOST_MULTIPLIER: i16 = 128;

/// A network like [`Mlp`], whose inputs are bytes.
#[derive(Clone, PartialEq, Debug)]
pub struct IntegerMlp {
    /// What each input is multiplied by, which lets its weights be larger than an `i16` holds.
    multipliers: Vec<i16>,
    activation_bits: u32,
    layers: Vec<IntegerLayer>,
}

#[derive(Clone, PartialEq, Debug)]
struct IntegerLayer {
    weights: Matrix,
    biases: Vec<i32>,
    sum_bits: u32,
}

impl IntegerMlp {
    /// Rounds a trained network. Its hidden units get `activation_bits`, which is at most 15: with
    /// 10, they move in steps of 1/1024 and stop growing at 32.
    pub fn quantise(network: &Mlp, activation_bits: u32) -> IntegerMlp {
        assert!(activation_bits <= MOST_ACTIVATION_BITS);
        let first = &network.layers[0];
        let multipliers = (0..first.inputs()).map(|input| multiplier_for(first.row(input)));
        let mut quantised = IntegerMlp {
            multipliers: multipliers.collect(),
            activation_bits,
            layers: Vec::new(),
        };

        for (index, layer) in network.layers.iter().enumerate() {
            let sum_bits = match index {
                0 => FIRST_BITS,
                _ => sum_bits_for(layer, activation_bits),
            };

            let mut weights = Vec::new();
            for input in 0..layer.inputs() {
                let scale = power_of_two(sum_bits) / quantised.input_scale(index, input);
                let row = layer.row(input).iter();
                weights.extend(row.map(|weight| rounded(weight * scale)));
            }

            let scale = power_of_two(sum_bits);
            let biases = layer.biases().iter();
            quantised.layers.push(IntegerLayer {
                weights: Matrix::new(&weights, layer.width),
                biases: biases.map(|bias| (bias * scale).round() as i32).collect(),
                sum_bits,
            });
        }
        quantised
    }

    /// The same network in floats, from which training can carry on.
    pub fn to_floats(&self) -> Mlp {
        let mut network = Mlp::zeroed(&self.sizes());
        for (index, layer) in self.layers.iter().enumerate() {
            let step = 1.0 / power_of_two(layer.sum_bits);
            let weights = layer.weights.weights();

            let mut matrix = Vec::new();
            for (input, row) in weights.chunks(layer.biases.len()).enumerate() {
                let step = step * self.input_scale(index, input);
                matrix.extend(row.iter().map(|&weight| f32::from(weight) * step));
            }
            matrix.extend(layer.biases.iter().map(|&bias| bias as f32 * step));

            network.layers[index].matrix.copy_from_slice(&matrix);
        }
        network
    }

    /// Stores the network under `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        write_sizes(archive, name, &self.sizes());
        archive.put(&format!("{name}.multipliers"), &self.multipliers);
        archive.put(&format!("{name}.activation_bits"), &[self.activation_bits]);

        for (index, layer) in self.layers.iter().enumerate() {
            let weights = layer.weights.weights();
            archive.put(&format!("{name}.{index}.weights"), &weights);
            archive.put(&format!("{name}.{index}.biases"), &layer.biases);
            archive.put(&format!("{name}.{index}.sum_bits"), &[layer.sum_bits]);
        }
    }

    /// Reads the network `name`, whose sizes must be as for [`Mlp::read`].
    pub fn read(archive: &Archive, name: &str, inputs: usize) -> Result<IntegerMlp, FileError> {
        let sizes = read_sizes(archive, name, inputs)?;
        let activation_bits = archive.get_one(&format!("{name}.activation_bits"))?;
        let mut multipliers = vec![0; inputs];
        archive.get_into(&format!("{name}.multipliers"), &mut multipliers)?;

        let allowed = 1..=MOST_MULTIPLIER;
        let are_allowed = multipliers.iter().all(|factor| allowed.contains(factor));
        if !are_allowed || activation_bits > MOST_ACTIVATION_BITS {
            return fault(format!("the {name} network has a scale out of range"));
        }

        let mut layers = Vec::new();
        for (index, &width) in sizes[1..].iter().enumerate() {
            let weights = archive.get(&format!("{name}.{index}.weights"))?;
            let biases = archive.get(&format!("{name}.{index}.biases"))?;
            let sum_bits = archive.get_one(&format!("{name}.{index}.sum_bits"))?;
            let is_whole = weights.len() == sizes[index] * width && biases.len() == width;
            if !is_whole || !(activation_bits..=MOST_SUM_BITS).contains(&sum_bits) {
                return faulty_layer(name, index);
            }

            layers.push(IntegerLayer {
                weights: Matrix::new(&weights, width),
                biases,
                sum_bits,
            });
        }

        Ok(IntegerMlp {
            multipliers,
            activation_bits,
            layers,
        })
    }

    /// The number of inputs and then each layer's width.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![self.multipliers.len()];
        sizes.extend(self.layers.iter().map(|layer| layer.biases.len()));
        sizes
    }

    /// The integer that a layer sees when one of its inputs is 1.
    fn input_scale(&self, layer: usize, input: usize) -> f32 {
        match layer {
            0 => f32::from(self.multipliers[input]),
            _ => power_of_two(self.activation_bits),
        }
    }
}

/// The nearest `i16`. Unlike `round`, it needs no call to the system's library.
pub fn rounded(value: f32) -> i16 {
    (f64::from(value) + 0.5f64.copysign(value.into())) as i16
}

#[inline(always)]
pub(crate) fn power_of_two(bits: u32) -> f32 {
    (1u32 << bits) as f32
}

fn largest_size(weights: &[f32]) -> f32 {
    weights
        .iter()
        .map(|weight| weight.abs())
        .fold(0.0, f32::max)
}

/// The least multiplier with which an input's weights fit in an `i16`.
fn multiplier_for(row: &[f32]) -> i16 {
    let needed = largest_size(row) * power_of_two(FIRST_BITS) / f32::from(i16::MAX);
    (needed.ceil() as i16).clamp(1, MOST_MULTIPLIER)
}

/// The most bits with which a later layer's weights fit in an `i16`.
fn sum_bits_for(layer: &Layer, activation_bits: u32) -> u32 {
    let largest = largest_size(layer.weights());
    let room = (f32::from(i16::MAX) / largest) as u32;
    let weight_bits = room.max(1).ilog2();
    (activation_bits + weight_bits).min(MOST_SUM_BITS)
}
