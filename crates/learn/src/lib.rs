//! Self-play learning for any game. It needs the rules and the game's [`Features`], and gives a
//! small [`Model`] that every search can use.
//!
//! ```
#![doc = include_str!("stones.md")]
//! use oihan_learn::{Options, learn};
//! use oihan_search::{Limits, alphabeta};
//!
//! let model = learn(&Stones, &30, &Options::default().games(3_000), |_| {})?;
//!
//! let mut searcher = alphabeta::Searcher::new(Stones, model.evaluator(Stones)?, Default::default())?;
//! let report = searcher.search(&23, &[], &Limits::new().depth(1), |_| {})?;
//! assert_eq!(report.best_move(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A run first *probes* the game with random play, to check its features and to see how long and
//! how wide it is. Then it repeats one round: the network plays itself, each position that it met
//! becomes a *lesson*, and the network is fitted to the newest lessons. Now and then it plays its
//! best earlier self, which it replaces unless it is weaker.

mod curve;
mod descent;
mod drivers;
mod duel;
mod evaluator;
mod learnable;
mod lesson;
mod model;
mod options;
mod own_engine;
mod probe;
mod run;
mod runner;
mod samples;
mod task;
mod trainer;
mod value;

pub use curve::Checkpoint;
pub use drivers::{Modelled, taking_models};
pub use evaluator::{Evaluator, UNITS_PER_LOGIT};
pub use learnable::{Learnable, learn};
pub use model::Model;
pub use oihan_search::Executor;
pub use oihan_search::{FeatureSet, Features};
pub use options::{Options, Progress};
pub use own_engine::OwnEngine;
pub use samples::{Sample, Sampling, self_play};

/// Why a model could not be learnt, stored or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is wrong, the game is, or a callback failed.
    #[error(transparent)]
    Search(#[from] oihan_search::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A file's contents are wrong.
    #[error("{0}")]
    InvalidData(String),
}

impl From<oihan_files::FileError> for Error {
    fn from(error: oihan_files::FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}
