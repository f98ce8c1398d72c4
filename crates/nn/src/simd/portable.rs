use std::array::from_fn;

use super::Simd;

/// Arrays of 128 bits: one NEON or SSE2 register each.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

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
        from_fn(|i| {
            if fused {
                row[i].mul_add(factor, sum[i])
            } else {
                row[i] * factor + sum[i]
            }
        })
    }

    #[inline(always)]
    fn positive(self, values: &[f32; 16]) -> u16 {
        (0..16).fold(0, |mask, i| mask | u16::from(values[i] > 0.0) << i)
    }

    #[inline(always)]
    fn differing(self, a: &[u8; 64], b: &[u8; 64]) -> u64 {
        const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let (a, b) = (a.as_chunks().0, b.as_chunks().0);
        (0..8).fold(0, |mask, i| {
            let changed = u64::from_le_bytes(a[i]) ^ u64::from_le_bytes(b[i]);
            let tops = (((changed & LOW) + LOW) | changed) & !LOW;
            mask | (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) << (8 * i)
        })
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
    fn relu_dot(self, a: [i16; 8], b: [i16; 8], sum: [i32; 4]) -> [i32; 4] {
        let products: [i32; 8] = from_fn(|i| i32::from(a[i].max(0)) * i32::from(b[i]));
        from_fn(|i| sum[i].wrapping_add(products[2 * i].wrapping_add(products[2 * i + 1])))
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
        from_fn(|lane| {
            if bits < 0 {
                sets[lane] >> -bits
            } else {
                sets[lane] << bits
            }
        })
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
    fn join_pairs(self, [a, b, c, d]: [u64; 4]) -> [u64; 4] {
        [a | b, a | b, c | d, c | d]
    }
}
