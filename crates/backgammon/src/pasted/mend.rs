//! Undoing what links, forums and word processors do to an ID.

use std::borrow::Cow;
use std::ops::Range;

use crate::xgid::{self, BOARD_CHARACTERS};

/// The fields of an XGID that come after its board.
const FIELDS: usize = 9;

/// What pages put into a long word so that it may break, and what they use for a hyphen.
const STAND_INS: [(&str, &str); 8] = [
    ("\u{200b}", ""), // zero-width space
    ("\u{ad}", ""),   // soft hyphen
    ("<wbr>", ""),
    ("\u{2010}", "-"), // typographic hyphen
    ("\u{2011}", "-"), // non-breaking hyphen
    ("\u{2212}", "-"), // minus sign
    ("\\-", "-"),      // Markdown
    ("\\+", "+"),
];

/// How a web address writes the characters of an ID that it reserves.
const ESCAPES: [(&str, &str); 4] = [("%3A", ":"), ("%2F", "/"), ("%2B", "+"), ("%3D", "=")];

const XGID_LABEL: &str = "XGID=";

const EN_DASH: char = '–';
const EM_DASH: char = '—';
const DASHES: [char; 2] = [EN_DASH, EM_DASH];

/// Forums make an em dash of three hyphens, and phones of two. An en dash always stands for two.
const EM_DASH_MEANINGS: [&str; 2] = ["---", "--"];

pub fn mended(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('%') {
        for (escape, character) in ESCAPES {
            let replaced = text.replace(escape, character);
            text = replaced.replace(&escape.to_lowercase(), character).into();
        }
    }
    for (stand_in, meaning) in STAND_INS {
        if text.contains(stand_in) {
            text = text.replace(stand_in, meaning).into();
        }
    }
    if text.contains(DASHES) {
        text = with_hyphens(&text).into();
    }
    if text.contains(XGID_LABEL) {
        text = unwrapped(&text).into();
    }
    text
}

/// Joins the two parts of each XGID that the end of a line, or a forum's added space, has cut.
fn unwrapped(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    for piece in text.split_inclusive(XGID_LABEL) {
        let follows_label = mended.ends_with(XGID_LABEL);
        match gap_in_xgid(piece).filter(|_| follows_label) {
            Some(gap) => mended.extend([&piece[..gap.start], &piece[gap.end..]]),
            None => mended.push_str(piece),
        }
    }
    mended
}

/// The gap after an XGID's start, if it lacks fields and the next word has just those.
fn gap_in_xgid(text: &str) -> Option<Range<usize>> {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && c != ':' && c != '-';
    let start = &text[..text.find(is_outside)?];

    // Mail quotes each line with this mark.
    let after_gap = text[start.len()..].trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    let rest = after_gap.split(is_outside).next()?;

    let joined = [start, rest].concat();
    let (board, fields) = joined.split_once(':')?;
    let is_whole = board.len() == BOARD_CHARACTERS && fields.split(':').count() == FIELDS;

    // Older versions leave out the last field, so an ID that lacks only that is not cut.
    let is_cut = start.trim_end_matches(':').split(':').count() < FIELDS;
    (is_cut && is_whole).then_some(start.len()..text.len() - after_gap.len())
}

fn with_hyphens(text: &str) -> String {
    let ends_a_board = |c: char| xgid::count_of(c).is_none() && !DASHES.contains(&c);

    let mut mended = String::with_capacity(text.len());
    for piece in text.split_inclusive(ends_a_board) {
        match piece.strip_suffix(':').and_then(whole_board) {
            Some(board) => mended.extend([&board, ":"]),
            None => mended.push_str(piece),
        }
    }
    mended
}

/// An XGID's board with its hyphens back, if some reading of its dashes gives the right length.
fn whole_board(board: &str) -> Option<String> {
    let board = board.replace(EN_DASH, "--");
    let mut readings = EM_DASH_MEANINGS
        .into_iter()
        .map(|hyphens| board.replace(EM_DASH, hyphens));

    readings.find(|reading| reading.len() == BOARD_CHARACTERS)
}
