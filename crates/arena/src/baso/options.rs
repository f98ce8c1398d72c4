//! A match of Baso Xake as a user asks for it.

use std::path::PathBuf;

use oihan_baso::Board;
use oihan_baso::generic::{AnyPosition, BoardOf};
use oihan_baso::variant::{self, Variant};

use super::{BasoXake, BasoXakeOf, OpeningsOf, VariantGame};
use crate::{Adjudication, Error, TimeOptions};

/// What games start from, before any random moves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Starts {
    /// The starting position.
    #[default]
    Standard,
    /// The openings in a file, as [`OpeningsOf::load`] reads it.
    File(PathBuf),
    /// These unfinished games.
    Boards(Vec<Board>),
    /// These unfinished games of the match's variant.
    VariantBoards(Vec<variant::Board>),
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
    /// In a variant, the default is up to 8 that do not decide the game.
    pub random_plies: Option<u32>,
    /// When games are ended early.
    pub adjudication: Adjudication,
}

impl MatchOptions {
    /// The referee of such a match.
    pub fn game(&self) -> Result<BasoXake, Error> {
        self.referee(Variant::usual())
    }

    /// The referee of such a match in a variant, which may be the usual game.
    ///
    /// ```
    /// use oihan_arena::Game;
    /// use oihan_arena::baso::MatchOptions;
    ///
    /// let game = MatchOptions::default().variant_game(&"pbbp/4/4/PBBP w B=2".parse()?)?;
    /// assert!(game.description().contains("B=2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn variant_game(&self, variant: &Variant) -> Result<VariantGame, Error> {
        self.referee(variant)
    }

    fn referee<P: AnyPosition>(&self, variant: &Variant) -> Result<BasoXakeOf<P>, Error> {
        let time_control = self.thinking.control()?;
        let openings = self.openings(variant)?;
        if openings.variant() != variant {
            return Err(Error::InvalidOption(format!(
                "the openings are of the variant {}, and the match is of {variant}",
                openings.variant()
            )));
        }

        Ok(BasoXakeOf {
            time_control,
            openings,
            adjudication: self.adjudication,
        })
    }

    fn openings<P: AnyPosition>(&self, variant: &Variant) -> Result<OpeningsOf<P>, Error> {
        let plies = self.random_plies;
        match &self.starts {
            Starts::Standard => {
                let mut starts = converted(&[variant::Board::of(variant)])?;
                match plies {
                    Some(plies) => OpeningsOf::new(starts, plies),
                    None => OpeningsOf::for_variant(starts.remove(0)),
                }
            }
            Starts::File(path) => OpeningsOf::load_in(variant, path, plies.unwrap_or(0)),
            Starts::Boards(boards) => OpeningsOf::new(converted(boards)?, plies.unwrap_or(0)),
            Starts::VariantBoards(boards) => {
                OpeningsOf::new(converted(boards)?, plies.unwrap_or(0))
            }
        }
    }
}

fn converted<P: AnyPosition>(
    boards: &[BoardOf<impl AnyPosition>],
) -> Result<Vec<BoardOf<P>>, Error> {
    let boards: Result<_, _> = boards.iter().map(BoardOf::converted).collect();
    boards.map_err(|error| Error::InvalidOption(error.to_string()))
}
