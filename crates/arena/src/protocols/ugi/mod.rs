//! The Universal Game Interface: lines on standard input and output, modelled on chess's UCI.

#[cfg(feature = "baso")]
mod baso;
mod client;
mod engine;
mod go;
mod options;
mod search;
mod server;
mod worker;

#[cfg(feature = "baso")]
pub(crate) use baso::VARIANT_OPTION;
#[cfg(feature = "baso")]
pub use baso::serve_baso;
pub(crate) use client::entrant;
pub use search::serve;

use oihan_search::Clock;

use crate::Fault;
use crate::turns::InProgress;
use options::SetOption;

/// A game in progress that can be put into the protocol's words and read back.
pub(crate) trait Spoken: InProgress + Clone {
    /// What follows `position`: `startpos` or `fen …`, and then `moves …`.
    fn transcript(&self) -> String;

    /// The game, under the same rules as this one, that a transcript tells of.
    fn read_transcript(&self, text: &str) -> Result<Self, Fault>;

    /// Where games start once an option is set, if it is one that changes the rules.
    fn start_after(_option: &SetOption) -> Result<Option<Self>, Fault> {
        Ok(None)
    }

    fn parse_move(&self, text: &str) -> Result<Self::Move, Fault>;

    fn clocks(&self) -> Option<[Clock; 2]>;
}
