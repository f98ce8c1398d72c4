//! The network in 16-bit integers. Sums wrap, so it gives the same logits on every machine,
//! whatever the order of its updates.
//!
//! Every number is a real number times a power of two, and "bits" below means that power.

use bytemuck::Zeroable;

use super::{HIDDEN, MAX_UNITS, Views, WIDTHS, zeroed};
use crate::archive::{Archive, FileError, fault};
use crate::integer::rounded;
use crate::simd::{load, store};
use crate::{Aligned, Level, Mlp, Simd, dispatch};

/// The bits of a trained first layer's weights and sums.
pub(super) const FIRST_BITS: u32 = 9;
/// The bits of the products of its halves, and of the later layers' weights.
pub(super) const PRODUCT_BITS: u32 = 12;
const WEIGHT_BITS: u32 = 12;
/// The bits of the small layers' units.
const UNIT_BITS: u32 = 10;

/// The bits of each layer's weights, and of its sums.
const BITS: [(u32, u32); 4] = [
    (FIRST_BITS, FIRST_BITS),
    (WEIGHT_BITS, WEIGHT_BITS + PRODUCT_BITS),
    (WEIGHT_BITS, WEIGHT_BITS + UNIT_BITS),
    (WEIGHT_BITS, WEIGHT_BITS + UNIT_BITS),
];

/// A small layer takes in this many values at a time.
const BLOCK: usize = 16;

/// An input that has been switched.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Its number.
    pub input: u16,
    /// 1 for on, and -1 for off.
    pub sign: i16,
}

/// A small layer. The weights of two inputs alternate, since one instruction takes both.
#[derive(Clone, PartialEq, Debug)]
struct SmallLayer {
    pairs: Aligned<[[i16; 2]; HIDDEN]>,
    biases: [i32; HIDDEN],
}

/// A trained network, ready to play.
#[derive(Clone, PartialEq, Debug)]
pub struct Network {
    width: usize,
    views: Views,
    /// From [`FIRST_BITS`] to [`PRODUCT_BITS`].
    first_bits: u32,
    /// A row for each input, and then the biases. It has the weights of each view in turn.
    first: Aligned<i16>,
    small: [SmallLayer; 2],
    last: [i16; HIDDEN],
    last_bias: i32,
}

impl Network {
    /// Rounds a network, and keeps only its first `inputs`.
    pub fn quantise(network: &Mlp, views: Views, inputs: usize) -> Network {
        Network::quantise_finely(network, views, inputs, FIRST_BITS)
    }

    /// The same with up to 12 bits in the first layer, whose sums then have less room.
    pub(super) fn quantise_finely(
        network: &Mlp,
        views: Views,
        inputs: usize,
        first_bits: u32,
    ) -> Network {
        let weight = |index: usize, input: usize, output: usize| {
            rounded(network.layers[index].row(input)[output] * one(BITS[index].0))
        };
        let bias = |index: usize, output: usize| {
            (network.layers[index].biases()[output] * one(BITS[index].1)) as i32
        };
        let small = |index: usize| {
            let mut pairs = Aligned::<[_; HIDDEN]>::zeroed(network.layers[index].inputs() / 2);
            for (input, pair) in (0..).step_by(2).zip(pairs.iter_mut()) {
                let both = |output| [input, input + 1].map(|it| weight(index, it, output));
                *pair = std::array::from_fn(both);
            }
            let biases = std::array::from_fn(|output| bias(index, output));
            SmallLayer { pairs, biases }
        };

        let layer = &network.layers[0];
        let kept = [&layer.matrix[..inputs * layer.width], layer.biases()];
        let plain = kept.concat().into_iter();
        let plain = Vec::from_iter(plain.map(|weight| rounded(weight * one(first_bits))));

        Network {
            width: layer.width,
            first_bits,
            first: in_all_views(&plain, layer.width, &views),
            views,
            small: [small(1), small(2)],
            last: std::array::from_fn(|input| weight(3, input, 0)),
            last_bias: bias(3, 0),
        }
    }

