//! Results go to standard output. Remarks and progress bars go to standard error.

pub mod backgammon;
mod table;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use oihan_files::{at, printable, write_atomically};
use serde::Serialize;

pub use table::{Column, Table};

use crate::Result;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Prints a line. If the reader has gone, the line is dropped, so that the command goes on to write
/// its files and to report its own failures.
pub fn say(text: impl Display) -> Result {
    print(format_args!("{text}\n"))
}

fn print(text: impl Display) -> Result {
    let printed = write!(io::stdout(), "{text}");
    if printed.as_ref().is_err_and(is_closed_pipe) {
        READER_HAS_GONE.store(true, Ordering::Relaxed);
        return Ok(());
    }
    Ok(printed?)
}

/// Whether standard output is no longer read. Work that would only be printed can then stop.
pub fn reader_has_gone() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Whether a reader such as `head` has seen enough, which is no failure.
pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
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
        print(format_args!("{opening}\n{text}"))
    }

    pub fn finish(self) -> Result {
        say(if self.has_begun { "\n]" } else { "[]" })
    }
}

/// Writes a file, and remarks on it.
pub fn write_file(path: &Path, text: &str) -> Result {
    match write_atomically(path, text.as_bytes()) {
        Ok(()) => remark(format!("wrote {}", path.display())),
        Err(error) if is_closed_pipe(&error) => {}
        Err(error) => return Err(at(error, path).into()),
    }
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
