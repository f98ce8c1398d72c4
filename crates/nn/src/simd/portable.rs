//! Plain Rust on short arrays: the fallback, and the definition that the other sets must match.
//!
//! The compiler finds no good instructions for products that widen, so those come from `wide`.

use std::array::from_fn;

use bytemuck::cast;
use wide::{i16x8, i32x4, i32x8};

use super::{BLOCK, Simd, Term, Wide};

/// Arrays of 128 bits: one NEON or SSE2 register each.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

/// Packs the top bits of eight bytes into one byte. All their other bits must be clear.
#[inline(always)]
fn gather_top_bits(bytes: u64) -> u64 {
    // The product has a copy of each of those bits in its highest byte, and none of them collide.
    bytes.wrapping_mul(0x0002_0408_1020_4081) >> 56
}

impl Simd for Portable {
    type Floats = [f32; 4];
    type Shorts = [i16; 8];
    type Ints = [i32; 4];
    type Sets = [u64; 4];
    const SUMS: usize = if cfg!(target_arch = "aarch64") { 16 } else { 8 };

    #[inline]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn mul_add(self, row: [f32; 4], factor: f32, sum: [f32; 4]) -> [f32; 4] {
        // Without the instruction, a fused multiply-add is a slow library call.
        let fused = cfg!(any(target_arch = "aarch64", target_feature = "fma"));
        if fused {
            from_fn(|i| row[i].mul_add(factor, sum[i]))
        } else {
            from_fn(|i| row[i] * factor + sum[i])
        }
    }

    #[inline(always)]
    fn positive(self, values: &[f32; 16]) -> u16 {
        (0..16).fold(0, |mask, i| mask | u16::from(values[i] > 0.0) << i)
    }

    #[inline(always)]
    fn nonzero_terms(
        self,
        factors: [i32; BLOCK],
        first_row: u16,
        terms: &mut [Term; BLOCK],
    ) -> usize {
        let flags: [u8; BLOCK] = from_fn(|i| u8::from(factors[i] != 0) << 7);
        let mut mask = 0;
        for (index, word) in flags.as_chunks().0.iter().enumerate() {
            mask |= gather_top_bits(u64::from_le_bytes(*word)) << (8 * index);
        }

        let count = mask.count_ones() as usize;
        for term in &mut terms[..count] {
            let lane = mask.trailing_zeros() as u16;
            *term = Term {
                row: first_row + lane,
                factor: factors[usize::from(lane)] as i16,
            };
            mask &= mask - 1;
        }
        count
    }

    #[inline(always)]
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let a_words = a.as_chunks().0;
        let b_words = b.as_chunks().0;

        let mut mask = 0;
        for index in 0..8 {
            let changed = u64::from_le_bytes(a_words[index]) ^ u64::from_le_bytes(b_words[index]);
            // The addition carries into the top bit of each byte that has any lower bit set.
            let tops = (((changed & LOW_BITS) + LOW_BITS) | changed) & !LOW_BITS;
            mask |= gather_top_bits(tops) << (8 * index);
        }
        mask
    }

    #[inline(always)]
    fn add(self, a: [i16; 8], b: [i16; 8]) -> [i16; 8] {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(always)]
    fn sub(self, a: [i16; 8], b: [i16; 8]) -> [i16; 8] {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(always)]
    fn times(self, a: [i16; 8], factor: i16) -> [i16; 8] {
        from_fn(|i| a[i].wrapping_mul(factor))
    }

    #[inline(always)]
    fn add_square(self, sum: [i16; 8], a: [i16; 8]) -> [i16; 8] {
        let a = i16x8::new(a);
        let doubled = a.saturating_add(a).max(i16x8::ZERO);
        cast(i16x8::new(sum).saturating_add(doubled.mul_keep_high(doubled)))
    }

    #[inline(always)]
    fn relu_dot(self, a: [i16; 8], b: [i16; 8], sum: [i32; 4]) -> [i32; 4] {
        cast(i32x4::new(sum) + i16x8::new(a).max(i16x8::ZERO).dot(i16x8::new(b)))
    }

    #[inline(always)]
    fn add_pairs(self, sum: [i32; 4], weights: [i16; 8], factors: [i16; 2]) -> [i32; 4] {
        let factors = cast(i32x4::splat(cast(factors)));
        cast(i32x4::new(sum) + i16x8::new(weights).dot(factors))
    }

    #[inline(always)]
    fn add_ints(self, a: [i32; 4], b: [i32; 4]) -> [i32; 4] {
        cast(i32x4::new(a) + i32x4::new(b))
    }

    #[inline(always)]
    fn narrow(self, lanes: [[i32; 4]; 2], bits: u32) -> [i16; 8] {
        let lanes: i32x8 = cast(lanes);
        cast(i16x8::from_i32x8_saturate(lanes >> bits).max(i16x8::ZERO))
    }

    #[inline(always)]
    fn total(self, lanes: [i32; 4]) -> i32 {
        lanes.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn add_two_rows(self, sums: Wide<Self>, rows: [[i16; 8]; 2], factors: [i16; 2]) -> Wide<Self> {
        let first: [i32; 8] = from_fn(|i| i32::from(rows[0][i]) * i32::from(factors[0]));
        let second: [i32; 8] = from_fn(|i| i32::from(rows[1][i]) * i32::from(factors[1]));
        let both: [i32; 8] = from_fn(|i| first[i].wrapping_add(second[i]));
        Wide {
            low: from_fn(|i| sums.low[i].wrapping_add(both[i])),
            high: from_fn(|i| sums.high[i].wrapping_add(both[4 + i])),
        }
    }

    #[inline(always)]
    fn sets(self, lanes: [u64; 4]) -> [u64; 4] {
        lanes
    }

    #[inline(always)]
    fn lanes(self, sets: [u64; 4]) -> [u64; 4] {
        sets
    }

    #[inline(always)]
    fn and(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        from_fn(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    fn or(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
        from_fn(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn shift(self, sets: [u64; 4], bits: i32) -> [u64; 4] {
        if bits < 0 {
            from_fn(|lane| sets[lane] >> -bits)
        } else {
            from_fn(|lane| sets[lane] << bits)
        }
    }

    #[inline(always)]
    fn split_pairs(self, [a, b, c, d]: [u64; 4]) -> [u64; 4] {
        [
            a & a.wrapping_neg(),
            b & b.wrapping_sub(1),
            c & c.wrapping_neg(),
            d & d.wrapping_sub(1),
        ]
    }

    #[inline(always)]
    fn swap_pairs(self, [a, b, c, d]: [u64; 4]) -> [u64; 4] {
        [b, a, d, c]
    }
}
