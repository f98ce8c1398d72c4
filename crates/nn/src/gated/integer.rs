//! The network in 16-bit integers. Sums wrap, so it gives the same logits on every machine,
//! whatever the order of its updates.
//!
//! Every number is a real number times a power of two, and "bits" below means that power.

use super::{MAX_UNITS, Views, WIDTHS};
use crate::archive::{Archive, FileError, fault};
use crate::head::{BLOCK, Head, INPUT_BITS};
use crate::integer::{power_of_two, rounded};
use crate::simd::{load, store};
use crate::{Aligned, Layer, Level, Mlp, Simd, dispatch};

/// The bits of a trained first layer's weights and sums.
pub(super) const FIRST_BITS: u32 = 9;
/// The bits of the products of its halves.
pub(super) const PRODUCT_BITS: u32 = INPUT_BITS;

/// An input that has been switched.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Its number.
    pub input: u16,
    /// 1 for on, and -1 for off.
    pub sign: i16,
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
    head: Head,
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
        let layer = &network.layers[0];
        let kept = [&layer.matrix[..inputs * layer.width], layer.biases()];
        let plain = kept.concat().into_iter();
        let plain = Vec::from_iter(plain.map(|weight| rounded(weight * power_of_two(first_bits))));

        Network {
            width: layer.width,
            first_bits,
            first: in_all_views(&plain, layer.width, &views),
            views,
            head: Head::quantise(&network.layers[1..]),
        }
    }

    /// The same network in floats, from which training can carry on.
    pub fn to_floats(&self) -> Mlp {
        let mut first = Layer::zeroed(self.inputs(), self.width);
        for (float, weight) in first.matrix.iter_mut().zip(self.plain_rows()) {
            *float = f32::from(weight) / power_of_two(self.first_bits);
        }
        Mlp::of(first, self.head.to_floats())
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
        let blocks = sums.as_chunks::<BLOCK>().0;
        let half = self.width / 2 / BLOCK;

        self.head.logit(
            simd,
            #[inline(always)]
            |mut left| {
                let mut totals = [0; BLOCK];
                while left + half < blocks.len() {
                    totals =
                        add_products(totals, blocks[left], blocks[left + half], self.first_bits);
                    left += 2 * half;
                }
                totals
            },
        )
    }

    /// Stores the network under `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        archive.put(&format!("{name}.width"), &[self.width as u32]);
        archive.put(&format!("{name}.bits"), &[self.first_bits]);
        archive.put(&format!("{name}.0"), &self.plain_rows());
        self.views.write(archive, name);
        self.head.write(archive, name);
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

        Ok(Network {
            width,
            first_bits,
            first: in_all_views(&plain, width, &views),
            views,
            head: Head::read(archive, name, width / 2)?,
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