    /// The same network in floats, from which training can carry on.
    pub fn to_floats(&self) -> Mlp {
        let mut network = zeroed(self.inputs(), self.width);
        let mut set = |index: usize, input: usize, output: usize, value: i32| {
            let layer = &mut network.layers[index];
            let (weight_bits, sum_bits) = match index {
                0 => (self.first_bits, self.first_bits),
                _ => BITS[index],
            };
            let is_bias = input == layer.inputs();
            let bits = if is_bias { sum_bits } else { weight_bits };
            layer.matrix[input * layer.width + output] = value as f32 / one(bits);
        };

        for (place, &weight) in self.plain_rows().iter().enumerate() {
            set(0, place / self.width, place % self.width, weight.into());
        }
        for (index, small) in (1..).zip(&self.small) {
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
            set(3, input, 0, weight);
        }
        network
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.first.len() / self.columns() - 1
    }

    /// The units of the first layer, in one view.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The ways in which it looks at a position.
    pub fn views(&self) -> &Views {
        &self.views
    }

    #[inline(always)]
    fn columns(&self) -> usize {
        self.width * self.views.count()
    }

    fn plain_rows(&self) -> Vec<i16> {
        let rows = self.first.chunks_exact(self.columns());
        rows.flat_map(|row| &row[..self.width]).copied().collect()
    }

    /// The first layer's sums with no input on.
    #[inline]
    pub fn biases(&self) -> &[i16] {
        &self.first[self.first.len() - self.columns()..]
    }

    /// Applies the `changes` to the first layer's `sums`, and returns the logit.
    pub fn run(&self, level: Level, sums: &mut [i16], changes: &[Change]) -> f32 {
        dispatch!(level, |simd| simd.run_fused(
            #[inline(always)]
            || {
                self.update(simd, sums, changes);
                self.logit(simd, sums)
            }
        ))
    }

    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, sums: &mut [i16], changes: &[Change]) {
        let lanes = size_of::<S::Shorts>() / size_of::<i16>();

        // Each pass over the changes takes as many columns as the registers can hold.
        let mut done = 0;
        while done < sums.len() {
            let sums = &mut sums[done..];
            done += match (sums.len() / lanes).min(S::SUMS) {
                16.. => self.update_by::<S, 16>(simd, sums, done, changes),
                8.. => self.update_by::<S, 8>(simd, sums, done, changes),
                4.. => self.update_by::<S, 4>(simd, sums, done, changes),
                2.. => self.update_by::<S, 2>(simd, sums, done, changes),
                _ => self.update_by::<S, 1>(simd, sums, done, changes),
            };
        }
    }

    /// Handles `N` registers of `sums`, which start at `column`, and returns how many that was.
    #[inline(always)]
    fn update_by<S: Simd, const N: usize>(
        &self,
        simd: S,
        sums: &mut [i16],
        column: usize,
        changes: &[Change],
    ) -> usize {
        let count = size_of::<[S::Shorts; N]>() / size_of::<i16>();
        let weights = &self.first[column..];
        let mut registers: [S::Shorts; N] = load(sums, 0);

        for change in changes {
            let row = &weights[usize::from(change.input) * self.columns()..][..count];
            for (index, register) in registers.iter_mut().enumerate() {
                *register = simd.add(*register, simd.times(load(row, index), change.sign));
            }
        }
        store(sums, 0, registers);
        count
    }

    #[inline(always)]
    fn logit<S: Simd>(&self, simd: S, sums: &[i16]) -> f32 {
        let [second, third] = &self.small;
        let blocks = sums.as_chunks::<BLOCK>().0;
        let half = self.width / 2 / BLOCK;

        let mut running = RunningSums::new(simd, second);
        for (index, pairs) in second.pairs.as_chunks().0.iter().enumerate() {
            let mut totals = [0; BLOCK];
            let mut left = index;
            while left + half < blocks.len() {
                totals = add_products(totals, blocks[left], blocks[left + half], self.first_bits);
                left += 2 * half;
            }
            running.add(&totals, pairs);
        }
        let sums = running.totals();
        let shortcut = sums[0] as f32 / one(BITS[1].1);

        let mut running = RunningSums::new(simd, third);
        let inputs = units(sums, BITS[1].1);
        for (inputs, pairs) in inputs.as_chunks().0.iter().zip(third.pairs.as_chunks().0) {
            running.add(inputs, pairs);
        }
        let units = units(running.totals(), BITS[2].1);

        let terms = (0..HIDDEN).map(|unit| i32::from(units[unit]) * i32::from(self.last[unit]));
        shortcut + terms.fold(self.last_bias, i32::wrapping_add) as f32 / one(BITS[3].1)
    }

    /// Stores the network under `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        archive.put(&format!("{name}.width"), &[self.width as u32]);
        archive.put(&format!("{name}.bits"), &[self.first_bits]);
        archive.put(&format!("{name}.0"), &self.plain_rows());
        self.views.write(archive, name);
        for (index, small) in (1..).zip(&self.small) {
            archive.put(&format!("{name}.{index}"), &small.pairs);
            archive.put(&format!("{name}.{index}.biases"), &small.biases);
        }
        archive.put(&format!("{name}.3"), &self.last);
        archive.put(&format!("{name}.3.biases"), &[self.last_bias]);
    }

    /// Reads the network `name`, which must have this many `inputs`.
    pub fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Network, FileError> {
        let width = archive.get_one::<u32>(&format!("{name}.width"))? as usize;
        if !WIDTHS.contains(&width) {
            return fault(format!("the {name} network has a width of {width}"));
        }

        let first_bits = archive.get_one(&format!("{name}.bits"))?;
        if !(FIRST_BITS..=PRODUCT_BITS).contains(&first_bits) {
            return fault(format!("the {name} network has {first_bits} bits"));
        }

        let views = Views::read(archive, name, inputs)?;
        if width * views.count() > MAX_UNITS {
            return fault(format!("the {name} network is too large"));
        }

        let mut plain = vec![0; (inputs + 1) * width];
        archive.get_into(&format!("{name}.0"), &mut plain)?;
        let small = |index: usize, inputs: usize| {
            let mut pairs = Aligned::zeroed(inputs / 2);
            archive.get_into(&format!("{name}.{index}"), &mut pairs)?;
            let biases = archive.get_one(&format!("{name}.{index}.biases"))?;
            Ok::<_, FileError>(SmallLayer { pairs, biases })
        };

        Ok(Network {
            width,
            first_bits,
            first: in_all_views(&plain, width, &views),
            views,
            small: [small(1, width / 2)?, small(2, HIDDEN)?],
            last: archive.get_one(&format!("{name}.3"))?,
            last_bias: archive.get_one(&format!("{name}.3.biases"))?,
        })
    }
}

