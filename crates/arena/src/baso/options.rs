//! A match of Baso Xake as a user asks for it.

use std::path::PathBuf;

use oihan_baso::Board;

use super::openings::DEFAULT_RANDOM_PLIES;
use super::{BasoXake, Openings};
use crate::{Adjudication, Error, TimeOptions};

/// What games start from, before any random moves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Starts {
    /// The starting position.
    #[default]
    Standard,
    /// The openings in a file, as [`Openings::load`] reads it.
    File(PathBuf),
    /// These unfinished games.
    Boards(Vec<Board>),
}

/// The settings of a match, with the defaults that the command and the Python package share.
///
/// ```
/// use oihan_arena::TimeControl;
/// use oihan_arena::baso::MatchOptions;
///
/// let mut options = MatchOptions::default();
/// options.thinking.nodes = Some(5000);
/// assert_eq!(options.game()?.time_control, TimeControl::Nodes(5000));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatchOptions {
    /// How long players may think.
    pub thinking: TimeOptions,
    /// What games start from.
    pub starts: Starts,
    /// Random moves after the start: by default 8 from the standard start, and none from others.
    pub random_plies: Option<u32>,
    /// When games are ended early.
    pub adjudication: Adjudication,
}

impl MatchOptions {
    /// The referee of such a match.
    pub fn game(&self) -> Result<BasoXake, Error> {
        Ok(BasoXake {
            time_control: self.thinking.control()?,
            openings: self.openings()?,
            adjudication: self.adjudication,
        })
    }

    fn openings(&self) -> Result<Openings, Error> {
        let plies = self.random_plies;
        match &self.starts {
            Starts::Standard => Openings::new(
                vec![Board::default()],
                plies.unwrap_or(DEFAULT_RANDOM_PLIES),
            ),
            Starts::File(path) => Openings::load(path, plies.unwrap_or(0)),
            Starts::Boards(boards) => Openings::new(boards.clone(), plies.unwrap_or(0)),
        }
    }
}
