//! Kernels on rows of 16-bit integers. Sums wrap, so updates give the same result in any order on any machine.

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::Simd;

/// The columns that one pass keeps in registers. Row lengths are multiples of it.
pub const TILE: usize = 128;

/// `TILE` running sums. Only as many registers as they need are touched, and the rest are optimised away.
#[derive(Clone, Copy)]
pub struct Tile<S: Simd> {
    simd: S,
    registers: [S::Shorts; TILE / 8],
}

impl<S: Simd> Tile<S> {
    const LANES: usize = size_of::<S::Shorts>() / 2;
    const USED: usize = TILE / Self::LANES;

    #[inline(always)]
    fn part(row: &[i16; TILE], index: usize) -> S::Shorts {
        pod_read_unaligned(cast_slice(&row[index * Self::LANES..][..Self::LANES]))
    }

    /// Starts from `row`.
    #[inline(always)]
    pub fn load(simd: S, row: &[i16; TILE]) -> Self {
        let mut registers = [S::Shorts::zeroed(); TILE / 8];
        for (index, register) in registers[..Self::USED].iter_mut().enumerate() {
            *register = Self::part(row, index);
        }
        Tile { simd, registers }
    }

    /// Adds `row`.
    #[inline(always)]
    pub fn add(&mut self, row: &[i16; TILE]) {
        for index in 0..Self::USED {
            self.registers[index] = self.simd.add(self.registers[index], Self::part(row, index));
        }
    }

    /// Adds `factor` times `row`, which spares a branch when a row may be added or subtracted.
    #[inline(always)]
    pub fn add_times(&mut self, row: &[i16; TILE], factor: i16) {
        for index in 0..Self::USED {
            self.registers[index] = self.simd.add(
                self.registers[index],
                self.simd.times(Self::part(row, index), factor),
            );
        }
    }

    /// Subtracts `row`.
    #[inline(always)]
    pub fn sub(&mut self, row: &[i16; TILE]) {
        for index in 0..Self::USED {
            self.registers[index] = self.simd.sub(self.registers[index], Self::part(row, index));
        }
    }

    /// Writes the sums to `row`.
    #[inline(always)]
    pub fn store(&self, row: &mut [i16; TILE]) {
        for index in 0..Self::USED {
            cast_slice_mut(&mut row[index * Self::LANES..][..Self::LANES])
                .copy_from_slice(bytes_of(&self.registers[index]));
        }
    }

    /// The dot product of `weights` with the sums after ReLU.
    #[inline(always)]
    pub fn relu_dot(&self, weights: &[i16; TILE]) -> i32 {
        let mut sum = S::Ints::zeroed();
        for index in 0..Self::USED {
            sum = self
                .simd
                .relu_dot(self.registers[index], Self::part(weights, index), sum);
        }
        let mut total = 0i32;
        for lane in bytes_of(&sum).as_chunks().0 {
            total = total.wrapping_add(i32::from_ne_bytes(*lane));
        }
        total
    }
}
