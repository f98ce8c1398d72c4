//! Kernels on rows of 16-bit integers, for a network's first layer. Sums wrap, so updates give the
//! same result in any order on any machine.

use bytemuck::Zeroable;

use crate::Simd;
use crate::simd::{load, store};

/// The columns that one pass keeps in registers. Row lengths are multiples of it.
pub const TILE: usize = 128;

/// The registers that a tile fills on the narrowest instruction set, which has eight lanes.
const MOST_REGISTERS: usize = TILE / 8;

/// `N` running sums, which is at most [`TILE`] and a multiple of 32. Only as many registers as they
/// need are touched, and the rest are optimised away.
#[derive(Clone, Copy)]
pub struct Tile<S: Simd, const N: usize = TILE> {
    simd: S,
    registers: [S::Shorts; MOST_REGISTERS],
}

impl<S: Simd, const N: usize> Tile<S, N> {
    const USED: usize = N * size_of::<i16>() / size_of::<S::Shorts>();

    /// Starts from `row`.
    #[inline(always)]
    pub fn load(simd: S, row: &[i16; N]) -> Self {
        let mut registers = [S::Shorts::zeroed(); MOST_REGISTERS];
        for (index, register) in registers[..Self::USED].iter_mut().enumerate() {
            *register = load(row, index);
        }
        Tile { simd, registers }
    }

    /// Adds `row`.
    #[inline(always)]
    pub fn add(&mut self, row: &[i16; N]) {
        for index in 0..Self::USED {
            self.registers[index] = self.simd.add(self.registers[index], load(row, index));
        }
    }

    /// Adds `factor` times `row`, which spares a branch when a row may be added or subtracted.
    #[inline(always)]
    pub fn add_times(&mut self, row: &[i16; N], factor: i16) {
        for index in 0..Self::USED {
            let product = self.simd.times(load(row, index), factor);
            self.registers[index] = self.simd.add(self.registers[index], product);
        }
    }

    /// Subtracts `row`.
    #[inline(always)]
    pub fn sub(&mut self, row: &[i16; N]) {
        for index in 0..Self::USED {
            self.registers[index] = self.simd.sub(self.registers[index], load(row, index));
        }
    }

    /// Adds the square of each of the `other` sums, as [`Simd::add_square`] finds it.
    #[inline(always)]
    pub fn add_squares(&mut self, other: &Self) {
        for index in 0..Self::USED {
            let sum = self.registers[index];
            self.registers[index] = self.simd.add_square(sum, other.registers[index]);
        }
    }

    /// Writes the sums to `row`.
    #[inline(always)]
    pub fn store(&self, row: &mut [i16; N]) {
        for index in 0..Self::USED {
            store(row, index, self.registers[index]);
        }
    }

    /// The dot product of `weights` with the sums after ReLU.
    #[inline(always)]
    pub fn relu_dot(&self, weights: &[i16; N]) -> i32 {
        let mut sum = S::Ints::zeroed();
        for index in 0..Self::USED {
            let weights = load(weights, index);
            sum = self.simd.relu_dot(self.registers[index], weights, sum);
        }
        self.simd.total(sum)
    }
}
