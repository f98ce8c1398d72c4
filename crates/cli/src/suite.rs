//! `oihan suite`: backgammon players, scored on positions with known answers.

use std::path::PathBuf;

use oihan::arena::Roster;
use oihan::arena::backgammon::{Backgammon, Suite, SuiteScore};

use crate::output::{progress_bar, reader_has_gone, say, say_json};
use crate::{Result, interrupt};

#[derive(clap::Args)]
pub struct Options {
    /// Checker plays with their losses, or cube decisions or positions with their equities
    file: PathBuf,
    /// Players, described as for `oihan match backgammon`
    #[arg(default_value = "oihan")]
    players: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result {
    let suite = Suite::load(&options.file)?;
    let entrants = Backgammon::default().entrants(&options.players)?;

    let mut scores = Vec::new();
    for entrant in &entrants {
        if interrupt::has_come() || reader_has_gone() {
            break;
        }

        let bar = progress_bar(suite.positions().len() as u64);
        let show_progress = move |done: usize| bar.set_position(done as u64);
        let score = suite.score(entrant, interrupt::stop(), show_progress)?;

        if !options.json {
            say(&score)?;
            if let Some(first) = scores.first() {
                say(comparison(&score, first))?;
            }
        }
        scores.push(score);
    }

    if options.json {
        say_json(&scores)?;
    }
    Ok(())
}

/// How a later player's loss differs from the first's on the same positions.
fn comparison(score: &SuiteScore, first: &SuiteScore) -> String {
    let difference = score.difference(first);
    let margin = difference.high - difference.mean;
    format!(
        "  against the first player: {:+.5} ± {margin:.5}",
        difference.mean
    )
}
