//! The protocols by which engines and referees from different makers talk to each other.
//!
//! A server offers our engine to another referee, and a client brings another program into the
//! arena. A client is asked for by its description, such as `ugi:COMMAND`, `uci:COMMAND`,
//! `gtp:COMMAND` or `gnubg:plies=2`, from the game's [`Roster`](crate::Roster).

#[cfg(feature = "backgammon")]
pub mod gnubg;
pub mod ugi;

pub(crate) mod client;
mod gtp;
mod lines;
mod process;
mod uci;
