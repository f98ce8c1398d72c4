//! `oihan learn`: a network for a variant of Baso Xake, from self-play.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use oihan::baso::variant::{LearnOptions, Progress, Weights, learn};
use oihan::baso::{Colour, Piece};
use oihan_files::{Lock, at, check_writable, printable};

use crate::input::{VariantArgs, cores, seconds};
use crate::output::{Column, Table, progress_bar, remark, say};
use crate::{Result, interrupt};

/// The weights are saved this often, so that a kill loses little.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// The bar counts in percent, since a run may end by its time or by its games.
const BAR_STEPS: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A new file to save the weights in, for --weights and weights=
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
    let mut learning = LearnOptions::default()
        .threads(options.threads.unwrap_or_else(cores))
        .seed(options.seed)
        .stop(interrupt::stop());
    learning.time = options.time;
    learning.games = options.games;
    learning.start = options.from.as_ref().map(Weights::load).transpose()?;

    let made_for = learning.start.as_ref().map(Weights::variant);
    let variant = options.variant.given()?.or(made_for.cloned());

    let path = &options.file;
    let mut file = claim(path).map_err(|error| at(error, path))?;
    let saves_as_it_goes = file.is_file();
    let mut save = |weights: &Weights| {
        file.write(&weights.to_bytes())
            .map_err(|error| at(error, path))
    };

    let bar = progress_bar(BAR_STEPS);
    let mut games = 0;
    let mut next_save = Duration::ZERO;
    let report = |progress: &Progress| {
        games = progress.games;
        bar.set_position((BAR_STEPS as f64 * progress.share) as u64);

        if saves_as_it_goes && progress.elapsed >= next_save {
            next_save += SAVE_INTERVAL;
            if let Err(error) = save(&progress.weights) {
                remark(format!("warning: not saved yet: {error}"));
            }
        }
    };
    let weights = learn(&variant.unwrap_or_default(), &learning, report)?;
    bar.finish_and_clear();

    save(&weights)?;
    say(values(&weights))?;
    let name = printable(&path.to_string_lossy());
    say(format!("\nLearnt from {games} games, and saved in {name}."))
}

/// Takes a name that holds nothing. The first saves come from a few games, so they are worse than
/// whatever they would replace, even when they go on from it.
fn claim(path: &Path) -> io::Result<Lock> {
    let lock = Lock::acquire(path)?;
    if lock.is_file() && path.metadata()?.len() > 0 {
        let why =
            "the file exists; choose another name, and give any weights to go on from with --from";
        return Err(io::Error::new(ErrorKind::AlreadyExists, why));
    }

    check_writable(path)?;
    Ok(lock)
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
