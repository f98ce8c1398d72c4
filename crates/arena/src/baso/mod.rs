//! Baso Xake in the arena: the referee, its openings and its players.

mod judge;
mod openings;
mod options;
mod players;
mod referee;
mod version1;

pub use openings::Openings;
pub use options::{MatchOptions, Starts};
pub use players::entrant;
pub use referee::{BasoXake, Turn};

pub use crate::TimeControl;
pub use crate::protocols::ugi::serve_baso as serve_ugi;
