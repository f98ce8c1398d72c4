//! Reading games, a line at a time.

use std::collections::BTreeMap;

use oihan_files::{is_blank, numbered_lines, quoted, trimmed};

use super::{FIRST_VERSION, GameRecord, Recorded, SetUp, UNFINISHED, VERSION};
use super::{is_reserved, result_text};
use crate::error::{Error, Fault};
use crate::storage;
use crate::tags::{self, Tag};

/// Every game takes about 300 bytes of memory, however short its text. So past this many games,
/// there must have been [`SHORTEST_GAME`] bytes for each.
const ANY_GAMES: usize = 10_000;

/// The length of `e2e3 *` and a line end. No game with a move, a tag or a remark is shorter.
const SHORTEST_GAME: usize = 7;

/// A longer word is never taken whole for a move that looks like something else.
const LONGEST_WORD: usize = 256;

/// What starts a mark after a move, which is kept as a comment.
const MARKS: [char; 3] = ['!', '?', '$'];
/// What chess players put after a move.
const CHECKS: [char; 2] = ['+', '#'];

/// Whether the text starts as this format does.
#[cfg(feature = "backgammon")]
pub fn is_record(text: &str) -> bool {
    let mut lines = numbered_lines(text).map(|(_, line)| trimmed(line));
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with([';', '%'])) else {
        return false;
    };

    // Only Baso Xake's games can do without the tag that names them.
    #[cfg(feature = "baso")]
    {
        let mut unnumbered = line.trim_start_matches(|c: char| is_move_number(c) || is_blank(c));
        let (first_move, _) = split_off_mark(take_word(&mut unnumbered));
        if first_move.parse::<oihan_baso::Move>().is_ok() {
            return true;
        }
    }
    line.starts_with(['[', '{'])
}

/// The line and the value of the first tag with this name in the text of a record.
pub fn first_tag(text: &str, name: &str) -> Option<(usize, String)> {
    numbered_lines(text).find_map(|(number, mut line)| {
        let mut tags = std::iter::from_fn(|| tags::take(&mut line));
        let (_, value) = tags.find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some((number, trimmed(&value).into()))
    })
}

pub fn parse_all<S: SetUp>(text: &str, set_up: S) -> Result<Vec<GameRecord<S::Board>>, Error> {
    let mut games = Vec::new();
    let mut plies = 0;
    each_game(text, set_up, |game| {
        plies += game.board.plies();
        check_length::<S>(plies).map_err(|why| Error::InvalidRecord(why.to_string()))?;
        games.push(game);
        Ok(())
    })?;
    Ok(games)
}

