//! The classics' names and positions.

use std::path::Path;

use oihan::any::{AnyGame, Board};
use oihan::learn::Model;
use oihan_files::{decode, read_bounded, trimmed};

use super::source::{MAX_BYTES, read_standard_input};
use crate::Result;

/// The classic that `word` names with any options, unless it is not meant as one.
pub fn named(word: &str) -> Option<Result<AnyGame>> {
    let (name, _options) = word.split_once(':').unwrap_or((word, ""));
    oihan::games::named(name).ok()?;
    Some(oihan::games::named(word).map_err(Into::into))
}

/// The game with the model in a file as its evaluation, if one is named.
pub fn with_model(game: &AnyGame, path: Option<&Path>) -> Result<AnyGame> {
    Ok(match path {
        Some(path) => Model::load(path)?.playing(game)?,
        None => game.clone(),
    })
}

/// A game's name as it is typed, without its options.
pub fn word(game: &AnyGame) -> String {
    let (name, _options) = game.name().split_once(':').unwrap_or((game.name(), ""));
    name.to_lowercase().replace(' ', "-")
}

/// A position or `startpos`, and then any `moves`. They are in the argument, in the file that it
/// names, or for `-` in standard input.
pub fn read_board(game: &AnyGame, argument: &str) -> Result<Board> {
    let path = Path::new(argument);
    let bytes = match argument {
        "-" => read_standard_input()?,
        _ if path.is_file() => read_bounded(path, MAX_BYTES).map_err(|error| error.at(path))?,
        _ => argument.into(),
    };

    parse_board(game, &decode(&bytes))
}

/// The same from the text itself.
pub fn parse_board(game: &AnyGame, text: &str) -> Result<Board> {
    let text = trimmed(text);
    let opening = match text.split_whitespace().next() {
        Some("startpos" | "fen") => "",
        Some("moves") | None => "startpos",
        Some(_) => "fen",
    };
    Ok(game.parse_transcript(&format!("{opening} {text}"))?)
}
