//! A Baso Xake engine: a self-taught network, or a hand-made evaluation, under the generic alpha-beta search.
//!
//! ```
//! use oihan_baso::Board;
//! use oihan_baso_engine::Engine;
//! use oihan_search::Limits;
//!
//! let board: Board = "7p/8/8/7S/8/8/8/P7 w".parse()?;
//! let lines = Engine::default().analyse(&board, &Limits::new().depth(4), 1)?;
//! assert_eq!(lines[0].first_move().to_string(), "h5h8");
//! assert_eq!(lines[0].score.plies_to_win(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod error;
mod exchange;
mod game;
mod handmade;
mod level;
mod network;
mod proof;
mod step;
mod survey;
#[cfg(test)]
mod testing;
mod wdl;

pub use engine::{Engine, EngineOptions, Evaluation, Line};
pub use error::Error;
pub use level::Level;
pub use network::weights::Weights;
pub use proof::Proof;
pub use wdl::Wdl;

/// What the trainer and the benchmarks need. Not a stable interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::FUTILITY_MARGIN;
    pub use crate::game::{BasoXake, outcome, pass};
    pub use crate::handmade::{HandMade, evaluate as evaluate_by_hand};
    pub use crate::network::inputs::{INPUTS, Planes, bucket, mirrored_input, planes};
    pub use crate::network::{HIDDEN, NetworkEvaluator, UNITS_PER_LOGIT};
    pub use crate::step::Step;
    pub use crate::survey::Survey;
    pub use crate::wdl::WdlModel;
}
