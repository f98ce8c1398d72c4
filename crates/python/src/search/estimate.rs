//! Real numbers of any size as alpha-beta's integer estimates.
//!
//! The search only compares and negates estimates. So a number's leading bits can stand for it, and
//! no game has to say how large its evaluations are. Six digits are kept, from 1e-12 to 1e16.

use oihan::search::alphabeta::Score;

/// Of a float's 52 bits of fraction, 20 are kept.
const DROPPED_BITS: u32 = 32;
/// The leading bits of 2^-40. Anything smaller counts as zero.
const SMALLEST: i64 = (1023 - 40) << 20;

/// The step between a number and its double, roughly: the widest aspiration window there is.
pub const OCTAVE: i32 = 1_000_000;

pub fn encode(number: f64) -> i32 {
    let leading_bits = (number.abs().to_bits() >> DROPPED_BITS) as i64;
    let size = (leading_bits - SMALLEST).clamp(0, Score::MAX_ESTIMATE.into()) as i32;
    if number < 0.0 { -size } else { size }
}

pub fn decode(estimate: i32) -> f64 {
    if estimate == 0 {
        return 0.0;
    }
    let leading_bits = i64::from(estimate.abs()) + SMALLEST;
    f64::from_bits((leading_bits as u64) << DROPPED_BITS).copysign(estimate.into())
}
