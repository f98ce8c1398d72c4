//! Baso Xake in the arena: its openings, its engine's options, and what results files know it by.

mod openings;
mod options;
mod referee;
mod version1;

pub use openings::Openings;
pub use options::{MatchOptions, Starts};
pub use referee::{BasoXake, entrant};

pub use crate::TimeControl;
pub use crate::protocols::ugi::serve_baso as serve_ugi;
