//! Reading games, a line at a time.

use oihan_baso::Colour;
use oihan_files::{is_blank, numbered_lines, quoted, trimmed};

use super::set_up::SetUp;
use super::{RESERVED, Record, UNFINISHED};
use crate::error::{Error, Fault};
use crate::storage;
use crate::tags::{self, Tag};

/// Every game takes about 300 bytes of memory, however short its text. So past this many games,
/// there must have been [`SHORTEST_GAME`] bytes for each.
const ANY_GAMES: usize = 10_000;

/// The length of `e2e3 *` and a line end. No game with a move, a tag or a remark is shorter.
const SHORTEST_GAME: usize = 7;

/// What may follow a move. The first three are kept as comments.
const MARKS: [char; 5] = ['!', '?', '$', '+', '#'];

/// Whether the text starts as this format does.
#[cfg(feature = "backgammon")]
pub fn is_record(text: &str) -> bool {
    let mut lines = numbered_lines(text).map(|(_, line)| trimmed(line));
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with([';', '%'])) else {
        return false;
    };

    let mut unnumbered = line.trim_start_matches(|c: char| is_move_number(c) || is_blank(c));
    let first_move = take_word(&mut unnumbered).trim_end_matches(MARKS);
    line.starts_with(['[', '{']) || first_move.parse::<oihan_baso::Move>().is_ok()
}

/// Hands each game to `keep` as soon as it is complete, so that they need not all be in memory.
pub fn each_game(
    text: &str,
    mut keep: impl FnMut(Record) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = Reader {
        line: 1,
        ..Reader::default()
    };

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

/// What a record says of how its game ended.
#[derive(Clone, Copy, PartialEq)]
enum Stated {
    Unfinished,
    /// With its winner, or `None` for a draw.
    Finished(Option<Colour>),
}

impl Stated {
    fn parse(word: &str) -> Option<Stated> {
        // Word processors lengthen the dash.
        let mut scores = word.split(['-', '–', ':']).map(str::trim);
        let winner = match (scores.next()?, scores.next(), scores.next()) {
            (UNFINISHED, None, _) => return Some(Stated::Unfinished),
            ("1", Some("0"), None) => Some(Colour::White),
            ("0", Some("1"), None) => Some(Colour::Black),
            (half @ ("1/2" | "½" | "0.5"), other, None) if other.unwrap_or(half) == half => None,
            _ => return None,
        };
        Some(Stated::Finished(winner))
    }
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

#[derive(Default)]
struct Reader {
    game: Record,
    /// What the tags of `game` say of its board.
    set_up: SetUp,
    /// The game before `game`. A comment after its result may still be added to it.
    ended: Option<Record>,
    /// The game before `ended`, until it is handed over.
    complete: Option<Record>,
    games_ended: usize,
    /// The tags of `game` are over.
    is_in_moves: bool,
    comment: Option<OpenComment>,
    /// The line that a fault is blamed on.
    line: usize,
    /// The bytes of all words, tags and comments so far, with one for the space after each.
    bytes_read: usize,
}

impl Reader {
    fn has_game_begun(&self) -> bool {
        self.is_in_moves || !self.game.tags.is_empty()
    }

    /// PGN's escape.
    fn is_for_other_programs(&self, line: &str) -> bool {
        self.comment.is_none() && trimmed(line).starts_with('%')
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

        if let Some(rest) = line.strip_prefix('{') {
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
        let is_between_games = !self.has_game_begun();
        let game = match &mut self.ended {
            Some(ended) if is_between_games => ended,
            _ => &mut self.game,
        };

        let comment = game.comments.entry(game.board.moves().len()).or_default();
        if !comment.is_empty() {
            comment.push(' ');
        }
        comment.push_str(text);
    }

    fn add_tag(&mut self, (name, value): Tag) -> Result<(), Fault> {
        if self.is_in_moves {
            self.end_game()?;
        }
        if name.eq_ignore_ascii_case("Result") {
            check_result(value.trim())?;
        }
        self.set_up.add_tag(&name, value.trim(), self.line)?;
        self.game.tags.push((name, value));
        Ok(())
    }

    fn add_word(&mut self, word: &str) -> Result<(), Fault> {
        if let Some(result) = Stated::parse(word) {
            return self.end_game_with(result);
        }
        self.begin_moves()?;

        let word = without_move_number(word);
        let (mv, mark) = word.split_at(word.find(MARKS).unwrap_or(word.len()));
        if !mv.is_empty() {
            self.game.board.push(mv.parse()?)?;
        }
        self.add_comment(mark.trim_matches(['+', '#']));
        Ok(())
    }

    /// Sets up the board, now that all its tags are known, unless that has been done.
    fn begin_moves(&mut self) -> Result<(), Fault> {
        if !self.is_in_moves {
            self.is_in_moves = true;
            let set_up = std::mem::take(&mut self.set_up);
            self.game.board = set_up.board().inspect_err(|_| self.line = set_up.line())?;
        }
        Ok(())
    }

    /// Ends a game that stops without a result after its moves, if one has begun.
    fn end_game(&mut self) -> Result<(), Fault> {
        if self.has_game_begun() {
            self.end_game_with(Stated::Unfinished)?;
        }
        Ok(())
    }

    fn end_game_with(&mut self, after_moves: Stated) -> Result<(), Fault> {
        self.begin_moves()?;
        let mut game = std::mem::take(&mut self.game);
        self.is_in_moves = false;

        settle(&mut game, after_moves)?;
        game.tags
            .retain(|(name, _)| !tags::is_among(name, &RESERVED));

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

fn check_result(value: &str) -> Result<(), Fault> {
    if Stated::parse(value).is_none() && !matches!(value, "" | "?") {
        let shown = quoted(value);
        return Err(format!("the result is {shown}, not 1-0, 0-1, 1/2-1/2 or *").into());
    }
    Ok(())
}

/// Checks the stated result against the moves, and keeps it if they did not end the game.
fn settle(game: &mut Record, after_moves: Stated) -> Result<(), Fault> {
    let in_tag = game.tag("Result").and_then(Stated::parse);
    let winner = match (after_moves, in_tag) {
        (Stated::Finished(first), Some(Stated::Finished(second))) if first != second => {
            return Err("the result contradicts the Result tag".into());
        }
        (Stated::Finished(winner), _) | (_, Some(Stated::Finished(winner))) => winner,
        _ => return Ok(()),
    };

    match game.board.outcome() {
        Some(outcome) if outcome.winner != winner => {
            return Err(format!("the result contradicts the moves: {outcome}").into());
        }
        Some(_) => {}
        None => game.decided = Some(winner),
    }
    Ok(())
}
