//! How oihan trims, splits and quotes its users' text. It has no dependencies, so that the rule
//! crates can share it with the crates that read files.
//!
//! This crate is an implementation detail of `oihan` and makes no promise of a stable interface.

/// Enough of a user's text to recognise it by, and short enough to leave a message on one line.
const QUOTED_CHARACTERS: usize = 60;

/// Whether a character shows as nothing: white space, or one of the zero-width characters that come
/// along with text copied from a web page or an editor.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// A value, such as a position or a move, without the [blanks](is_blank) around it.
///
/// ```
/// assert_eq!(oihan_text::trimmed("\u{200b} 8/5 6/5\r\n"), "8/5 6/5");
/// ```
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_blank)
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
