//! How oihan trims, splits and quotes its users' text. It has no dependencies, so that the rule
//! crates can share it with the crates that read files.
//!
//! This crate is an implementation detail of `oihan` and makes no promise of a stable interface.

/// Decoding a file removes its byte-order mark, but text that a caller decoded may still have one:
/// Rust's `read_to_string` and Python's `encoding="utf-8"` both keep it.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Enough of a user's text to recognise it by, and short enough to leave a message on one line.
const QUOTED_CHARACTERS: usize = 60;

/// A value, such as a position or a move, without white space or a byte-order mark around it.
///
/// ```
/// assert_eq!(oihan_text::trimmed("\u{feff} 8/5 6/5\r\n"), "8/5 6/5");
/// ```
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK)
}

/// A document without its byte-order mark. Its lines keep their numbers and their columns.
pub fn unmarked(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// Lines with their numbers from 1, whether they end in LF, CRLF or a bare CR.
///
/// ```
/// let lines: Vec<_> = oihan_text::numbered_lines("a\r\nb\rc").collect();
/// assert_eq!(lines, [(1, "a"), (2, "b"), (3, "c")]);
/// ```
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines)
}

/// Text made safe for a terminal: control and direction-changing characters become escapes.
///
/// ```
/// assert_eq!(oihan_text::printable("Iñaki\u{1b}[2J"), r"Iñaki\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || changes_direction {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Users' text as it may appear in a message: quoted, short and printable.
///
/// ```
/// assert_eq!(oihan_text::quoted("8/5\n"), r#""8/5\n""#);
/// assert!(oihan_text::quoted(&"x".repeat(100)).ends_with("x\"…"));
/// ```
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
