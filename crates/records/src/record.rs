//! A record of whichever game a file holds.

use std::path::Path;

use oihan_files::{Encoding, quoted, read_bounded, refuse_overwriting, trimmed};
use oihan_search::any::AnyGame;

#[cfg(feature = "backgammon")]
use crate::backgammon::{self, Match};
#[cfg(feature = "baso")]
use crate::baso;
use crate::game::{self, Games};
use crate::{Error, MAX_BYTES, any, storage};

/// The contents of a file of any game that comes with oihan.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan_records::Record;
///
/// let record = Record::from_bytes(b"1. e2e3 e7e6 *")?;
/// assert!(matches!(record, Record::Baso(games) if games.len() == 1));
/// # }
/// # Ok::<(), oihan_records::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Record {
    /// A backgammon match or money session.
    #[cfg(feature = "backgammon")]
    Backgammon(Match),
    /// One or more games of Baso Xake.
    #[cfg(feature = "baso")]
    Baso(Vec<baso::Record>),
    /// One or more games of another kind. Only a classic's are read into this, since they need the
    /// rules; [`any::Record::load`] reads any game's.
    Any(Vec<any::Record>),
}

impl Record {
    /// Reads a file, telling the game from its content.
    pub fn load(path: impl AsRef<Path>) -> Result<Record, Error> {
        storage::load(path.as_ref(), Record::from_bytes)
    }

    /// Reads the bytes of a file, telling the game from its content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Record, Error> {
        #[cfg(feature = "backgammon")]
        if backgammon::is_binary(bytes) {
            return Match::from_bytes(bytes).map(Record::Backgammon);
        }
        Record::parse(&encoding_of(bytes).decode(bytes))
    }

    /// Writes the record in the file `input` to the file `output`, and returns the warnings about
    /// it. A backgammon match is written as SGF if `output` ends in `.sgf`, and otherwise as a match
    /// file. Other games go through one at a time, so their number does not matter to memory.
    ///
    /// `output` is replaced in one step, and only if all of `input` can be read.
    pub fn convert(
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
    ) -> Result<Vec<String>, Error> {
        let input = input.as_ref();
        let output = output.as_ref();
        refuse_overwriting(output, [input]).map_err(Error::Io)?;

        let bytes = read_bounded(input, MAX_BYTES).map_err(|error| error.at(input))?;
        convert(&bytes, output).map_err(|error| storage::in_file(error, input))
    }

    /// Fails if writing a report or a table to `path` would destroy a record, or take the name of
    /// one of eXtreme Gammon's.
    #[doc(hidden)]
    pub fn refuse_replacing(path: &Path) -> Result<(), Error> {
        storage::refuse_xg_name(path)?;

        // Reading a pipe would wait for its other end.
        if path.is_file() && read_bounded(path, MAX_BYTES).is_ok_and(|bytes| is_record(&bytes)) {
            let why = "the output would replace a recorded game; choose another name";
            return Err(storage::cannot_write(path, why));
        }
        Ok(())
    }

    pub(crate) fn parse(text: &str) -> Result<Record, Error> {
        match Format::of(text)? {
            #[cfg(feature = "backgammon")]
            Format::Backgammon => text.parse().map(Record::Backgammon),
            #[cfg(feature = "baso")]
            Format::Baso => baso::Record::parse_all(text).map(Record::Baso),
            Format::Classic(game) => any::Record::parse_all(&game, text).map(Record::Any),
        }
    }

    /// The text of a new file. A backgammon match is written as SGF or as a match file.
    #[cfg_attr(not(feature = "backgammon"), expect(unused_variables))]
    pub(crate) fn to_text(&self, as_sgf: bool) -> Result<String, Error> {
        match self {
            #[cfg(feature = "backgammon")]
            Record::Backgammon(record) => record.to_text(as_sgf),
            #[cfg(feature = "baso")]
            Record::Baso(games) => Ok(Games(games).to_string()),
            Record::Any(games) => {
                // A game that fails while it is written leaves its words out.
                let text = Games(games).to_string();
                let checked = games.iter().try_for_each(|game| game.board.state().check());
                checked.map_err(|error| Error::CannotWrite(error.to_string()))?;
                Ok(text)
            }
        }
    }

    /// Whether both have the same moves and results, whatever their names and comments.
    pub(crate) fn has_same_play(&self, other: &Record) -> bool {
        match (self, other) {
            #[cfg(feature = "backgammon")]
            (Record::Backgammon(own), Record::Backgammon(other)) => own.has_same_play(other),
            #[cfg(feature = "baso")]
            (Record::Baso(own), Record::Baso(other)) => game::have_same_play(own, other),
            (Record::Any(own), Record::Any(other)) => game::have_same_play(own, other),
            #[cfg(any(feature = "backgammon", feature = "baso"))]
            _ => false,
        }
    }

    /// `text`, which this record was read from, with the moves that `later` has beyond it. The
    /// result is right only if `later` has taken nothing back, which the caller checks.
    pub(crate) fn continued(&self, text: &str, later: &Record) -> Option<String> {
        match (self, later) {
            #[cfg(feature = "backgammon")]
            (Record::Backgammon(own), Record::Backgammon(later)) => own.continued(text, later),
            #[cfg(feature = "baso")]
            (Record::Baso(own), Record::Baso(later)) => {
                Some(game::continued(text, own.last()?, later.last()?))
            }
            (Record::Any(own), Record::Any(later)) => {
                Some(game::continued(text, own.last()?, later.last()?))
            }
            #[cfg(any(feature = "backgammon", feature = "baso"))]
            _ => None,
        }
    }
}

