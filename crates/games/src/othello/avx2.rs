//! Finding the moves along all four kinds of line at once.

use std::arch::x86_64::*;

use oihan_cpu::InstructionSet;

use super::bitboards::{INNER, Lines, STEPS};

/// As [`run_ends`](super::bitboards::run_ends), if the processor has the instructions.
#[inline(always)]
#[allow(unsafe_code, reason = "the instructions are chosen at run time")]
pub fn run_ends(own: u64, other: u64) -> Option<u64> {
    if InstructionSet::chosen() < InstructionSet::Avx2 {
        return None;
    }
    // SAFETY: the processor has the set that is chosen.
    Some(unsafe { in_lanes(own, other) })
}

#[inline]
#[target_feature(enable = "avx2")]
fn in_lanes(own: u64, other: u64) -> u64 {
    let lanes = |[a, b, c, d]: Lines| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
    let step_up = |discs, step, onto| _mm256_and_si256(_mm256_sllv_epi64(discs, step), onto);
    let step_down = |discs, step, onto| _mm256_and_si256(_mm256_srlv_epi64(discs, step), onto);

    let step = lanes(STEPS);
    let through = _mm256_and_si256(lanes([other; 4]), lanes(INNER));
    let mut up = step_up(lanes([own; 4]), step, through);
    let mut down = step_down(lanes([own; 4]), step, through);
    up = _mm256_or_si256(up, step_up(up, step, through));
    down = _mm256_or_si256(down, step_down(down, step, through));

    let stride = _mm256_add_epi64(step, step);
    let pairs = step_up(through, step, through);
    for _ in 0..2 {
        up = _mm256_or_si256(up, step_up(up, stride, pairs));
        down = _mm256_or_si256(
            down,
            step_down(down, stride, _mm256_srlv_epi64(pairs, step)),
        );
    }

    let ends = _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step));
    let halves = _mm_or_si128(
        _mm256_castsi256_si128(ends),
        _mm256_extracti128_si256::<1>(ends),
    );
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

#[cfg(test)]
mod tests {
    use super::super::bitboards;
    use super::*;

    #[test]
    fn it_agrees_with_the_portable_code() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let other = rng.u64(..) | rng.u64(..);
            let own = rng.u64(..) & !other;
            let expected = bitboards::run_ends(own, other);
            let has_avx2 = InstructionSet::chosen() >= InstructionSet::Avx2;
            assert_eq!(run_ends(own, other), has_avx2.then_some(expected));
        }
    }
}
