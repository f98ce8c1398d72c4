//! The arguments that name a position of either game.

use std::io::{self, IsTerminal};

use clap::error::ErrorKind;
use oihan::baso::Board;
use oihan::baso::variant::Variant;
use oihan::{any, backgammon};

use super::edits::EditArgs;
use super::{classic, source};
use crate::Result;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// An XGID, a GNU Backgammon ID or `opening`; a Baso Xake FEN or `startpos`; pasted text or a
    /// file with a position in it; or - for standard input. `analyse` also takes a classic's name,
    /// such as othello, and then its position
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// The position after a classic's name
    #[arg(hide = true, allow_hyphen_values = true, value_parser = not_a_flag)]
    second: Option<String>,
    /// The rest of a text that was not put in quotes
    #[arg(hide = true)]
    rest: Vec<String>,
    #[command(flatten)]
    edits: EditArgs,
}

/// A position of Othello or Connect Four may start with hyphens, as a mistyped flag does.
fn not_a_flag(word: &str) -> Result<String, &'static str> {
    let is_foreign = |c: char| c.is_alphabetic() && !"xXoO".contains(c);
    match word.starts_with('-') && word.contains(is_foreign) {
        true => Err("there is no such option"),
        false => Ok(word.into()),
    }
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
        self.read_in(None, false)
    }

    /// [`PositionArgs::read`], for a command that may have been given a variant of Baso Xake. One
    /// that `is_named`, and not just implied by weights, stands for its start if no position is.
    pub fn read_in(&self, variant: Option<&Variant>, is_named: bool) -> Result<Positions> {
        match self.read_unchanged(variant, is_named)? {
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

    /// The game in progress, if the first word names a classic.
    pub fn read_classic(&self) -> Result<Option<any::Board>> {
        let Some(game) = self.position.as_deref().and_then(classic::named) else {
            return Ok(None);
        };
        if !self.edits.is_empty() {
            return Err("--dice and the other changes are for backgammon; use --roll".into());
        }

        let text = Vec::from_iter(self.later_words()).join(" ");
        classic::read_board(&game?, &text).map(Some)
    }

    fn later_words(&self) -> impl Iterator<Item = &str> {
        self.second.iter().chain(&self.rest).map(String::as_str)
    }

    /// One backgammon position, for a command to which the checkers need not matter.
    pub fn read_or_opening(&self) -> Result<backgammon::Position> {
        match self.position {
            Some(_) => self.read()?.one_backgammon(),
            None => self.edits.apply(&Default::default()),
        }
    }

    fn read_unchanged(&self, variant: Option<&Variant>, is_named: bool) -> Result<Positions> {
        if let Some(first) = &self.position {
            let mut words = vec![first.as_str()];
            words.extend(self.later_words());
            return source::read_in(variant, &words.join(" "));
        }

        if variant.is_none() && self.edits.has_both_sides() {
            return Ok(Positions::Backgammon(vec![Default::default()]));
        }

        let piped = if is_named || io::stdin().is_terminal() {
            Vec::new()
        } else {
            source::read_standard_input()?
        };
        if piped.is_empty() {
            if let Some(variant) = variant {
                return Ok(Positions::Baso(Board::of(variant)));
            }
            let advice = "name a position, or give - to paste one; --help has the forms\n";
            return Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, advice).into());
        }
        source::parse_bytes(variant, &piped)
    }
}