/// The first layer's `plain` rows, each followed by those that take its place in the other views.
fn in_all_views(plain: &[i16], width: usize, views: &Views) -> Aligned<i16> {
    let mut first = Aligned::zeroed(plain.len() * views.count());
    for (index, row) in first.chunks_exact_mut(width).enumerate() {
        let input = views.image(index % views.count(), index / views.count());
        row.copy_from_slice(&plain[input * width..][..width]);
    }
    first
}

/// The integer that stands for 1.
#[inline(always)]
fn one(bits: u32) -> f32 {
    (1u32 << bits) as f32
}

#[inline(always)]
fn add_products(
    mut totals: [i16; BLOCK],
    lefts: [i16; BLOCK],
    rights: [i16; BLOCK],
    bits: u32,
) -> [i16; BLOCK] {
    // With this, the high half of a product has the bits wanted, which is one instruction.
    let lift = (PRODUCT_BITS + i16::BITS) / 2 - bits;

    let clipped = |sum: i16| i32::from(sum.max(0).min(1 << bits) << lift);
    for unit in 0..BLOCK {
        let product = (clipped(lefts[unit]) * clipped(rights[unit])) >> i16::BITS;
        totals[unit] = totals[unit].saturating_add(product as i16);
    }
    totals
}

#[inline(always)]
fn units(sums: [i32; HIDDEN], bits: u32) -> [i16; HIDDEN] {
    let mut units = [0; HIDDEN];
    for unit in 0..HIDDEN {
        units[unit] = (sums[unit] >> (bits - UNIT_BITS)).clamp(0, i16::MAX.into()) as i16;
    }
    units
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

    #[inline(always)]
    fn totals(self) -> [i32; HIDDEN] {
        let mut totals = [0_i32; HIDDEN];
        for sums in bytemuck::cast_slice::<_, [i32; HIDDEN]>(&self.registers) {
            for unit in 0..HIDDEN {
                totals[unit] = totals[unit].wrapping_add(sums[unit]);
            }
        }
        totals
    }
}
