//! AVX2 and AVX-512.
//!
//! Calling an intrinsic is `unsafe` unless the processor is known to have it. A token can only come
//! from `detect`, so every method that takes one is safe. No pointer is used here.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "the one safety argument is stated above"
)]

use std::arch::x86_64::*;

use bytemuck::cast;
use oihan_cpu::InstructionSet;

use super::{BLOCK, Simd, Term, Wide, store};
use crate::indices::BIT_POSITIONS;

/// Proof that the processor has [`InstructionSet::Avx2`].
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        (InstructionSet::fastest() >= InstructionSet::Avx2).then_some(Avx2(()))
    }

    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// Proof that the processor has the set inside, which is [`InstructionSet::Avx512`] or better.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(InstructionSet);

impl Avx512 {
    pub(super) fn detect(set: InstructionSet) -> Option<Avx512> {
        let usable = InstructionSet::Avx512..=InstructionSet::fastest();
        usable.contains(&set).then_some(Avx512(set))
    }

    pub(super) fn instruction_set(self) -> InstructionSet {
        self.0
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq,fma,bmi1,bmi2,lzcnt,popcnt")]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    /// The compiler turns each multiplication and addition of `add_two_rows` into one instruction,
    /// so the source and the results are those of plain AVX-512.
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq,fma,bmi1,bmi2,lzcnt,popcnt")]
    #[target_feature(enable = "avx512vnni")]
    fn enabled_with_vnni<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// Both levels keep four sets in 256 bits.
macro_rules! sets_in_256_bits {
    () => {
        type Sets = __m256i;

        #[inline(always)]
        fn sets(self, lanes: [u64; 4]) -> __m256i {
            let [a, b, c, d] = cast(lanes);
            unsafe { _mm256_setr_epi64x(a, b, c, d) }
        }

        #[inline(always)]
        fn lanes(self, sets: __m256i) -> [u64; 4] {
            cast(sets)
        }

        #[inline(always)]
        fn and(self, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_and_si256(a, b) }
        }

        #[inline(always)]
        fn or(self, a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_or_si256(a, b) }
        }

        #[inline(always)]
        fn shift(self, sets: __m256i, bits: i32) -> __m256i {
            unsafe {
                let count = _mm256_set1_epi64x(bits.abs().into());
                if bits < 0 {
                    _mm256_srlv_epi64(sets, count)
                } else {
                    _mm256_sllv_epi64(sets, count)
                }
            }
        }

        #[inline(always)]
        fn split_pairs(self, sets: __m256i) -> __m256i {
            unsafe {
                // `set & (set - 1)` drops the lowest bit, and `set & !(set - 1)` keeps only that.
                let below = _mm256_sub_epi64(sets, _mm256_set1_epi64x(1));
                let first_lanes = _mm256_setr_epi64x(-1, 0, -1, 0);
                _mm256_and_si256(sets, _mm256_xor_si256(below, first_lanes))
            }
        }

        #[inline(always)]
        fn swap_pairs(self, sets: __m256i) -> __m256i {
            unsafe { _mm256_shuffle_epi32::<0b0100_1110>(sets) }
        }
    };
}

impl Simd for Avx2 {
    type Floats = __m256;
    type Shorts = __m256i;
    type Ints = __m256i;
    const SUMS: usize = 8;

