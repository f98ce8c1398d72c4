//! A match of Baso Xake as a user asks for it.

use std::path::PathBuf;

use oihan_baso::Board;
use oihan_baso::variant::Variant;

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
    /// These unfinished games of the match's variant.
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
/// assert_eq!(options.game(&Default::default())?.time_control, TimeControl::Nodes(5000));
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
    /// In a variant, the default is up to 8 that do not decide the game.
    pub random_plies: Option<u32>,
    /// When games are ended early.
    pub adjudication: Adjudication,
}

impl MatchOptions {
    /// The referee of such a match in a variant, which may be the usual game.
    ///
    /// ```
    /// use oihan_arena::Game;
    /// use oihan_arena::baso::MatchOptions;
    ///
    /// let game = MatchOptions::default().game(&"pbbp/4/4/PBBP w B=2".parse()?)?;
    /// assert!(game.description().contains("B=2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn game(&self, variant: &Variant) -> Result<BasoXake, Error> {
        let time_control = self.thinking.control()?;
        let openings = self.openings(variant)?;
        if openings.variant() != variant {
            return Err(Error::InvalidOption(format!(
                "the openings are of the variant {}, and the match is of {variant}",
                openings.variant()
            )));
        }

        Ok(BasoXake {
            time_control,
            openings,
            adjudication: self.adjudication,
        })
    }

    fn openings(&self, variant: &Variant) -> Result<Openings, Error> {
        let plies = self.random_plies;
        match &self.starts {
            Starts::Standard => match plies {
                Some(plies) => Openings::new(vec![Board::of(variant)], plies),
                None => Openings::for_variant(Board::of(variant)),
            },
            Starts::File(path) => Openings::load_in(variant, path, plies.unwrap_or(0)),
            Starts::Boards(boards) => Openings::new(boards.clone(), plies.unwrap_or(0)),
        }
    }
}
