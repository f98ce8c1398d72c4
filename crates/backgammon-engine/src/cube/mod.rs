//! The doubling cube and the match score.

pub mod decision;
mod janowski;
pub mod ladder;
pub mod met;
mod met_xml;
mod rungs;
mod terms;
