//! The protocols by which engines and referees from different makers talk to each other.
//!
//! Each has a server, which offers our engine to another referee, and a client, which brings
//! another program into the arena. A client is asked for by its description, such as `ugi:COMMAND`
//! or `gnubg:plies=2`, from the game's [`Roster`](crate::Roster).

#[cfg(feature = "backgammon")]
pub mod gnubg;
pub mod ugi;

mod lines;
mod process;
