//! A record of whichever game a file holds.

use std::path::Path;

use oihan_files::Encoding;

#[cfg(feature = "backgammon")]
use crate::backgammon::{self, Match};
#[cfg(feature = "baso")]
use crate::baso;
use crate::{Error, storage};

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

    #[cfg(all(feature = "backgammon", feature = "baso"))]
    pub(crate) fn parse(text: &str) -> Result<Record, Error> {
        if baso::is_record(text) && !backgammon::is_match(text) {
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
            Record::Baso(games) => Ok(baso::write_all(games)),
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

/// The encoding that a record names, or else the one that it seems to be in.
pub(crate) fn encoding_of(bytes: &[u8]) -> Encoding {
    #[cfg(feature = "backgammon")]
    if let Some(named) = backgammon::named_encoding(bytes) {
        return named;
    }
    Encoding::detect(bytes)
}
