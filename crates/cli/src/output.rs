//! Standard output, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use oihan::Stop;

use crate::Result;

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub fn say(text: impl Display) -> Result {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints a remark that is not part of the result.
pub fn remark(text: impl Display) {
    let _ = writeln!(
        io::stderr(),
        "{}",
        oihan_files::printable(&text.to_string())
    );
}

pub fn say_json(value: &impl serde::Serialize) -> Result {
    say(serde_json::to_string_pretty(value)?)
}

/// A bar on standard error, hidden unless that is a terminal.
pub fn progress_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}");
    ProgressBar::new(total)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

static INTERRUPT: OnceLock<Stop> = OnceLock::new();

/// A handle that Ctrl-C or a termination signal sets, so that the command can finish with what it has.
pub fn interrupt() -> &'static Stop {
    INTERRUPT.get_or_init(|| {
        let stop = Stop::new();
        let handle = stop.clone();
        // If no handler can be set, the signal ends the process as usual.
        let _ = ctrlc::set_handler(move || {
            if handle.is_stopped() {
                std::process::exit(130)
            } else {
                handle.stop()
            }
        });
        stop
    })
}

pub fn was_interrupted() -> bool {
    INTERRUPT.get().is_some_and(Stop::is_stopped)
}
