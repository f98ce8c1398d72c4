//! Results go to standard output. Remarks and progress bars go to standard error.

pub mod backgammon;
mod table;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use oihan_files::{at, printable, write_atomically};
use serde::Serialize;

pub use table::{Column, Table};

use crate::Result;

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub fn say(text: impl Display) -> Result {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints a result for `--json`. Its fields are a promise, and `docs/json.md` lists them.
pub fn say_json(value: &impl Serialize) -> Result {
    say(serde_json::to_string_pretty(value)?)
}

/// A JSON list that is printed an entry at a time, so that a long one takes no memory.
#[derive(Default)]
pub struct JsonList {
    has_begun: bool,
}

impl JsonList {
    pub fn push(&mut self, entry: &impl Serialize) -> Result {
        let text = textwrap::indent(&serde_json::to_string_pretty(entry)?, "  ");
        let opening = if self.has_begun { ',' } else { '[' };
        self.has_begun = true;
        Ok(write!(io::stdout(), "{opening}\n{text}")?)
    }

    pub fn finish(self) -> Result {
        say(if self.has_begun { "\n]" } else { "[]" })
    }
}

/// Writes a file, and remarks on it.
pub fn write_file(path: &Path, text: &str) -> Result {
    write_atomically(path, text.as_bytes()).map_err(|error| at(error, path))?;
    remark(format!("wrote {}", path.display()));
    Ok(())
}

/// Prints a remark that is not part of the result.
pub fn remark(text: impl Display) {
    // If standard error has gone, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// A bar that is hidden unless standard error is a terminal, and is wiped when it is dropped.
pub fn progress_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}")
        .expect("the template is well formed");

    ProgressBar::new(total)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// A chance from 0 to 1, as a percentage with this many decimals.
pub fn percent(chance: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * chance)
}

/// A number with its noun, such as `1 point` or `2 points`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// The `game` field of the JSON outputs that either game may give.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GameName {
    Backgammon,
    Baso,
}
