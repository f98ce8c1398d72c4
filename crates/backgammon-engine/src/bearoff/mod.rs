//! Bear-offs: both sides have all their checkers home. The databases take milliseconds to compute,
//! so they are built on first use instead of being shipped.

mod graph;
mod home;
pub mod one_sided;
pub mod rolls;
pub mod solver;
pub mod two_sided;
