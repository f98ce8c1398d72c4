//! A Python game in the arena, and over UGI.

pub mod notation;
pub mod referee;
pub mod server;

mod players;

pub use super::failure;
