//! Baso Xake in the arena: its openings, its engine's options, and what results files know it by.

mod openings;
mod referee;
pub mod study;
mod version1;

pub use openings::Openings;
pub use referee::{BasoXake, entrant};
