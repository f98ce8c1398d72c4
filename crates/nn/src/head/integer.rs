//! The head in 16-bit integers. Sums wrap, so it gives the same logits on every machine.
//!
//! Every number is a real number times a power of two, and "bits" below means that power.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::{HIDDEN, zeroed};
use crate::archive::{Archive, FileError};
use crate::integer::{power_of_two, rounded};
use crate::quantised::Tile;
use crate::simd::{load, store};
use crate::{Aligned, Layer, Simd};

/// The bits of a head's inputs.
pub const INPUT_BITS: u32 = 12;
const WEIGHT_BITS: u32 = 12;
/// The bits of the small layers' units.
const UNIT_BITS: u32 = 10;

/// The bits of each layer's sums.
const SUM_BITS: [u32; 3] = [
    WEIGHT_BITS + INPUT_BITS,
    WEIGHT_BITS + UNIT_BITS,
    WEIGHT_BITS + UNIT_BITS,
];

/// A small layer takes in this many values at a time.
pub const BLOCK: usize = 16;

/// A small layer. The weights of two inputs alternate, since one instruction takes both.
#[derive(Clone, PartialEq, Debug)]
struct SmallLayer {
    pairs: Aligned<[[i16; 2]; HIDDEN]>,
    biases: [i32; HIDDEN],
}

/// A trained head, ready to play.
#[derive(Clone, PartialEq, Debug)]
pub struct Head {
    small: [SmallLayer; 2],
    last: [i16; HIDDEN],
    last_bias: i32,
}

impl Head {
    /// Rounds its three `layers`.
    pub fn quantise(layers: &[Layer]) -> Head {
        let weight = |index: usize, input: usize, output: usize| {
            rounded(layers[index].row(input)[output] * power_of_two(WEIGHT_BITS))
        };
        let bias = |index: usize, output: usize| {
            (layers[index].biases()[output] * power_of_two(SUM_BITS[index])) as i32
        };
        let small = |index: usize| {
            let mut pairs = Aligned::<[_; HIDDEN]>::zeroed(layers[index].inputs() / 2);
            for (input, pair) in (0..).step_by(2).zip(pairs.iter_mut()) {
                *pair = from_fn(|output| [input, input + 1].map(|it| weight(index, it, output)));
            }
            let biases = from_fn(|output| bias(index, output));
            SmallLayer { pairs, biases }
        };

        Head {
            small: [small(0), small(1)],
            last: from_fn(|input| weight(2, input, 0)),
            last_bias: bias(2, 0),
        }
    }

    /// The same layers in floats, from which training can carry on.
    pub fn to_floats(&self) -> [Layer; 3] {
        let mut layers = zeroed(2 * self.small[0].pairs.len());
        let mut set = |index: usize, input: usize, output: usize, value: i32| {
            let layer = &mut layers[index];
            let is_bias = input == layer.inputs();
            let bits = if is_bias {
                SUM_BITS[index]
            } else {
                WEIGHT_BITS
            };
            layer.matrix[input * layer.width + output] = value as f32 / power_of_two(bits);
        };

        for (index, small) in self.small.iter().enumerate() {
            let inputs = 2 * small.pairs.len();
            for output in 0..HIDDEN {
                for input in 0..inputs {
                    let weight = small.pairs[input / 2][output][input % 2];
                    set(index, input, output, weight.into());
                }
                set(index, inputs, output, small.biases[output]);
            }
        }
        let last = self.last.map(i32::from).into_iter().chain([self.last_bias]);
        for (input, weight) in last.enumerate() {
            set(2, input, 0, weight);
        }
        layers
    }