    sets_in_256_bits!();

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        unsafe { Self::enabled(body) }
    }

    #[inline(always)]
    fn mul_add(self, row: __m256, factor: f32, sum: __m256) -> __m256 {
        unsafe { _mm256_fmadd_ps(row, _mm256_set1_ps(factor), sum) }
    }

    #[inline(always)]
    fn positive(self, values: &[f32; 16]) -> u16 {
        let [low, high]: [__m256; 2] = cast(*values);
        unsafe {
            let low = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(low, _mm256_setzero_ps()));
            let high = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(high, _mm256_setzero_ps()));
            (low | high << 8) as u16
        }
    }

    #[inline(always)]
    fn nonzero_terms(
        self,
        factors: [i32; BLOCK],
        first_row: u16,
        terms: &mut [Term; BLOCK],
    ) -> usize {
        let registers: [__m256i; 4] = cast(factors);
        let mut count = 0;
        for (index, factors) in registers.into_iter().enumerate() {
            unsafe {
                let is_zero = _mm256_cmpeq_epi32(factors, _mm256_setzero_si256());
                let wanted = !_mm256_movemask_ps(_mm256_castsi256_ps(is_zero)) as u8;
                let lanes = _mm256_cvtepu16_epi32(cast(BIT_POSITIONS[usize::from(wanted)]));

                let first = _mm256_set1_epi32(i32::from(first_row) + 8 * index as i32);
                let rows = _mm256_add_epi32(first, lanes);
                let factors = _mm256_slli_epi32::<16>(_mm256_permutevar8x32_epi32(factors, lanes));
                store(&mut terms[count..], 0, _mm256_or_si256(rows, factors));
                count += wanted.count_ones() as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64 {
        let a: [__m256i; 2] = cast(*a);
        let b: [__m256i; 2] = cast(*b);
        unsafe {
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[0], b[0])) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[1], b[1])) as u32;
            !(u64::from(low) | u64::from(high) << 32)
        }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_add_epi16(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn times(self, a: __m256i, factor: i16) -> __m256i {
        unsafe { _mm256_mullo_epi16(a, _mm256_set1_epi16(factor)) }
    }

    #[inline(always)]
    fn add_square(self, sum: __m256i, a: __m256i) -> __m256i {
        unsafe {
            let doubled = _mm256_max_epi16(_mm256_adds_epi16(a, a), _mm256_setzero_si256());
            _mm256_adds_epi16(sum, _mm256_mulhi_epi16(doubled, doubled))
        }
    }

    #[inline(always)]
    fn relu_dot(self, a: __m256i, b: __m256i, sum: __m256i) -> __m256i {
        unsafe {
            let active = _mm256_max_epi16(a, _mm256_setzero_si256());
            _mm256_add_epi32(sum, _mm256_madd_epi16(active, b))
        }
    }

    #[inline(always)]
    fn add_pairs(self, sum: __m256i, weights: __m256i, factors: [i16; 2]) -> __m256i {
        unsafe {
            let factors = _mm256_set1_epi32(cast(factors));
            _mm256_add_epi32(sum, _mm256_madd_epi16(weights, factors))
        }
    }

    #[inline(always)]
    fn add_ints(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_add_epi32(a, b) }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: [__m256i; 2], bits: u32) -> __m256i {
        unsafe {
            let bits = _mm256_set1_epi32(bits as i32);
            let packed = _mm256_packs_epi32(_mm256_srav_epi32(a, bits), _mm256_srav_epi32(b, bits));

            // Packing takes 64 bits from each register in turn.
            let ordered = _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
            _mm256_max_epi16(ordered, _mm256_setzero_si256())
        }
    }

    #[inline(always)]
    fn total(self, lanes: __m256i) -> i32 {
        let [low, high]: [__m128i; 2] = cast(lanes);
        unsafe {
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_srli_si128::<8>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_si128::<4>(two)))
        }
    }

    #[inline(always)]
    fn add_two_rows(self, sums: Wide<Self>, rows: [__m256i; 2], factors: [i16; 2]) -> Wide<Self> {
        unsafe {
            let factors = _mm256_set1_epi32(cast(factors));
            let low = _mm256_unpacklo_epi16(rows[0], rows[1]);
            let high = _mm256_unpackhi_epi16(rows[0], rows[1]);
            Wide {
                low: _mm256_add_epi32(sums.low, _mm256_madd_epi16(low, factors)),
                high: _mm256_add_epi32(sums.high, _mm256_madd_epi16(high, factors)),
            }
        }
    }
}

impl Simd for Avx512 {
    type Floats = __m512;
    type Shorts = __m512i;
    type Ints = __m512i;
    const SUMS: usize = 16;

