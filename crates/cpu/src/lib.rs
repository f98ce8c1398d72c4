//! Chooses the instruction set that oihan's search and networks run on.
//!
//! The choice is the fastest set that the processor has. The environment variable `OIHAN_SIMD` can
//! name a slower one: `portable`, `avx2` or `avx512`.
//!
//! ```
//! use oihan_cpu::InstructionSet;
//!
//! let chosen = InstructionSet::chosen();
//! assert!(chosen <= InstructionSet::fastest());
//! println!("running on {}", chosen.name());
//! ```
//!
//! This crate is an implementation detail of `oihan` and makes no promise of a stable interface.

use std::sync::LazyLock;

/// A group of processor features. Each includes all those before it, so they compare with `>=`.
///
/// Other crates' `unsafe` code relies on the features that are listed here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum InstructionSet {
    /// What every processor of the target has.
    Portable,
    /// `avx2`, `fma`, `bmi1`, `bmi2`, `lzcnt` and `popcnt`.
    Avx2,
    /// Also `avx512f`, `avx512bw`, `avx512dq` and `avx512vl`.
    Avx512,
    /// Also `avx512vnni`, which multiplies integers and adds them up in one instruction.
    Avx512Vnni,
}

impl InstructionSet {
    /// Every set, from the slowest to the fastest.
    pub const ALL: [InstructionSet; 4] = [
        InstructionSet::Portable,
        InstructionSet::Avx2,
        InstructionSet::Avx512,
        InstructionSet::Avx512Vnni,
    ];

    /// The set to use. It is never one that the processor lacks, and it is fixed at the first call.
    #[inline]
    pub fn chosen() -> InstructionSet {
        static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| {
            let wanted = std::env::var("OIHAN_SIMD").unwrap_or_default();
            InstructionSet::fastest().limited_to(&wanted)
        });
        *CHOSEN
    }

    /// The fastest set that the processor has, whatever `OIHAN_SIMD` says.
    #[cfg(target_arch = "x86_64")]
    pub fn fastest() -> InstructionSet {
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let has_vnni = is_x86_feature_detected!("avx512vnni");

        if !has_avx2 {
            InstructionSet::Portable
        } else if !has_avx512 {
            InstructionSet::Avx2
        } else if !has_vnni {
            InstructionSet::Avx512
        } else {
            InstructionSet::Avx512Vnni
        }
    }

    /// The fastest set that the processor has, whatever `OIHAN_SIMD` says.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn fastest() -> InstructionSet {
        InstructionSet::Portable
    }

    /// The name that `OIHAN_SIMD` knows the set by.
    pub fn name(self) -> &'static str {
        match self {
            InstructionSet::Portable => "portable",
            InstructionSet::Avx2 => "avx2",
            InstructionSet::Avx512 => "avx512",
            InstructionSet::Avx512Vnni => "avx512vnni",
        }
    }

    /// The set called `name` if there is one and it is slower than this, or else this.
    fn limited_to(self, name: &str) -> InstructionSet {
        let mut sets = InstructionSet::ALL.into_iter();
        match sets.find(|set| set.name() == name) {
            Some(named) => self.min(named),
            None => self,
        }
    }
}

/// The same bits, in a way that keeps the compiler from working on them in a vector. Where each step
/// waits for the last, moving in and out of vectors costs more than they save.
#[inline(always)]
#[allow(unsafe_code, reason = "an empty piece of assembly has no safe form")]
#[allow(unused_mut, reason = "only x86 needs the hint")]
pub fn scalar(mut bits: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: there is no instruction.
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) bits, options(pure, nomem, nostack, preserves_flags));
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::InstructionSet::{Avx2, Avx512, Avx512Vnni, Portable};

    #[test]
    fn a_name_can_only_lower_the_choice() {
        assert_eq!(Avx512Vnni.limited_to("avx512"), Avx512);
        assert_eq!(Avx2.limited_to("portable"), Portable);
        assert_eq!(Avx2.limited_to("avx512"), Avx2);
        assert_eq!(Avx2.limited_to(""), Avx2);
    }
}