/// Hands each game to `keep` as soon as it is complete, so that they need not all be in memory.
pub fn each_game<S: SetUp>(
    text: &str,
    set_up: S,
    mut keep: impl FnMut(GameRecord<S::Board>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = Reader::new(set_up);

    for (number, mut line) in numbered_lines(storage::checked(text)?) {
        reader.line = number;
        if reader.is_for_other_programs(line) {
            continue;
        }

        while reader.skip_to_next(&mut line) {
            let taken = reader.take_next(&mut line);
            taken.map_err(|why| Error::at(reader.line, why))?;
            reader.complete.take().map_or(Ok(()), &mut keep)?;
        }
    }

    reader.finish()?;
    let mut last_games = reader.complete.into_iter().chain(reader.ended);
    last_games.try_for_each(keep)
}

/// What a record says of how its game ended, as [`GameRecord::decided`] has it.
type Stated = Option<Option<usize>>;

fn as_result(word: &str) -> Option<Stated> {
    // Word processors lengthen the dash.
    let mut scores = word.split(['-', '–', ':']).map(str::trim);
    let winner = match (scores.next()?, scores.next(), scores.next()) {
        (UNFINISHED, None, _) => return Some(None),
        ("1", Some("0"), None) => Some(0),
        ("0", Some("1"), None) => Some(1),
        (half @ ("1/2" | "½" | "0.5"), other, None) if other.unwrap_or(half) == half => None,
        _ => return None,
    };
    Some(Some(winner))
}

pub fn parse_result(text: &str) -> Result<Stated, Fault> {
    let refusal = || format!("the result is {}, not 1-0, 0-1, 1/2-1/2 or *", quoted(text));
    Ok(as_result(text).ok_or_else(refusal)?)
}

/// A comment or a variation, which may go on for several lines.
struct OpenComment {
    line: usize,
    text: String,
    /// How many parentheses of a variation are open, or 0 in a comment.
    depth: usize,
}

impl OpenComment {
    /// Takes its share of `line`, and says whether it ends there.
    fn take_from(&mut self, line: &mut &str) -> bool {
        let mut characters = line.chars();
        let mut is_closed = false;

        while !is_closed && let Some(c) = characters.next() {
            if c == '\\' && characters.as_str().starts_with(['\\', '}']) {
                self.text.extend(characters.next());
            } else if self.depth > 0 {
                self.text.push(c);
                self.depth += usize::from(c == '(');
                self.depth -= usize::from(c == ')');
                is_closed = self.depth == 0;
            } else if c == '}' {
                is_closed = true;
            } else {
                self.text.push(c);
            }
        }

        *line = characters.as_str();
        self.text.push('\n');
        is_closed
    }
}

/// The game that is being read.
struct Draft<S: SetUp> {
    tags: Vec<Tag>,
    comments: BTreeMap<usize, String>,
    set_up: S,
    /// It can be read only once the rules are known.
    fen: Option<String>,
    /// The line of the tag that gives the starting position.
    start_line: Option<usize>,
    /// There is one once the tags are over.
    board: Option<S::Board>,
}

impl<S: SetUp> Draft<S> {
    fn new(set_up: S) -> Draft<S> {
        Draft {
            tags: Vec::new(),
            comments: BTreeMap::new(),
            set_up,
            fen: None,
            start_line: None,
            board: None,
        }
    }

    fn has_begun(&self) -> bool {
        self.board.is_some() || !self.tags.is_empty()
    }

    /// A game's words are its own affair, and may look like anything else in a record.
    fn is_legal(&self, word: &str) -> bool {
        let is_legal_on = |board: &S::Board| board.is_legal(board.plies(), word);
        match &self.board {
            Some(board) => is_legal_on(board),
            None if word.starts_with(['[', '{', ';', '%']) => false,
            None => (self.set_up.board(self.fen.as_deref())).is_ok_and(|it| is_legal_on(&it)),
        }
    }
}

struct Reader<S: SetUp> {
    /// The set-up of a game with no tags.
    usual: S,
    game: Draft<S>,
    /// The game before `game`. A comment after its result may still be added to it.
    ended: Option<GameRecord<S::Board>>,
    /// The game before `ended`, until it is handed over.
    complete: Option<GameRecord<S::Board>>,
    games_ended: usize,
    comment: Option<OpenComment>,
    /// The line that a fault is blamed on.
    line: usize,
    /// The bytes of all words, tags and comments so far, with one for the space after each.
    bytes_read: usize,
}

impl<S: SetUp> Reader<S> {
    fn new(usual: S) -> Reader<S> {
        Reader {
            game: Draft::new(usual.clone()),
            usual,
            ended: None,
            complete: None,
            games_ended: 0,
            comment: None,
            line: 1,
            bytes_read: 0,
        }
    }

    /// PGN's escape.
    fn is_for_other_programs(&self, line: &str) -> bool {
        let line = trimmed(line);
        self.comment.is_none() && line.starts_with('%') && !self.game.is_legal(up_to_blank(line))
    }

    /// Takes any open comment and blanks off the line, and says whether something is left.
    fn skip_to_next(&mut self, line: &mut &str) -> bool {
        if let Some(mut open) = self.comment.take() {
            if !open.take_from(line) {
                self.comment = Some(open);
                return false;
            }
            self.bytes_read += open.text.len();
            self.add_comment(&open.text);
        }

        *line = line.trim_start_matches(is_blank);
        !line.is_empty()
    }

    /// Takes a tag, a word or the start of a comment off the line.
    fn take_next(&mut self, line: &mut &str) -> Result<(), Fault> {
        let length = line.len();

        let whole = up_to_blank(line);
        if !whole.chars().all(char::is_alphanumeric) && self.game.is_legal(whole) {
            self.push(whole)?;
            *line = &line[whole.len()..];
        } else if let Some(rest) = line.strip_prefix('{') {
            self.open_comment("", 0);
            *line = rest;
        } else if let Some(rest) = line.strip_prefix('(') {
            self.open_comment("(", 1);
            *line = rest;
        } else if let Some(rest) = line.strip_prefix(';') {
            self.add_comment(rest);
            *line = "";
        } else if line.starts_with('[') {
            let Some(tag) = tags::take(line) else {
                return Err(
                    format!("{} is not a tag such as [White \"Name\"]", quoted(line)).into(),
                );
            };
            self.add_tag(tag)?;
        } else {
            self.add_word(take_word(line))?;
        }

        self.bytes_read += length - line.len() + 1;
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Error> {
        if let Some(open) = &self.comment {
            let why = "this comment or variation is never closed";
            return Err(Error::at(open.line, why));
        }
        self.end_game().map_err(|why| Error::at(self.line, why))?;

        if self.ended.is_none() {
            return Err(Error::at(self.line, "there is no game"));
        }
        Ok(())
    }

    fn open_comment(&mut self, text: &str, depth: usize) {
        self.comment = Some(OpenComment {
            line: self.line,
            text: text.into(),
            depth,
        });
    }

    fn add_comment(&mut self, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }

        // A comment after the result belongs to the game that has just ended.
        let (comments, plies) = match (&mut self.ended, &self.game.board) {
            (Some(ended), _) if !self.game.has_begun() => {
                (&mut ended.comments, ended.board.plies())
            }
            (_, board) => (
                &mut self.game.comments,
                board.as_ref().map_or(0, Recorded::plies),
            ),
        };

        let comment = comments.entry(plies).or_default();
        if !comment.is_empty() {
            comment.push(' ');
        }
        comment.push_str(text);
    }

    fn add_tag(&mut self, (name, value): Tag) -> Result<(), Fault> {
        if self.game.board.is_some() {
            self.end_game()?;
        }

        let game = &mut self.game;
        let text = trimmed(&value);
        match name.to_ascii_lowercase().as_str() {
            "result" if !matches!(text, "" | "?") => drop(parse_result(text)?),
            "formatversion" => check_version(text)?,
            "fen" => {
                game.fen = Some(text.into());
                game.start_line = Some(self.line);
            }
            other => game.set_up.add_tag(other, text)?,
        }
        game.tags.push((name, value));
        Ok(())
    }

    fn add_word(&mut self, word: &str) -> Result<(), Fault> {
        if self.game.is_legal(word) {
            return self.push(word);
        }
        if let Some(result) = as_result(word) {
            return self.end_game_with(result);
        }
        self.board()?;

        let (ply, mark) = split_off_mark(without_move_number(word));
        if !ply.is_empty() {
            self.push(ply)?;
        }
        self.add_comment(mark.trim_matches(CHECKS));
        Ok(())
    }

    fn push(&mut self, word: &str) -> Result<(), Fault> {
        let board = self.board()?;
        board.push_word(word)?;
        check_length::<S>(board.plies())
    }

    /// The board, which is set up as soon as all its tags are known.
    fn board(&mut self) -> Result<&mut S::Board, Fault> {
        let game = &mut self.game;
        if game.board.is_none() {
            let board = game.set_up.board(game.fen.as_deref());
            game.board =
                Some(board.inspect_err(|_| self.line = game.start_line.unwrap_or(self.line))?);
        }
        Ok(game.board.as_mut().expect("it has been set up"))
    }

    /// Ends a game that stops without a result after its moves, if one has begun.
    fn end_game(&mut self) -> Result<(), Fault> {
        if self.game.has_begun() {
            self.end_game_with(None)?;
        }
        Ok(())
    }

    fn end_game_with(&mut self, after_moves: Stated) -> Result<(), Fault> {
        self.board()?;
        let draft = std::mem::replace(&mut self.game, Draft::new(self.usual.clone()));
        let mut game = GameRecord {
            tags: draft.tags,
            board: draft.board.expect("it has been set up"),
            comments: draft.comments,
            decided: None,
        };

        settle(&mut game, after_moves)?;
        game.tags.retain(|(name, _)| !is_reserved::<S::Board>(name));

        if self.games_ended >= ANY_GAMES && self.games_ended * SHORTEST_GAME > self.bytes_read {
            return Err(
                format!("there are over {ANY_GAMES} games, and most of them are empty").into(),
            );
        }

        game.board.shrink_to_fit();
        game.tags.shrink_to_fit();
        self.complete = self.ended.replace(game);
        self.games_ended += 1;
        Ok(())
    }
}

/// The start of the line up to a blank. Looking far for one at every step would take quadratic time.
fn up_to_blank(line: &str) -> &str {
    let mut characters = line.char_indices().take(LONGEST_WORD);
    match characters.find(|&(_, c)| is_blank(c)) {
        Some((end, _)) => &line[..end],
        None if line.len() <= LONGEST_WORD => line,
        None => "",
    }
}

fn take_word<'a>(line: &mut &'a str) -> &'a str {
    let ends_word = |c: char| is_blank(c) || matches!(c, '{' | '(' | ';');
    let (word, rest) = line.split_at(line.find(ends_word).unwrap_or(line.len()));
    *line = rest;
    word
}

