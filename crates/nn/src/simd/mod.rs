//! Instruction sets as tokens. Holding one proves that the processor has it.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use oihan_cpu::InstructionSet;

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

/// The integer kernels work on this many values at a time, which fill whole registers on every
/// instruction set.
pub const BLOCK: usize = 32;

/// A row of weights to be added, times a factor.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Term {
    pub(crate) row: u16,
    pub(crate) factor: i16,
}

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

    /// Like [`Simd::run`], and lets the compiler use VNNI where the processor has it. That compiles
    /// `body` once more, so it is only for loops of [`Simd::add_two_rows`] and [`Simd::add_pairs`].
    #[inline(always)]
    fn run_fused<R>(self, body: impl FnOnce() -> R) -> R {
        self.run(body)
    }

    /// `sum + row * factor`.
    fn mul_add(self, row: Self::Floats, factor: f32, sum: Self::Floats) -> Self::Floats;

    /// Bit `i` is set when `values[i] > 0`.
    fn positive(self, values: &[f32; 16]) -> u16;

    /// Lists the `factors` that are not zero with their rows, counted from `first_row`, and returns
    /// how many there are. The rest of `terms` is left with any values.
    fn nonzero_terms(
        self,
        factors: [i32; BLOCK],
        first_row: u16,
        terms: &mut [Term; BLOCK],
    ) -> usize;

    /// Bit `i` is set when `a[i] != b[i]`.
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64;

    /// Wrapping `a + b`.
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;

    /// Wrapping `a - b`.
    fn sub(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;

    /// Wrapping `a * factor`.
    fn times(self, a: Self::Shorts, factor: i16) -> Self::Shorts;

    /// Adds the high half of the square of `2 * max(a, 0)` to `sum`. Both steps saturate.
    fn add_square(self, sum: Self::Shorts, a: Self::Shorts) -> Self::Shorts;

    /// Adds the products `max(a, 0) * b` to the lanes of `sum`, wrapping.
    fn relu_dot(self, a: Self::Shorts, b: Self::Shorts, sum: Self::Ints) -> Self::Ints;

    /// Adds to each lane of `sum` its pair of `weights` times the two `factors`, wrapping.
    fn add_pairs(self, sum: Self::Ints, weights: Self::Shorts, factors: [i16; 2]) -> Self::Ints;

    /// Wrapping `a + b`.
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;

    /// The lanes of both registers in order, shifted right by `bits` and held between 0 and
    /// `i16::MAX`.
    fn narrow(self, lanes: [Self::Ints; 2], bits: u32) -> Self::Shorts;

    /// The wrapping sum of the lanes.
    fn total(self, lanes: Self::Ints) -> i32;

    /// Wrapping `sums + rows[0] * factors[0] + rows[1] * factors[1]`.
    fn add_two_rows(
        self,
        sums: Wide<Self>,
        rows: [Self::Shorts; 2],
        factors: [i16; 2],
    ) -> Wide<Self>;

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

    /// The lanes of each pair change places.
    fn swap_pairs(self, sets: Self::Sets) -> Self::Sets;

    /// Both lanes of each pair become their union.
    #[inline(always)]
    fn join_pairs(self, sets: Self::Sets) -> Self::Sets {
        self.or(sets, self.swap_pairs(sets))
    }
}

/// An `i32` for each lane of a register of `i16`, in the order that x86 widens them for free.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd> {
    /// The first four of every eight lanes.
    pub low: S::Ints,
    /// The last four of every eight lanes.
    pub high: S::Ints,
}

/// Reads register number `index` of `values`.
#[inline(always)]
pub(crate) fn load<Register: Pod, T: Pod>(values: &[T], index: usize) -> Register {
    let lanes = size_of::<Register>() / size_of::<T>();
    pod_read_unaligned(cast_slice(&values[index * lanes..][..lanes]))
}

/// Writes register number `index` of `values`.
#[inline(always)]
pub(crate) fn store<Register: Pod, T: Pod>(values: &mut [T], index: usize, register: Register) {
    let lanes = size_of::<Register>() / size_of::<T>();
    cast_slice_mut(&mut values[index * lanes..][..lanes]).copy_from_slice(bytes_of(&register));
}

/// An instruction set that this processor has. Use it through [`dispatch!`](crate::dispatch).
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// Plain Rust on short arrays, which the compiler turns into NEON or SSE2.
    Portable(portable::Portable),
    /// AVX2 with FMA.
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    /// AVX-512, with or without VNNI.
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    /// Every level that this processor has, the portable one first and the fastest last.
    pub fn available() -> Vec<Level> {
        InstructionSet::ALL
            .into_iter()
            .filter_map(Level::new)
            .collect()
    }

    /// The fastest level, or a slower one that the environment variable `OIHAN_SIMD` names.
    pub fn best() -> Level {
        static BEST: LazyLock<Level> = LazyLock::new(|| {
            Level::new(InstructionSet::chosen()).expect("the processor has the chosen set")
        });
        *BEST
    }

    /// The name that `OIHAN_SIMD` knows the level by.
    pub fn name(self) -> &'static str {
        let set = match self {
            Level::Portable(_) => InstructionSet::Portable,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => InstructionSet::Avx2,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(token) => token.instruction_set(),
        };
        set.name()
    }

    /// The level for `set`, if the processor has it.
    fn new(set: InstructionSet) -> Option<Level> {
        match set {
            InstructionSet::Portable => Some(Level::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => x86::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Vnni => {
                x86::Avx512::detect(set).map(Level::Avx512)
            }
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }
}

/// `dispatch!(level, |simd| body)` compiles `body` once for each instruction set and runs the one
/// for `level`. Only functions marked `#[inline(always)]` are sure to be compiled with it.
///
/// ```
/// use oihan_nn::{Level, Simd, dispatch};
///
/// let mut values = [0.0; 16];
/// values[3] = 0.5;
/// assert_eq!(dispatch!(Level::best(), |simd| simd.positive(&values)), 1 << 3);
/// ```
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