    /// The logit for the inputs that `block` gives, by the number of each [`BLOCK`] of them. It is
    /// fastest in [`Simd::run_fused`].
    #[inline(always)]
    pub fn logit<S: Simd>(&self, simd: S, mut block: impl FnMut(usize) -> [i16; BLOCK]) -> f32 {
        let [first, second] = &self.small;

        let mut running = RunningSums::new(simd, first);
        for (index, pairs) in first.pairs.as_chunks().0.iter().enumerate() {
            running.add(&block(index), pairs);
        }
        let (inputs, shortcut) = running.units(SUM_BITS[0]);

        let mut running = RunningSums::new(simd, second);
        let pairs = second.pairs[..HIDDEN / 2].as_chunks().0;
        for (inputs, pairs) in inputs.as_chunks().0.iter().zip(pairs) {
            running.add(inputs, pairs);
        }
        let (units, _) = running.units(SUM_BITS[1]);

        let last = Tile::load(simd, &units).relu_dot(&self.last);
        shortcut as f32 / power_of_two(SUM_BITS[0])
            + last.wrapping_add(self.last_bias) as f32 / power_of_two(SUM_BITS[2])
    }

    /// Stores it as layers 1 to 3 of the network `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        for (index, small) in (1..).zip(&self.small) {
            archive.put(&format!("{name}.{index}"), &small.pairs);
            archive.put(&format!("{name}.{index}.biases"), &small.biases);
        }
        archive.put(&format!("{name}.3"), &self.last);
        archive.put(&format!("{name}.3.biases"), &[self.last_bias]);
    }

    /// Reads the head of the network `name`, which must have this many `inputs`.
    pub fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Head, FileError> {
        let small = |index: usize, inputs: usize| {
            let mut pairs = Aligned::zeroed(inputs / 2);
            archive.get_into(&format!("{name}.{index}"), &mut pairs)?;
            let biases = archive.get_one(&format!("{name}.{index}.biases"))?;
            Ok::<_, FileError>(SmallLayer { pairs, biases })
        };

        Ok(Head {
            small: [small(1, inputs)?, small(2, HIDDEN)?],
            last: archive.get_one(&format!("{name}.3"))?,
            last_bias: archive.get_one(&format!("{name}.3.biases"))?,
        })
    }
}

/// A small layer's sums, spread over enough registers that no instruction waits for the one before.
struct RunningSums<S: Simd> {
    simd: S,
    registers: [S::Ints; 8],
}

impl<S: Simd> RunningSums<S> {
    /// The registers that one set of sums fills.
    const EACH: usize = HIDDEN * size_of::<i32>() / size_of::<S::Ints>();

    #[inline(always)]
    fn new(simd: S, layer: &SmallLayer) -> Self {
        let mut registers = [S::Ints::zeroed(); 8];
        for (index, register) in registers[..Self::EACH].iter_mut().enumerate() {
            *register = load(&layer.biases, index);
        }
        RunningSums { simd, registers }
    }

    #[inline(always)]
    fn add(&mut self, inputs: &[i16; BLOCK], pairs: &[[[i16; 2]; HIDDEN]; BLOCK / 2]) {
        // Reading each pair from memory is free, but taking it out of a register is not.
        let factors = std::hint::black_box(inputs).as_chunks::<2>().0;
        let weights = pairs.as_flattened();

        for first in (0..BLOCK / 2 * Self::EACH).step_by(8) {
            for (index, register) in (first..).zip(&mut self.registers) {
                let factors = factors[index / Self::EACH];
                *register = (self.simd).add_pairs(*register, load(weights, index), factors);
            }
        }
    }

    /// The layer's units, from sums with these `bits`, and the first of those sums.
    #[inline(always)]
    fn units(self, bits: u32) -> ([i16; HIDDEN], i32) {
        let mut totals = self.registers;
        for index in (Self::EACH..totals.len()).rev() {
            let into = index % Self::EACH;
            totals[into] = self.simd.add_ints(totals[into], totals[index]);
        }

        let mut units = [0; HIDDEN];
        for index in 0..Self::EACH / 2 {
            let pair = [totals[2 * index], totals[2 * index + 1]];
            store(&mut units, index, self.simd.narrow(pair, bits - UNIT_BITS));
        }
        (units, bytemuck::cast_slice(&totals[..1])[0])
    }
}
