//! A record of whichever game a file holds.

use std::path::Path;

use oihan_files::{Encoding, read_bounded, refuse_overwriting};

#[cfg(feature = "backgammon")]
use crate::backgammon::{self, Match};
#[cfg(feature = "baso")]
use crate::baso;
use crate::{Error, MAX_BYTES, storage};

/// The contents of a file of either game.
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
    /// file. Baso Xake games go through one at a time, so their number does not matter to memory.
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
        if path.is_file() && Record::load(path).is_ok() {
            let why = "the output would replace a recorded game; choose another name";
            return Err(storage::cannot_write(path, why));
        }
        Ok(())
    }

    #[cfg(all(feature = "backgammon", feature = "baso"))]
    pub(crate) fn parse(text: &str) -> Result<Record, Error> {
        if is_baso(text) {
            baso::Record::parse_all(text).map(Record::Baso)
        } else {
            text.parse().map(Record::Backgammon)
        }
    }

    #[cfg(not(feature = "baso"))]
    pub(crate) fn parse(text: &str) -> Result<Record, Error> {
        text.parse().map(Record::Backgammon)
    }

    #[cfg(not(feature = "backgammon"))]
    pub(crate) fn parse(text: &str) -> Result<Record, Error> {
        baso::Record::parse_all(text).map(Record::Baso)
    }

    /// The text of a new file. A backgammon match is written as SGF or as a match file.
    #[cfg_attr(not(feature = "backgammon"), expect(unused_variables))]
    pub(crate) fn to_text(&self, as_sgf: bool) -> Result<String, Error> {
        match self {
            #[cfg(feature = "backgammon")]
            Record::Backgammon(record) => record.to_text(as_sgf),
            #[cfg(feature = "baso")]
            Record::Baso(games) => Ok(baso::Games(games).to_string()),
        }
    }

    /// Whether both have the same moves and results, whatever their names and comments.
    pub(crate) fn has_same_play(&self, other: &Record) -> bool {
        match (self, other) {
            #[cfg(feature = "backgammon")]
            (Record::Backgammon(own), Record::Backgammon(other)) => own.has_same_play(other),
            #[cfg(feature = "baso")]
            (Record::Baso(own), Record::Baso(other)) => baso::have_same_play(own, other),
            #[cfg(all(feature = "backgammon", feature = "baso"))]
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
                Some(baso::continued(text, own.last()?, later.last()?))
            }
            #[cfg(all(feature = "backgammon", feature = "baso"))]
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

#[cfg(all(feature = "backgammon", feature = "baso"))]
fn is_baso(text: &str) -> bool {
    baso::is_record(text) && !backgammon::is_match(text)
}

#[cfg(all(feature = "backgammon", feature = "baso"))]
fn convert(bytes: &[u8], output: &Path) -> Result<Vec<String>, Error> {
    if !backgammon::is_binary(bytes) && is_baso(&encoding_of(bytes).decode(bytes)) {
        convert_games(bytes, output)
    } else {
        convert_match(bytes, output)
    }
}

#[cfg(not(feature = "backgammon"))]
use convert_games as convert;
#[cfg(not(feature = "baso"))]
use convert_match as convert;

#[cfg(feature = "backgammon")]
fn convert_match(bytes: &[u8], output: &Path) -> Result<Vec<String>, Error> {
    let record = Match::from_bytes(bytes)?;
    record.save(output)?;
    Ok(record.warnings)
}

#[cfg(feature = "baso")]
fn convert_games(bytes: &[u8], output: &Path) -> Result<Vec<String>, Error> {
    let text = oihan_files::decode(bytes);
    storage::save_with(output, |out| baso::rewrite(&text, out))?;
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
