//! GNU Backgammon's external-player protocol: lines of text over TCP.
//!
//! The referee sends a position as a FIBS board line, and the player answers with a play or a cube
//! action. GNU Backgammon can take either part, and so can we.

mod client;
mod connection;
mod fibs;
mod process;
mod request;
mod server;

pub(crate) use client::{listening_entrant, started_entrant};
pub use process::find_gnubg;
pub use server::{Server, ServerOptions};
