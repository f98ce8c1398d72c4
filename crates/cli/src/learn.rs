//! `oihan learn`: a network for a classic or for a variant of Baso Xake, from self-play.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use oihan::any::AnyGame;
use oihan::baso::Piece;
use oihan::baso::variant::{LearnOptions, Progress, Weights, learn};
use oihan::learn::Model;
use oihan_files::{Lock, at, check_writable, printable, refuse_overwriting, write_atomically};

use crate::input::{VariantArgs, classic, cores, seconds};
use crate::output::{Column, Table, progress_bar, remark, say};
use crate::{Result, interrupt};

/// A variant's weights are saved this often, so that a kill loses little.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// The bar counts in percent, since a run may end by its time or by its games.
const BAR_STEPS: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A classic, such as othello; for Baso Xake, a new file to save the weights in
    #[arg(value_name = "GAME|FILE")]
    subject: PathBuf,
    /// The classic's model, which learns more if it exists [default: GAME.model]
    file: Option<PathBuf>,
    #[command(flatten)]
    variant: VariantArgs,
    /// Seconds to learn for [default: 120, unless --games is given]
    #[arg(long, value_parser = seconds)]
    time: Option<Duration>,
    /// Games to learn from; a seed then always gives the same result
    #[arg(long)]
    games: Option<u64>,
    /// Go on from this model, or from these weights in their variant
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Draw the rating against the games played, as SVG
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    /// Threads to work on [default: one a core]
    #[arg(long)]
    threads: Option<usize>,
    /// The seed of the first weights and of the games
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result {
    let word = options.subject.to_string_lossy();
    let game = match options.file {
        Some(_) => Some(oihan::games::named(&word)?),
        None => classic::named(&word).transpose()?,
    };
    let path = match (&options.file, &game) {
        (Some(file), _) => file.clone(),
        (None, Some(game)) => format!("{}.model", classic::word(game)).into(),
        (None, None) => options.subject.clone(),
    };
    if let Some(curve) = &options.curve {
        refuse_overwriting(curve, options.from.iter().chain([&path]))?;
        check_writable(curve)?;
    }

    let bar = progress_bar(BAR_STEPS);
    let model = match game {
        Some(game) => learn_classic(options, &game, &path, bar)?,
        None => learn_variant(options, &path, bar)?,
    };

    if let Some(curve) = &options.curve {
        // A new model had no file to compare with until now.
        refuse_overwriting(curve, [&path])?;
        write_atomically(curve, model.curve_svg().as_bytes()).map_err(|error| at(error, curve))?;
    }
    let name = printable(&path.to_string_lossy());
    let games = model.curve().last().map_or(0, |last| last.games);
    say(format!("Learnt from {games} games, and saved in {name}."))?;
    say(format!("Against its first self: {}.", model.standing()))
}

fn show(bar: &ProgressBar, share: f64, model: &Model) {
    bar.set_position((BAR_STEPS as f64 * share) as u64);
    bar.set_message(model.standing());
}

fn learn_classic(
    options: &Options,
    game: &AnyGame,
    path: &Path,
    bar: ProgressBar,
) -> Result<Model> {
    if options.variant.given()?.is_some() {
        return Err(format!("--variant is for Baso Xake, not {}", game.name()).into());
    }
    if options.from.is_some() && path.metadata().is_ok_and(|it| it.len() > 0) {
        let why = "the file exists; leave out --from to go on from it, or choose another name";
        return Err(at(io::Error::new(ErrorKind::AlreadyExists, why), path).into());
    }

    let mut learning = oihan::learn::Options::default()
        .file(path)
        .seed(options.seed)
        .stop(interrupt::stop());
    learning.time = options.time;
    learning.games = options.games;
    learning.threads = options.threads;
    learning.model = options.from.as_ref().map(Model::load).transpose()?;

    let game = oihan::games::learnable(game.name())?;
    Ok(game.learn(&learning, |so_far| show(&bar, so_far.share, &so_far.model))?)
}

fn learn_variant(options: &Options, path: &Path, bar: ProgressBar) -> Result<Model> {
    let mut learning = LearnOptions::default()
        .threads(options.threads.unwrap_or_else(cores))
        .seed(options.seed)
        .stop(interrupt::stop());
    learning.time = options.time;
    learning.games = options.games;
    learning.start = options.from.as_ref().map(Weights::load).transpose()?;

    let made_for = learning.start.as_ref().map(Weights::variant);
    let variant = options.variant.given()?.or(made_for.cloned());

    let mut file = claim(path).map_err(|error| at(error, path))?;
    let saves_as_it_goes = file.is_file();
    let mut save = |weights: &Weights| {
        file.write(&weights.to_bytes())
            .map_err(|error| at(error, path))
    };

    let mut next_save = Duration::ZERO;
    let report = |progress: &Progress| {
        show(&bar, progress.share, progress.weights.model());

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
    say(format!("{}\n", values(&weights)))?;
    Ok(weights.model().clone())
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
    let is_in_play = |&piece: &Piece| rules.is_in_play(piece);
    let pawn = f64::from(weights.value(Piece::Pawn));

    let mut table = Table::new(&[Column::left("Piece"), Column::right("Pawns")]);
    for piece in Piece::ALL.into_iter().filter(is_in_play) {
        let pawns = f64::from(weights.value(piece)) / pawn;
        table.add_row([piece.to_string(), format!("{pawns:.1}")]);
    }
    table
}
