//! Self-play, from which both the usual game's network and a variant's learn. It is an
//! implementation detail, and makes no promise of a stable interface.

mod calibration;
mod selfplay;

pub use calibration::{Forecast, Tally};
pub use selfplay::{Record, SelfPlay};

pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
