//! What `oihan.search` is built on: a game written in Python, as a game of the search crate.
//!
//! Calls into Python take nearly all the time. So the search stays on the caller's thread and keeps
//! the GIL, and `rules` remembers each answer.

pub mod alphabeta;
pub mod any;
pub mod check;
pub mod expectiminimax;
pub mod failure;
pub mod mcts;
pub mod retrograde;
pub mod searcher;
pub mod solve;
pub mod tree;

mod board;
mod estimate;
mod features;
pub mod game;
mod hints;
pub mod methods;
mod node;
mod notation;
mod numbering;
pub mod report;
pub mod rules;
mod scale;
mod store;
