//! Real numbers of any size as alpha-beta's integer estimates.
//!
//! Without margins, the search only compares and negates estimates. So a number's leading bits can
//! stand for it, and no game has to say how large its evaluations are.

use oihan::search::alphabeta::Score;

/// Of a float's 52 bits of fraction, 20 are kept.
const DROPPED_BITS: u32 = 32;
/// The leading bits of 2^-40. Anything smaller counts as zero.
const SMALLEST: i64 = (1023 - 40) << 20;

/// A margin is this many estimates.
pub const MARGIN: i32 = 1000;

#[derive(Clone, Copy)]
pub enum Units {
    /// Six digits are kept, from 1e-12 to 1e16.
    LeadingBits,
    /// For a search that adds them. This number is a [`MARGIN`].
    Linear(f64),
}

impl Units {
    pub fn encode(self, number: f64) -> i32 {
        let size = match self {
            Units::LeadingBits => (number.abs().to_bits() >> DROPPED_BITS) as i64 - SMALLEST,
            Units::Linear(margin) => (number.abs() / margin * f64::from(MARGIN)).round() as i64,
        };
        let size = size.clamp(0, Score::MAX_ESTIMATE.into()) as i32;
        if number < 0.0 { -size } else { size }
    }

    pub fn decode(self, estimate: i32) -> f64 {
        match self {
            _ if estimate == 0 => 0.0,
            Units::LeadingBits => {
                let leading_bits = i64::from(estimate.abs()) + SMALLEST;
                f64::from_bits((leading_bits as u64) << DROPPED_BITS).copysign(estimate.into())
            }
            Units::Linear(margin) => f64::from(estimate) * margin / f64::from(MARGIN),
        }
    }

    /// Half the width of the first aspiration window.
    pub fn aspiration(self) -> i32 {
        /// The step between a number and its double, roughly: the widest window there is.
        const OCTAVE: i32 = 1_000_000;

        match self {
            Units::LeadingBits => OCTAVE,
            Units::Linear(_) => MARGIN / 4,
        }
    }
}
