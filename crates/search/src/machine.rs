//! What the search asks of the processor and the operating system. All of the crate's `unsafe` is
//! here, and none of it changes a result.
#![allow(
    unsafe_code,
    reason = "these instructions and this system call have no safe form"
)]

/// An instruction set to compile the search for, with whatever of the game is inlined into it.
///
/// So the search's helpers are always inlined, except the large ones in debug builds, where each
/// would add its whole frame to every ply's share of the stack.
pub trait Instructions: Copy + Sync {
    /// Runs `body`, which must be inlined, with these instructions enabled.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    /// The greatest of `blocks`, whose size is a multiple of 8.
    fn maximum<const BLOCK: usize>(self, blocks: &[[i32; BLOCK]]) -> i32;
}

/// What every processor of the target has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Instructions for Portable {
    #[inline]
    fn maximum<const BLOCK: usize>(self, blocks: &[[i32; BLOCK]]) -> i32 {
        blocks
            .as_flattened()
            .iter()
            .fold(i32::MIN, |top, &value| top.max(value))
    }

    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// Proof that the processor has AVX2 and the bit-counting instructions, on which bitboards depend.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        use oihan_cpu::InstructionSet;
        (InstructionSet::chosen() >= InstructionSet::Avx2).then_some(Avx2(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx2 {
    #[inline(always)]
    fn maximum<const BLOCK: usize>(self, blocks: &[[i32; BLOCK]]) -> i32 {
        use std::arch::x86_64::*;

        // SAFETY: an `Avx2` proves that the instructions exist, and each load reads one whole array
        // of eight.
        unsafe {
            let mut tops = _mm256_set1_epi32(i32::MIN);
            for block in blocks {
                for eight in block.as_chunks::<8>().0 {
                    tops = _mm256_max_epi32(tops, _mm256_loadu_si256(eight.as_ptr().cast()));
                }
            }

            // Fold the eight lanes in half, three times.
            let four = _mm_max_epi32(
                _mm256_castsi256_si128(tops),
                _mm256_extracti128_si256::<1>(tops),
            );
            let two = _mm_max_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }

        // SAFETY: an `Avx2` comes only from `detect`, which has found each of these features.
        unsafe { enabled(body) }
    }
}

/// Runs `body`, which must be inlined, with the best instructions that this processor has.
#[inline(always)]
pub fn run_fastest<R>(body: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Avx2::detect() {
        return avx2.run(body);
    }
    body()
}

/// Starts loading `value` into the cache.
#[inline(always)]
#[allow(unused_variables, reason = "only x86 has a stable intrinsic")]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}

/// Asks for huge pages behind memory that is not yet touched. With small ones, nearly every look at
/// a table misses the address cache too.
#[allow(unused_variables, reason = "only Linux takes the advice")]
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;

        if length > 0 {
            // SAFETY: the range lies inside `memory`, and this advice leaves its contents alone. A
            // refusal is harmless.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}
