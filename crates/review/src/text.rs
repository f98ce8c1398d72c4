//! Users' text and figures, as reports show them.

use oihan_files::printable;

/// A name that is safe to print. Records may leave it empty.
pub fn shown(name: &str, fallback: &str) -> String {
    if name.trim().is_empty() {
        fallback.into()
    } else {
        printable(name)
    }
}

/// A comment that is safe to print, with its line breaks kept.
pub fn printable_lines(text: &str) -> String {
    let lines = text.lines().map(|line| printable(&line.replace('\t', " ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// A share from 0 to 1 as a percentage with one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
