//! One game in the style of PGN: tags, numbered moves, `{comments}` and a result.

mod read;
mod write;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use crate::error::Fault;
use crate::{Error, storage, tags};
pub use read::first_tag;
#[cfg(feature = "backgammon")]
pub(crate) use read::is_record;
pub(crate) use read::parse_all;
pub(crate) use write::{Games, continued};

/// Version 1 has only the usual game of Baso Xake, which is still written in it.
pub(crate) const FIRST_VERSION: &str = "1";
pub(crate) const VERSION: &str = "2";

/// The result of a game in progress.
const UNFINISHED: &str = "*";

/// Tags that stand for fields of the record, and are written from them.
const RESERVED: [&str; 5] = ["Variant", "FormatVersion", "Result", "FEN", "SetUp"];

/// A board as records tell of it. Its *plies* are its moves and any rolls.
pub trait Recorded: PartialEq {
    /// The tags besides `FEN` that [`Recorded::set_up_tags`] may give.
    const RULE_TAGS: &[&str] = &[];

    /// The game's name, and the version of the format that it needs.
    fn heading(&self) -> (String, &'static str);

    /// The tags that say how its start and its rules differ from the usual.
    fn set_up_tags(&self) -> Vec<(&'static str, String)>;

    /// The tags that hold the players' names.
    fn name_tags(&self) -> [&str; 2];

    /// The number of the move at its start.
    fn first_move_number(&self) -> u32 {
        1
    }

    /// How many plies have been made.
    fn plies(&self) -> usize;

    /// Each ply's player and word.
    fn words(&self) -> impl Iterator<Item = (usize, String)>;

    /// Whether `word` could be played after this many plies. Only a word that looks like a result,
    /// a move number or a comment is asked about.
    fn is_legal(&self, _plies: usize, _word: &str) -> bool {
        false
    }

    /// Makes the ply that `word` names.
    fn push_word(&mut self, word: &str) -> Result<(), Fault>;

    /// Once the moves have ended the game: its winner, or `None` for a draw.
    fn winner(&self) -> Option<Option<usize>>;

    /// Frees what only playing on needs.
    fn shrink_to_fit(&mut self) {}
}

/// What a game's tags say of its board. They may come in any order.
pub(crate) trait SetUp: Clone {
    type Board: Recorded;

    /// The most plies that the games of one text may have in memory.
    const MOST_PLIES: usize = usize::MAX;

    /// Takes note of a tag other than `FEN`, if it concerns the rules.
    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), Fault>;

    /// The game before its first move.
    fn board(&self, fen: Option<&str>) -> Result<Self::Board, Fault>;
}

/// One game on a board of the type `B`. It displays as the text of a record, and
/// [`any::Record`](crate::any::Record) has an example.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct GameRecord<B> {
    /// Names and values, such as `Date`. A player's name is under that side's, such as `White`.
    pub tags: Vec<(String, String)>,
    /// The start, and the moves and rolls since.
    pub board: B,
    /// Comments by the number of moves and rolls before them. Variations and marks such as `!?` are
    /// kept here as text.
    pub comments: BTreeMap<usize, String>,
    /// For a game that ended by resignation or agreement: its winner, who is 0 for the player who
    /// starts a game and 1 for the other, or `Some(None)` for a draw.
    pub decided: Option<Option<usize>>,
}

impl<B> From<B> for GameRecord<B> {
    fn from(board: B) -> Self {
        GameRecord {
            tags: Vec::new(),
            board,
            comments: BTreeMap::new(),
            decided: None,
        }
    }
}

impl<B: Recorded> GameRecord<B> {
    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::find(&self.tags, name)
    }

    /// The players' names, or else their sides'.
    pub fn names(&self) -> [String; 2] {
        let sides = self.board.name_tags();
        sides.map(|side| self.tag(side).unwrap_or(side).to_owned())
    }

    /// Names player 0 or 1. A tag that is there already keeps its place.
    pub fn set_name(&mut self, player: usize, name: &str) {
        let side = self.board.name_tags()[player];
        let mut tags = self.tags.iter_mut();
        match tags.find(|(own, _)| own.eq_ignore_ascii_case(side)) {
            Some((_, value)) => *value = name.into(),
            None => self.tags.push((side.into(), name.into())),
        }
    }

    /// `1-0` if the player who starts a game has won, `0-1`, `1/2-1/2`, or `*` while play goes on.
    pub fn result(&self) -> &'static str {
        result_text(self.board.winner().or(self.decided))
    }

    /// Sets [`GameRecord::decided`] from such a text.
    pub fn set_result(&mut self, result: &str) -> Result<(), Error> {
        let stated = read::parse_result(result);
        self.decided = stated.map_err(|why| Error::InvalidRecord(why.to_string()))?;
        Ok(())
    }

    /// The same record on another type of board.
    pub fn with_board<C>(&self, board: C) -> GameRecord<C> {
        GameRecord {
            tags: self.tags.clone(),
            board,
            comments: self.comments.clone(),
            decided: self.decided,
        }
    }

    /// Writes games to a file, replacing it in one step.
    pub fn save(records: &[Self], path: impl AsRef<Path>) -> Result<(), Error> {
        storage::save_with(path.as_ref(), |out| {
            write!(out, "{}", Games(records)).map_err(Error::Io)
        })
    }
}

fn result_text(winner: Option<Option<usize>>) -> &'static str {
    match winner {
        Some(Some(0)) => "1-0",
        Some(Some(_)) => "0-1",
        Some(None) => "1/2-1/2",
        None => UNFINISHED,
    }
}

fn is_reserved<B: Recorded>(tag: &str) -> bool {
    tags::is_among(tag, &RESERVED) || tags::is_among(tag, B::RULE_TAGS)
}

pub(crate) fn load<S: SetUp>(path: &Path, set_up: S) -> Result<Vec<GameRecord<S::Board>>, Error> {
    storage::load(path, |bytes| parse_all(&oihan_files::decode(bytes), set_up))
}

pub(crate) fn only<T>(games: Vec<T>) -> Result<T, Error> {
    match <[T; 1]>::try_from(games) {
        Ok([only]) => Ok(only),
        Err(games) => Err(Error::InvalidRecord(format!(
            "the text has {} games, not one",
            games.len()
        ))),
    }
}

/// Writes the games of a text as [`GameRecord::save`] would, with no more than a few in memory.
pub(crate) fn rewrite(text: &str, set_up: impl SetUp, out: &mut dyn Write) -> Result<(), Error> {
    let mut gap = "";
    read::each_game(text, set_up, |game| {
        write!(out, "{gap}{game}").map_err(Error::Io)?;
        gap = write::GAP_BETWEEN_GAMES;
        Ok(())
    })
}

pub(crate) fn have_same_play<B: Recorded>(own: &[GameRecord<B>], other: &[GameRecord<B>]) -> bool {
    let mut pairs = own.iter().zip(other);
    own.len() == other.len() && pairs.all(|(a, b)| a.board == b.board && a.result() == b.result())
}
