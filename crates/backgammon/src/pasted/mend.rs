//! Undoing what links, forums and word processors do to an ID.

use std::borrow::Cow;

use crate::xgid::{self, BOARD_CHARACTERS};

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
    text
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
