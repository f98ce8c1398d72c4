//! `oihan review`: the mistakes in recorded games.

mod files;
mod reports;
mod reviewer;

use std::path::{Path, PathBuf};

use oihan::backgammon::Settings;
use oihan_files::printable;
use serde::Serialize;

use crate::input::EngineArgs;
use crate::output::{remark, say, say_json};
use crate::{Result, interrupt};
use reports::Reports;
use reviewer::{Review, Reviewer};

#[derive(clap::Args)]
pub struct Options {
    /// Match files, SGF or Baso Xake records, or folders of them (.mat, .txt, .sgf, .pgn, .xg)
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Backgammon: rolls to look ahead
    #[arg(long, default_value_t = 2)]
    plies: u32,
    /// Baso Xake: positions to search for each move
    #[arg(long, default_value_t = 300_000)]
    nodes: u64,
    /// Write an HTML report: to this file if it ends in .html, or else one for each record in this
    /// folder
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print a JSON list with an entry for each record
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct EntryJson {
    file: String,
    #[serde(flatten)]
    review: Option<Review>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Where results go as they come: the terminal or the JSON list, and the HTML reports.
struct Printer {
    json: bool,
    entries: Vec<EntryJson>,
    reports: Option<Reports>,
    failures: usize,
}

impl Printer {
    fn add_review(&mut self, source: &Path, review: Review) -> Result {
        let file = source.to_string_lossy().into_owned();
        if !self.json {
            say(format!("{}\n{review}\n", printable(&file)))?;
        }
        if let Some(reports) = &mut self.reports {
            reports.write(source, &review.to_html())?;
        }

        if self.json {
            self.entries.push(EntryJson {
                file,
                review: Some(review),
                error: None,
            });
        }
        Ok(())
    }

    fn add_failure(&mut self, source: &Path, error: String) {
        remark(format!("error: {error}"));
        self.failures += 1;
        self.entries.push(EntryJson {
            file: source.to_string_lossy().into_owned(),
            review: None,
            error: Some(error),
        });
    }
}

pub fn run(options: &Options) -> Result {
    // A wrong depth is one error, not one for each file.
    Settings::plies(options.plies).check()?;
    let files = files::expand(&options.files)?;

    let mut reviewer = Reviewer::new(options);
    let mut printer = Printer {
        json: options.json,
        entries: Vec::new(),
        reports: options.html.as_deref().map(Reports::new),
        failures: 0,
    };

    for path in &files {
        let reviewed = reviewer.review(path);
        // The totals of a review that was cut short would mislead.
        if interrupt::has_come() {
            break;
        }

        match reviewed {
            Ok(reviews) => {
                for review in reviews {
                    printer.add_review(path, review)?;
                }
            }
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => printer.add_failure(path, error.to_string()),
        }
    }

    if options.json {
        say_json(&printer.entries)?;
    }
    match printer.failures {
        0 => Ok(()),
        failures => {
            Err(format!("{failures} of {} files could not be reviewed", files.len()).into())
        }
    }
}
