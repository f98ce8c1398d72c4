//! Baso Xake in the arena: its openings, its engine's options, and what results files know it by.

mod openings;
mod referee;
mod version1;

pub use openings::Openings;
pub use referee::{BasoXake, entrant};
