//! What `oihan.arena` is built on.

pub mod games;
pub mod players;
pub mod results;
pub mod server;
pub mod tournament;
