//! The doubling cube and the match score.

pub mod context;
pub mod decision;
mod janowski;
mod levels;
pub mod met;
mod met_xml;
mod terms;
