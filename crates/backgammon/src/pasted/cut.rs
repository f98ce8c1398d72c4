//! XGIDs that the end of a line, or a forum's added space, has cut in two.

use std::borrow::Cow;

use crate::xgid::BOARD_CHARACTERS;
use crate::{Cube, Error};

const LABEL: &str = "XGID=";

/// The fields of an XGID, with its board.
const FIELDS: usize = 10;

const ELLIPSES: [&str; 2] = ["...", "…"];

/// Splits the characters of an XGID off the start of `text`.
fn split_word(text: &str) -> (&str, &str) {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && c != ':' && c != '-';
    text.split_at(text.find(is_outside).unwrap_or(text.len()))
}

fn past_gap(text: &str) -> &str {
    // Mail quotes each line with this mark.
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '>')
}

fn count_fields(id: &str) -> usize {
    id.trim_end_matches(':').split(':').count()
}

/// Joins the parts of each labelled XGID whose first part is too short to be an ID.
pub fn unwrapped(text: &str) -> Cow<'_, str> {
    if !text.contains(LABEL) {
        return text.into();
    }

    let mut mended = String::with_capacity(text.len());
    for piece in text.split_inclusive(LABEL) {
        let (start, after) = split_word(piece);
        let (rest, _) = split_word(past_gap(after));

        if mended.ends_with(LABEL) && are_parts_of_one(start, rest) {
            mended.extend([start, past_gap(after)]);
        } else {
            mended.push_str(piece);
        }
    }
    mended.into()
}

fn are_parts_of_one(start: &str, rest: &str) -> bool {
    let joined = [start, rest].concat();
    let has_board = joined.find(':') == Some(BOARD_CHARACTERS);
    has_board && count_fields(start) < FIELDS - 1 && count_fields(&joined) == FIELDS
}

/// The XGID at the start of `text`. One that is cut in its match length or its cube limit looks
/// whole, since older versions leave out the limit. So the next word is part of it if that fits.
pub fn xgid_at_start(text: &str) -> Result<String, Error> {
    let (start, after) = split_word(text);
    if ELLIPSES.iter().any(|dots| after.starts_with(dots)) && may_lack_digits(start) {
        return Err(Error::InvalidId("the XGID is cut short".into()));
    }

    let (rest, beyond) = split_word(past_gap(after));
    let joined = without_punctuation(&[start, rest].concat()).to_owned();
    if has_whole_ending(&joined) && !is_number_in_prose(rest, beyond) {
        Ok(joined)
    } else {
        Ok(without_punctuation(start).to_owned())
    }
}

fn without_punctuation(id: &str) -> &str {
    id.trim_end_matches([':', '-'])
}

fn may_lack_digits(id: &str) -> bool {
    count_fields(id) < FIELDS || id.ends_with(":1")
}

/// Whether the last two fields are a match length and a cube limit, as programs write them.
fn has_whole_ending(id: &str) -> bool {
    let fields: Vec<&str> = id.splitn(FIELDS, ':').collect();
    let [.., length, limit] = fields[..] else {
        return false;
    };

    let is_limit = plain_number(limit).is_some_and(|power| power <= Cube::MAX_DOUBLINGS.into());
    fields.len() == FIELDS && plain_number(length).is_some() && is_limit
}

/// A number without the leading zero that the minutes of a time may have.
fn plain_number(field: &str) -> Option<u16> {
    let number = field.parse().ok()?;
    (number == 0 || !field.starts_with('0')).then_some(number)
}

/// Whether `word` starts a play such as `5/2`, an equity such as `0.72`, or a numbered list.
fn is_number_in_prose(word: &str, beyond: &str) -> bool {
    let goes_on = matches!(beyond.as_bytes(), [b'/' | b'.' | b',', b'0'..=b'9', ..]);
    goes_on || (word == "1" && beyond.starts_with('.'))
}
