//! Answers "is it stronger, and by how much?" for engines of any two-player game.
//!
//! A [`Game`] referees, [`Entrant`]s supply the [`Player`]s, and a [`Tournament`] pairs them fairly and collects
//! [`Results`]. The modules [`baso`] and [`backgammon`] have referees, players and engine protocols for those games.
//!
//! ```
//! # #[cfg(feature = "baso")] {
//! use oihan_arena::{Plan, Tournament, baso};
//! use oihan_search::Stop;
//!
//! let players = vec![baso::entrant("oihan:nodes=500")?, baso::entrant("random")?];
//! let tournament = Tournament::new(baso::BasoXake::default(), players, Plan::pairs(4))?;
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
mod game;
mod guard;
mod lines;
mod log;
mod process;
mod results;
mod spec;
pub mod stats;
mod summary;
mod time_control;
mod tournament;

pub use game::{Entrant, Fault, Game, Player, Seats, Verdict};
pub use results::{GameRecord, Matchup, Results};
pub use spec::Roster;
pub use time_control::{TimeControl, TimeOptions};
pub use tournament::{Plan, Schedule, Tournament};

/// Why a tournament, suite or server could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or a player's description is wrong.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// A results, openings or suite file could not be understood.
    #[error("{0}")]
    InvalidData(String),
    /// A player could not be started, or failed outside a game.
    #[error("{0}")]
    Player(String),
    /// A file or socket failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<oihan_files::FileError> for Error {
    fn from(error: oihan_files::FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}
