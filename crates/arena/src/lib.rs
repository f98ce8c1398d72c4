//! Answers "is it stronger, and by how much?" for engines of any two-player game.
//!
//! A [`Game`] referees, [`Entrant`]s supply the [`Player`]s, and a [`Tournament`] pairs them fairly
//! and collects [`Results`]. That core knows no game. The modules stand on it:
//!
//! | Module | What it has |
//! |---|---|
//! | [`search`] | The referee and players of any game of the search crate |
//! | `baso`, `backgammon` | Referees and players for those games, each behind a Cargo feature |
//! | [`protocols`] | Other programs as players, and our engines as servers |
//! | [`stats`] | The intervals and the sequential test |
//!
//! ```
//! # #[cfg(feature = "baso")] {
//! use oihan_arena::{Plan, Tournament, baso};
//! use oihan_search::Stop;
//!
//! let players = vec![baso::entrant("oihan:nodes=500")?, baso::entrant("random")?];
//! let tournament = Tournament::new(baso::BasoXake::default(), players, Plan::pairs(4))?;
//!
//! let mut results = tournament.results();
//! tournament.run(&mut results, &Stop::new(), |_| {})?;
//! assert!(results.matchups()[0].score.mean > 0.8);
//! # }
//! # Ok::<(), oihan_arena::Error>(())
//! ```

#[cfg(feature = "backgammon")]
pub mod backgammon;
#[cfg(feature = "baso")]
pub mod baso;
pub mod protocols;
pub mod search;
pub mod stats;

mod adjudication;
mod deadline;
mod entrant;
mod error;
mod game;
mod guard;
mod plan;
mod player;
mod results;
mod seats;
mod settings;
mod spec;
mod time_control;
mod tournament;

pub use adjudication::Adjudication;
pub use entrant::{Entrant, Roster};
pub use error::Error;
pub use game::{Game, Verdict};
pub use plan::{Plan, Schedule};
pub use player::{Fault, Player};
pub use results::{GameRecord, Matchup, Results};
pub use seats::Seats;
pub use settings::{Mismatch, Settings};
pub use time_control::TimeControl;
pub use tournament::Tournament;
