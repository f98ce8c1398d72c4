//! Instruction sets as zero-sized tokens. Holding one proves that the processor has it.

use std::sync::OnceLock;

use bytemuck::Pod;
use oihan_cpu::InstructionSet;

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

/// The vector operations that the kernels are written in.
pub trait Simd: Copy {
    /// A register of `f32`.
    type Floats: Pod;
    /// A register of `i16`.
    type Shorts: Pod;
    /// A register of `i32`.
    type Ints: Pod;
    /// Four sets of 64 bits.
    type Sets: Copy;
    /// How many registers a kernel may fill with running sums.
    const SUMS: usize;

    /// Runs `body`, which must be inlined, with this instruction set enabled.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;
    /// `sum + row * factor`.
    fn mul_add(self, row: Self::Floats, factor: f32, sum: Self::Floats) -> Self::Floats;
    /// Bit `i` is set when `values[i] > 0`.
    fn positive(self, values: &[f32; 16]) -> u16;
    /// Bit `i` is set when `a[i] != b[i]`.
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64;
    /// Wrapping `a + b`.
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Wrapping `a - b`.
    fn sub(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Wrapping `a * factor`.
    fn times(self, a: Self::Shorts, factor: i16) -> Self::Shorts;
    /// Adds the products `max(a, 0) * b` to the lanes of `sum`, wrapping.
    fn relu_dot(self, a: Self::Shorts, b: Self::Shorts, sum: Self::Ints) -> Self::Ints;
    /// Puts four sets in a register.
    fn sets(self, lanes: [u64; 4]) -> Self::Sets;
    /// Takes them out again.
    fn lanes(self, sets: Self::Sets) -> [u64; 4];
    /// `a & b`.
    fn and(self, a: Self::Sets, b: Self::Sets) -> Self::Sets;
    /// `a | b`.
    fn or(self, a: Self::Sets, b: Self::Sets) -> Self::Sets;
    /// `sets << bits`, or to the right if `bits` is negative.
    fn shift(self, sets: Self::Sets, bits: i32) -> Self::Sets;
    /// In each pair of lanes, the first keeps only its lowest bit and the second loses it.
    fn split_pairs(self, sets: Self::Sets) -> Self::Sets;
    /// Both lanes of each pair become their union.
    fn join_pairs(self, sets: Self::Sets) -> Self::Sets;
}

/// An instruction set that this processor has. Use it through [`dispatch!`](crate::dispatch).
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// Plain Rust on short arrays, which the compiler turns into NEON or SSE2.
    Portable(portable::Portable),
    /// AVX2 with FMA.
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    /// AVX-512.
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    /// Every level that this processor has, the portable one first and the fastest last.
    pub fn available() -> Vec<Level> {
        let portable = std::iter::once(Level::Portable(portable::Portable));
        #[cfg(target_arch = "x86_64")]
        let portable = portable
            .chain(x86::Avx2::detect().map(Level::Avx2))
            .chain(x86::Avx512::detect().map(Level::Avx512));
        portable.collect()
    }

    /// The fastest level, or the available one that the environment variable `OIHAN_SIMD` names.
    pub fn best() -> Level {
        static BEST: OnceLock<Level> = OnceLock::new();
        *BEST.get_or_init(|| {
            let mut levels = Level::available();
            levels.truncate(InstructionSet::chosen() as usize + 1);
            levels[levels.len() - 1]
        })
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self {
            Level::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
        }
    }
}

/// `dispatch!(level, |simd| body)` compiles `body` once for each instruction set and runs the one for `level`.
/// Only functions marked `#[inline(always)]` are sure to be compiled with it.
#[macro_export]
macro_rules! dispatch {
    ($level:expr, |$simd:pat_param| $body:expr) => {
        match $level {
            $crate::Level::Portable(token) => $crate::dispatch!(@run token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::Level::Avx2(token) => $crate::dispatch!(@run token, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::Level::Avx512(token) => $crate::dispatch!(@run token, $simd, $body),
        }
    };
    (@run $token:ident, $simd:pat_param, $body:expr) => {
        $crate::Simd::run($token, #[inline(always)] || {
            let $simd = $token;
            $body
        })
    };
}