    sets_in_256_bits!();

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        unsafe { Self::enabled(body) }
    }

    #[inline(always)]
    fn run_fused<R>(self, body: impl FnOnce() -> R) -> R {
        if self.0 >= InstructionSet::Avx512Vnni {
            unsafe { Self::enabled_with_vnni(body) }
        } else {
            self.run(body)
        }
    }

    #[inline(always)]
    fn mul_add(self, row: __m512, factor: f32, sum: __m512) -> __m512 {
        unsafe { _mm512_fmadd_ps(row, _mm512_set1_ps(factor), sum) }
    }

    #[inline(always)]
    fn positive(self, values: &[f32; 16]) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(cast(*values), _mm512_setzero_ps()) }
    }

    #[inline(always)]
    fn nonzero_terms(
        self,
        factors: [i32; BLOCK],
        first_row: u16,
        terms: &mut [Term; BLOCK],
    ) -> usize {
        let registers: [__m512i; 2] = cast(factors);
        let rows: [i32; BLOCK] = std::array::from_fn(|lane| i32::from(first_row) + lane as i32);
        let rows: [__m512i; 2] = cast(rows);

        let mut count = 0;
        for index in 0..2 {
            unsafe {
                let factors = registers[index];
                let wanted = _mm512_test_epi32_mask(factors, factors);
                let all = _mm512_or_si512(rows[index], _mm512_slli_epi32::<16>(factors));

                // Merging, and not zeroing, avoids a false dependency on some processors.
                let listed = _mm512_mask_compress_epi32(all, wanted, all);
                store(&mut terms[count..], 0, listed);
                count += wanted.count_ones() as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64 {
        unsafe { _mm512_cmpneq_epi8_mask(cast(*a), cast(*b)) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn times(self, a: __m512i, factor: i16) -> __m512i {
        unsafe { _mm512_mullo_epi16(a, _mm512_set1_epi16(factor)) }
    }

    #[inline(always)]
    fn add_square(self, sum: __m512i, a: __m512i) -> __m512i {
        unsafe {
            let doubled = _mm512_max_epi16(_mm512_adds_epi16(a, a), _mm512_setzero_si512());
            _mm512_adds_epi16(sum, _mm512_mulhi_epi16(doubled, doubled))
        }
    }

    #[inline(always)]
    fn relu_dot(self, a: __m512i, b: __m512i, sum: __m512i) -> __m512i {
        unsafe {
            let active = _mm512_max_epi16(a, _mm512_setzero_si512());
            _mm512_add_epi32(sum, _mm512_madd_epi16(active, b))
        }
    }

    #[inline(always)]
    fn add_pairs(self, sum: __m512i, weights: __m512i, factors: [i16; 2]) -> __m512i {
        unsafe {
            let factors = _mm512_set1_epi32(cast(factors));
            _mm512_add_epi32(sum, _mm512_madd_epi16(weights, factors))
        }
    }

    #[inline(always)]
    fn add_ints(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_add_epi32(a, b) }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: [__m512i; 2], bits: u32) -> __m512i {
        unsafe {
            let bits = _mm512_set1_epi32(bits as i32);
            let packed = _mm512_packs_epi32(_mm512_srav_epi32(a, bits), _mm512_srav_epi32(b, bits));

            // Packing takes 64 bits from each register in turn.
            let ordered =
                _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
            _mm512_max_epi16(ordered, _mm512_setzero_si512())
        }
    }

    #[inline(always)]
    fn total(self, lanes: __m512i) -> i32 {
        unsafe { _mm512_reduce_add_epi32(lanes) }
    }

    #[inline(always)]
    fn add_two_rows(self, sums: Wide<Self>, rows: [__m512i; 2], factors: [i16; 2]) -> Wide<Self> {
        unsafe {
            let factors = _mm512_set1_epi32(cast(factors));
            let low = _mm512_unpacklo_epi16(rows[0], rows[1]);
            let high = _mm512_unpackhi_epi16(rows[0], rows[1]);
            Wide {
                low: _mm512_add_epi32(sums.low, _mm512_madd_epi16(low, factors)),
                high: _mm512_add_epi32(sums.high, _mm512_madd_epi16(high, factors)),
            }
        }
    }
}
