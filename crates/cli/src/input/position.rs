//! The arguments that name a position of either game.

use std::io::{self, IsTerminal};

use clap::error::ErrorKind;
use oihan::backgammon;
use oihan::baso::Board;
use oihan::baso::variant::Variant;

use super::edits::EditArgs;
use super::source;
use crate::Result;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// An XGID, a GNU Backgammon ID or `opening`; a Baso Xake FEN or `startpos`; pasted text or a
    /// file with a position in it; or - for standard input
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// The rest of a text that was not put in quotes
    #[arg(hide = true)]
    rest: Vec<String>,
    #[command(flatten)]
    edits: EditArgs,
}

/// What a text holds.
pub enum Positions {
    /// One or more.
    Backgammon(Vec<backgammon::Position>),
    Baso(Board),
}

impl Positions {
    /// The backgammon position, for a command that can do nothing with any other or with more.
    pub fn one_backgammon(self) -> Result<backgammon::Position> {
        let Positions::Backgammon(positions) = self else {
            return Err("this is a Baso Xake position, and only backgammon's will do here".into());
        };
        match positions[..] {
            [only] => Ok(only),
            _ => Err(backgammon::Error::SeveralPositions(positions.len()).into()),
        }
    }
}

impl PositionArgs {
    /// The positions that were named, as the flags change them.
    pub fn read(&self) -> Result<Positions> {
        self.read_in(None)
    }

    /// [`PositionArgs::read`], for a command that may have been given a variant of Baso Xake.
    pub fn read_in(&self, variant: Option<&Variant>) -> Result<Positions> {
        match self.read_unchanged(variant)? {
            Positions::Backgammon(positions) => {
                let changed = positions.iter().map(|position| self.edits.apply(position));
                Ok(Positions::Backgammon(changed.collect::<Result<_>>()?))
            }
            baso if self.edits.is_empty() => Ok(baso),
            Positions::Baso(_) => Err(
                "--dice and the other changes are for backgammon, and this is a Baso Xake position"
                    .into(),
            ),
        }
    }

    /// One backgammon position, for a command to which the checkers need not matter.
    pub fn read_or_opening(&self) -> Result<backgammon::Position> {
        match self.position {
            Some(_) => self.read()?.one_backgammon(),
            None => self.edits.apply(&Default::default()),
        }
    }

    fn read_unchanged(&self, variant: Option<&Variant>) -> Result<Positions> {
        if let Some(first) = &self.position {
            let mut words = vec![first.as_str()];
            words.extend(self.rest.iter().map(String::as_str));
            return source::read_in(variant, &words.join(" "));
        }

        if let Some(variant) = variant {
            return Ok(Positions::Baso(Board::of(variant)));
        }
        if self.edits.has_both_sides() {
            return Ok(Positions::Backgammon(vec![Default::default()]));
        }

        let piped = if io::stdin().is_terminal() {
            Vec::new()
        } else {
            source::read_standard_input()?
        };
        if piped.is_empty() {
            let advice = "name a position, or give - to paste one; --help has the forms\n";
            return Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, advice).into());
        }
        source::parse_bytes(None, &piped)
    }
}
