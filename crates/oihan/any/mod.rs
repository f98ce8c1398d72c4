//! What any game with a [`Notation`](crate::search::Notation) gets, as an [`AnyGame`].
//!
//! | To | See |
//! |---|---|
//! | play against the engine in the terminal | [`play`] |
//! | put another interface on such a game | [`Session`] |
//! | choose a move that a person can beat | [`Level`] |
//! | save and read games | [`Record`] |
//! | find their mistakes | [`Review`] |

mod session;
mod terminal;

pub use oihan_records::any::Record;
pub use oihan_review::any::{Decision, Judgement, Picture, Review};
pub use oihan_search::any::*;
pub use session::{PlayOptions, Session};
pub use terminal::{PlayError, Terminal, play, play_on};
