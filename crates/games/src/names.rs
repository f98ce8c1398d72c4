//! The games by name, as the command, records and pickles give them.

use std::str::FromStr;

use oihan_search::Error;
use oihan_search::any::{self, AnyGame, State};
use oihan_text::quoted;

use crate::{Breakthrough, ConnectFour, Kalah, Othello, Pig, Ur};
use crate::{breakthrough, connect_four, kalah, othello, pig, ur};

/// Each game's name as it is typed in a command.
pub const NAMES: [&str; 6] = [
    "connect-four",
    "othello",
    "breakthrough",
    "kalah",
    "ur",
    "pig",
];

/// The game that `text` names, with its evaluation.
///
/// Letter case, spaces and hyphens do not matter. Options follow a colon: `hints` and `margins` for
/// Connect Four, `hints` for Othello, `seeds` for Kalah, `pieces` for Ur and `goal` for Pig.
///
/// ```
/// assert_eq!(oihan_games::named("connect-four")?.name(), "Connect Four");
/// assert_eq!(oihan_games::named("ur:pieces=2")?.name(), "Ur: pieces=2");
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub fn named(text: &str) -> Result<AnyGame, Error> {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let (name, options) = text.split_once(':').unwrap_or((&text, ""));
    let mut options = Options {
        untaken: options.split(',').filter(|each| !each.is_empty()).collect(),
        unusual: Vec::new(),
    };

    Ok(match name.replace(['-', '_'], "").as_str() {
        "connectfour" | "connect4" => {
            let game = ConnectFour {
                hints: options.take("hints", true)?,
                margins: options.take("margins", false)?,
            };
            let ordering = move |position: &connect_four::Position| game.ordering(position);
            let drivers = any::drivers(game, connect_four::Evaluation, ordering);
            let start = State::new(game, game.start());
            AnyGame::from_parts(&options.after("Connect Four")?, start, drivers)
        }
        "othello" | "reversi" => {
            let game = Othello {
                hints: options.take("hints", true)?,
            };
            let ordering = move |position: &othello::Position| game.ordering(position);
            let drivers = any::drivers(game, othello::Evaluation, ordering);
            let start = State::new(game, game.start());
            AnyGame::from_parts(&options.after("Othello")?, start, drivers)
        }
        "breakthrough" => {
            let name = options.after("Breakthrough")?;
            let start = Breakthrough.start();
            AnyGame::new(&name, Breakthrough, start, breakthrough::Evaluation)
        }
        "kalah" => {
            let game = Kalah::new(options.take("seeds", kalah::USUAL_SEEDS)?)?;
            let name = options.after("Kalah")?;
            AnyGame::new(&name, game, game.start(), kalah::evaluate)
        }
        "ur" => {
            let game = Ur::new(options.take("pieces", ur::USUAL_PIECES)?)?;
            AnyGame::new(&options.after("Ur")?, game, game.start(), ur::evaluate)
        }
        "pig" => {
            let game = Pig::new(options.take("goal", pig::USUAL_GOAL)?)?;
            let evaluate = move |scores: &pig::Position| game.evaluate(scores);
            AnyGame::new(&options.after("Pig")?, game, game.start(), evaluate)
        }
        _ => {
            let known = NAMES.join(", ");
            return Err(invalid(format!(
                "{} is none of the games {known}",
                quoted(name)
            )));
        }
    })
}

fn invalid(why: String) -> Error {
    Error::InvalidOption(why)
}

struct Options<'a> {
    untaken: Vec<&'a str>,
    /// Those that differ from their defaults, which are part of the game's name.
    unusual: Vec<String>,
}

impl Options<'_> {
    fn take<T: FromStr + ToString + PartialEq>(&mut self, key: &str, usual: T) -> Result<T, Error> {
        let prefix = format!("{key}=");
        let Some(index) = self.untaken.iter().position(|it| it.starts_with(&prefix)) else {
            return Ok(usual);
        };

        let text = &self.untaken.remove(index)[prefix.len()..];
        let parsed = text.parse();
        let value: T = parsed.map_err(|_| invalid(format!("{key} cannot be {}", quoted(text))))?;
        if value != usual {
            self.unusual.push(prefix + &value.to_string());
        }
        Ok(value)
    }

    /// The name of the game `title` with these options, once all have been taken.
    fn after(&self, title: &str) -> Result<String, Error> {
        if let Some(option) = self.untaken.first() {
            return Err(invalid(format!("{title} has no option {}", quoted(option))));
        }
        Ok(match self.unusual.is_empty() {
            true => title.into(),
            false => format!("{title}: {}", self.unusual.join(",")),
        })
    }
}
