//! Jellyfish-style match files: `.mat` and `.txt`, with a numbered row for each two turns.

mod lines;
mod read;
mod snowie;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// A name as it can stand in a score line. gnubg cannot read an empty one.
fn column_name(name: &str, seat: usize) -> String {
    let words: Vec<&str> = name
        .split(|c: char| c.is_whitespace() || c.is_control() || ":;,#)".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        format!("Player {}", seat + 1)
    } else {
        words
            .join(" ")
            .chars()
            .take(30)
            .collect::<String>()
            .trim_end()
            .into()
    }
}
