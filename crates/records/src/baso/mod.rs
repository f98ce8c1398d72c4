//! Baso Xake games in the style of PGN: tags, numbered moves, `{comments}` and a result.

mod read;
mod set_up;
mod write;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use oihan_baso::{Board, Colour};

use crate::{Error, storage, tags};
#[cfg(feature = "backgammon")]
pub(crate) use read::is_record;
pub(crate) use write::{Games, continued};

/// The `Variant` tag has this, and in a variant's game then a colon and the variant's text.
const GAME: &str = "Baso Xake";

/// Version 2 adds variants. The usual game is still written in version 1, which any release reads.
const USUAL_VERSION: &str = "1";
const VERSION: &str = "2";

/// The result of a game in progress.
const UNFINISHED: &str = "*";

/// Tags that stand for fields of the record, and are written from them.
const RESERVED: [&str; 7] = [
    "Variant",
    "FormatVersion",
    "Result",
    "FEN",
    "SetUp",
    "Repetitions",
    "QuietPlies",
];

/// One game of any variant. It parses from, and displays as, the text of a record.
///
/// ```
/// use oihan_records::baso::Record;
///
/// let mut record: Record = r#"[White "Ann"] 1. e2e3 {Solid.} *"#.parse()?;
/// assert_eq!(record.tag("white"), Some("Ann"));
/// assert_eq!(record.comments[&1], "Solid.");
///
/// record.board.push("e7e6".parse()?)?;
/// assert!(record.to_string().ends_with("1. e2e3 {Solid.} e7e6 *\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// Names and values, such as `White`, `Black` and `Date`.
    pub tags: Vec<(String, String)>,
    /// The starting position, the draw rules and the moves.
    pub board: Board,
    /// Comments by the number of plies played before them. Variations and marks such as `!?` are
    /// kept here as text.
    pub comments: BTreeMap<usize, String>,
    /// For a game that ended by resignation or agreement: its winner, or `Some(None)` for a draw.
    pub decided: Option<Option<Colour>>,
}

impl From<Board> for Record {
    fn from(board: Board) -> Self {
        Record {
            tags: Vec::new(),
            board,
            comments: BTreeMap::new(),
            decided: None,
        }
    }
}

impl Record {
    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::find(&self.tags, name)
    }

    /// `1-0`, `0-1`, `1/2-1/2`, or `*` for a game in progress.
    pub fn result(&self) -> &'static str {
        let by_moves = self.board.outcome().map(|outcome| outcome.winner);
        match by_moves.or(self.decided) {
            Some(Some(Colour::White)) => "1-0",
            Some(Some(Colour::Black)) => "0-1",
            Some(None) => "1/2-1/2",
            None => UNFINISHED,
        }
    }

    /// Reads every game in a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let parse = |bytes: &[u8]| Self::parse_all(&oihan_files::decode(bytes));
        storage::load(path.as_ref(), parse)
    }

    /// Writes games to a file, replacing it in one step.
    pub fn save(records: &[Self], path: impl AsRef<Path>) -> Result<(), Error> {
        storage::save_with(path.as_ref(), |out| {
            write!(out, "{}", Games(records)).map_err(Error::Io)
        })
    }

    /// Reads every game in a text.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Error> {
        let mut games = Vec::new();
        read::each_game(text, |game| {
            games.push(game);
            Ok(())
        })?;
        Ok(games)
    }
}

impl FromStr for Record {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::parse_all(text)?) {
            Ok([only]) => Ok(only),
            Err(games) => Err(Error::InvalidRecord(format!(
                "the text has {} games, not one",
                games.len()
            ))),
        }
    }
}

/// Writes the games of a text as [`Record::save`] would, with no more than a few in memory.
pub(crate) fn rewrite(text: &str, out: &mut dyn Write) -> Result<(), Error> {
    let mut gap = "";
    read::each_game(text, |game| {
        write!(out, "{gap}{game}").map_err(Error::Io)?;
        gap = write::GAP_BETWEEN_GAMES;
        Ok(())
    })
}

pub(crate) fn have_same_play(first: &[Record], second: &[Record]) -> bool {
    let is_same = |(a, b): (&Record, &Record)| a.board == b.board && a.result() == b.result();
    first.len() == second.len() && first.iter().zip(second).all(is_same)
}
