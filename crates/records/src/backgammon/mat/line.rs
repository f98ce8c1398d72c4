//! Telling what one line of a match file is.

use oihan_files::{is_blank, numbered_lines, quoted, trimmed};

use super::entry::starts_entry;
use super::row::row_number;
use super::set_position::SetPosition;
use super::{BEAVER_TAG, CUBE_LIMIT_TAG, JACOBY_TAG};
use crate::backgammon::agreement::{CRAWFORD_TAG, VARIATION_TAG};
use crate::tags::{self, Tag};

/// eXtreme Gammon's match length for money play.
const UNLIMITED: &str = "99999";

pub enum Line<'a> {
    Blank,
    /// The tags on a line, and the line's text for where it counts as a comment.
    Tags(Vec<Tag>, &'a str),
    Comment(&'a str),
    SetPosition(SetPosition),
    Length(u16),
    NewGame,
    /// It starts with a row's number or an entry.
    Row,
    Other,
}

impl<'a> Line<'a> {
    pub fn classify(line: &'a str) -> Result<Line<'a>, String> {
        let text = trimmed(line);
        let Some(first_word) = text.split(is_blank).next().filter(|word| !word.is_empty()) else {
            return Ok(Line::Blank);
        };

        let comment = text.strip_prefix([';', '#']).map(trimmed);
        let unmarked = comment.unwrap_or(text);
        if let Some(position) = SetPosition::parse(unmarked)? {
            return Ok(Line::SetPosition(position));
        }
        if let Some(tags) = parse_tags(unmarked)? {
            return Ok(Line::Tags(tags, unmarked));
        }

        Ok(if let Some(comment) = comment {
            Line::Comment(comment)
        } else if let Some(length) = written_length(text) {
            Line::Length(parse_length(length)?)
        } else if is_game_heading(text) {
            Line::NewGame
        } else if row_number(first_word).is_some() || starts_entry(first_word) {
            Line::Row
        } else {
            Line::Other
        })
    }
}

/// The usual name of a tag that changes the game, and so may never pass for a comment.
pub fn rule_named(name: &str) -> Option<&'static str> {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(char::is_alphanumeric);

    match letters.strip_suffix("rule").unwrap_or(&letters) {
        "variation" | "variant" => Some(VARIATION_TAG),
        "crawford" => Some(CRAWFORD_TAG),
        "jacoby" => Some(JACOBY_TAG),
        "beaver" | "beavers" => Some(BEAVER_TAG),
        "cubelimit" | "maxcube" => Some(CUBE_LIMIT_TAG),
        _ => None,
    }
}

fn parse_tags(text: &str) -> Result<Option<Vec<Tag>>, String> {
    let mut rest = text;
    let found: Vec<Tag> = std::iter::from_fn(|| tags::take(&mut rest)).collect();

    let unread = trimmed(rest).strip_prefix('[').unwrap_or("");
    let name = unread.split(|c: char| !c.is_alphabetic()).next();
    if name.and_then(rule_named).is_some() {
        let text = quoted(text);
        return Err(format!("{text} is not a tag such as [Crawford \"Off\"]"));
    }
    Ok((!found.is_empty()).then_some(found))
}

/// The first word of `7 point match`, `7-point match` or `7pt match`.
fn written_length(text: &str) -> Option<&str> {
    let is_gap = |c: char| is_blank(c) || c == '-' || c == '.';
    let digits = text.find(|c: char| !c.is_ascii_digit())?;
    let (length, rest) = text.split_at(digits);

    let mut words = rest.split(is_gap).filter(|word| !word.is_empty());
    let is_points = tags::is_among(words.next()?, &["point", "points", "pt", "pts"]);
    let is_match = words.next()?.eq_ignore_ascii_case("match");
    (digits > 0 && is_points && is_match).then_some(length)
}

fn parse_length(length: &str) -> Result<u16, String> {
    if length == UNLIMITED {
        return Ok(0);
    }
    let too_long = |_| format!("{} is not a match length", quoted(length));
    length.parse().map_err(too_long)
}

/// Whether it has a match's length, or a game's first row of moves.
pub fn is_match_file(text: &str) -> bool {
    let is_telling = |line: &str| {
        let is_first_row = line
            .strip_prefix("1)")
            .is_some_and(|row| row.contains(':') && row.contains('/'));
        is_first_row || written_length(line).is_some()
    };
    numbered_lines(text).any(|(_, line)| is_telling(trimmed(line)))
}

/// `Game 1`, also as `Game #1` or `Game1`.
fn is_game_heading(text: &str) -> bool {
    let Some((word, rest)) = text.split_at_checked("game".len()) else {
        return false;
    };
    let number = rest.trim_start_matches(|c| is_blank(c) || c == '#');
    word.eq_ignore_ascii_case("game") && number.starts_with(|c: char| c.is_ascii_digit())
}

/// `Ann : 0    Bob : 0`, left and then right.
pub struct ScoreLine<'a> {
    pub names: [&'a str; 2],
    pub score: [u32; 2],
}

impl<'a> ScoreLine<'a> {
    pub fn parse(line: &'a str) -> Option<ScoreLine<'a>> {
        let (head, right_score) = line.rsplit_once(':')?;
        let right_score = trimmed(right_score).parse().ok()?;

        // A name may have colons too, so the left score's is the first that a number follows.
        for (colon, _) in head.match_indices(':') {
            let after = head[colon + 1..].trim_start();
            let right_name = after.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &after[..after.len() - right_name.len()];

            if let Ok(left_score) = digits.parse()
                && right_name.starts_with(char::is_whitespace)
            {
                return Some(ScoreLine {
                    names: [&head[..colon], right_name].map(without_rating),
                    score: [left_score, right_score],
                });
            }
        }
        None
    }
}

/// FIBS writes a rating after each name, as in `Ann,1666`.
fn without_rating(name: &str) -> &str {
    let is_rating = |text: &str| {
        text.len() >= 3
            && text
                .chars()
                .all(|c| c.is_ascii_digit() || c == '.' || c == '/')
    };
    match name.rsplit_once(',') {
        Some((name, rating)) if is_rating(rating.trim()) => trimmed(name),
        _ => trimmed(name),
    }
}
