//! The doubling cube and the match score.

pub mod decision;
pub mod ladder;
pub mod met;