/// What reading a file of just this game gives.
#[cfg(feature = "baso")]
impl From<baso::Record> for Record {
    fn from(game: baso::Record) -> Record {
        Record::Baso(vec![game])
    }
}

impl From<any::Record> for Record {
    fn from(game: any::Record) -> Record {
        Record::Any(vec![game])
    }
}

/// What a text is a record of.
enum Format {
    #[cfg(feature = "backgammon")]
    Backgammon,
    #[cfg(feature = "baso")]
    Baso,
    Classic(AnyGame),
}

impl Format {
    fn of(text: &str) -> Result<Format, Error> {
        #[cfg(feature = "backgammon")]
        if backgammon::is_match(text) || !game::is_record(text) {
            return Ok(Format::Backgammon);
        }

        let tag = game::first_tag(text, "Variant");
        #[cfg(feature = "baso")]
        if tag.as_ref().is_none_or(|(_, name)| baso::is_named_by(name)) {
            return Ok(Format::Baso);
        }

        let (line, name) = tag.ok_or_else(|| Error::at(1, "no Variant tag names the game"))?;
        #[cfg(feature = "games")]
        let classic = oihan_games::named(&name).ok();
        #[cfg(not(feature = "games"))]
        let classic = None;

        let why = format!(
            "this is a game of {}, whose rules are not built in",
            quoted(&name)
        );
        classic.map(Format::Classic).ok_or(Error::at(line, why))
    }
}

/// A user's own game cannot be read here, but its record is known by how it starts.
fn is_record(bytes: &[u8]) -> bool {
    let is_tagged = trimmed(&oihan_files::decode(bytes)).starts_with("[Variant \"");
    is_tagged || Record::from_bytes(bytes).is_ok()
}

fn convert(bytes: &[u8], output: &Path) -> Result<Vec<String>, Error> {
    #[cfg(feature = "backgammon")]
    if backgammon::is_binary(bytes) {
        return convert_match(bytes, output);
    }

    let text = encoding_of(bytes).decode(bytes);
    match Format::of(&text)? {
        #[cfg(feature = "backgammon")]
        Format::Backgammon => convert_match(bytes, output),
        #[cfg(feature = "baso")]
        Format::Baso => convert_games(&text, baso::Rules::default(), output),
        Format::Classic(game) => convert_games(&text, game, output),
    }
}

#[cfg(feature = "backgammon")]
fn convert_match(bytes: &[u8], output: &Path) -> Result<Vec<String>, Error> {
    let record = Match::from_bytes(bytes)?;
    record.save(output)?;
    Ok(record.warnings)
}

fn convert_games(
    text: &str,
    set_up: impl game::SetUp,
    output: &Path,
) -> Result<Vec<String>, Error> {
    storage::save_with(output, |out| game::rewrite(text, set_up.clone(), out))?;
    Ok(Vec::new())
}

/// The encoding that a record names, or else the one that it seems to be in.
pub(crate) fn encoding_of(bytes: &[u8]) -> Encoding {
    #[cfg(feature = "backgammon")]
    if let Some(named) = backgammon::named_encoding(bytes) {
        return named;
    }
    Encoding::detect(bytes)
}
