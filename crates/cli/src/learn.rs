//! `oihan learn`: a network for a variant of Baso Xake, from self-play.

use std::path::PathBuf;
use std::time::Duration;

use oihan::baso::variant::{LearnOptions, Progress, Weights, learn};
use oihan::baso::{Colour, Piece};
use oihan_files::{printable, refuse_overwriting};

use crate::input::{VariantArgs, cores, seconds};
use crate::output::{Column, Table, progress_bar, say};
use crate::{Result, interrupt};

/// The weights are saved this often, so that a kill loses little.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// The bar counts in percent, since a run may end by its time or by its games.
const BAR_STEPS: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// Where to save the weights, for --weights and weights=
    file: PathBuf,
    #[command(flatten)]
    variant: VariantArgs,
    /// Seconds to learn for [default: 120, unless --games is given]
    #[arg(long, value_parser = seconds)]
    time: Option<Duration>,
    /// Games to learn from; a seed then always gives the same weights
    #[arg(long)]
    games: Option<u64>,
    /// Go on from these weights, in their variant
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Threads to play on [default: one a core]
    #[arg(long)]
    threads: Option<usize>,
    /// The seed of the games' openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result {
    refuse_overwriting(&options.file, &options.from)?;

    let mut learning = LearnOptions::default()
        .threads(options.threads.unwrap_or_else(cores))
        .seed(options.seed)
        .stop(interrupt::stop());
    learning.time = options.time;
    learning.games = options.games;
    learning.start = options.from.as_ref().map(Weights::load).transpose()?;

    let made_for = learning.start.as_ref().map(Weights::variant);
    let variant = options.variant.given()?.or(made_for.cloned());

    let bar = progress_bar(BAR_STEPS);
    let mut games = 0;
    let mut next_save = Duration::ZERO;
    let report = |progress: &Progress| {
        games = progress.games;
        bar.set_position((BAR_STEPS as f64 * progress.share) as u64);

        // If the file cannot be written, the last save says why.
        if progress.elapsed >= next_save {
            next_save += SAVE_INTERVAL;
            if progress.weights.save(&options.file).is_err() {
                interrupt::stop().stop();
            }
        }
    };
    let weights = learn(&variant.unwrap_or_default(), &learning, report)?;
    bar.finish_and_clear();

    weights.save(&options.file)?;
    say(values(&weights))?;
    let file = printable(&options.file.to_string_lossy());
    say(format!("\nLearnt from {games} games, and saved in {file}."))
}

/// What each piece that is in the armies is worth.
fn values(weights: &Weights) -> Table {
    let rules = weights.variant().rules();
    let is_in_play = |&piece: &Piece| Colour::ALL.iter().any(|&side| rules.army(side, piece) > 0);
    let pawn = f64::from(weights.value(Piece::Pawn));

    let mut table = Table::new(&[Column::left("Piece"), Column::right("Pawns")]);
    for piece in Piece::ALL.into_iter().filter(is_in_play) {
        let pawns = f64::from(weights.value(piece)) / pawn;
        table.add_row([piece.to_string(), format!("{pawns:.1}")]);
    }
    table
}