fn is_move_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.' || c == '…'
}

fn without_move_number(word: &str) -> &str {
    match word.rsplit_once(['.', '…']) {
        Some((number, rest)) if number.chars().all(is_move_number) => rest,
        _ => word,
    }
}

fn split_off_mark(word: &str) -> (&str, &str) {
    let (ply, mark) = word.split_at(word.find(MARKS).unwrap_or(word.len()));
    (ply.trim_end_matches(CHECKS), mark)
}

fn check_version(version: &str) -> Result<(), Fault> {
    if ![FIRST_VERSION, VERSION].contains(&version) {
        let shown = quoted(version);
        let known = format!("{FIRST_VERSION} or {VERSION}");
        return Err(
            format!("format version {shown} is not {known}, which this oihan reads").into(),
        );
    }
    Ok(())
}

fn check_length<S: SetUp>(plies: usize) -> Result<(), Fault> {
    if plies > S::MOST_PLIES {
        return Err(format!("there are over {} moves and rolls", S::MOST_PLIES).into());
    }
    Ok(())
}

/// Checks the stated result against the moves, and keeps it if they did not end the game.
fn settle(game: &mut GameRecord<impl Recorded>, after_moves: Stated) -> Result<(), Fault> {
    let in_tag = game.tag("Result").and_then(as_result).flatten();
    if after_moves.zip(in_tag).is_some_and(|(a, b)| a != b) {
        return Err("the result contradicts the Result tag".into());
    }

    let stated = after_moves.or(in_tag);
    match game.board.winner() {
        None => game.decided = stated,
        by_moves if stated.is_some() && stated != by_moves => {
            let result = result_text(by_moves);
            return Err(format!("the result contradicts the moves, which end {result}").into());
        }
        Some(_) => {}
    }
    Ok(())
}
