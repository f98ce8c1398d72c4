//! The `oihan` command, as a library so that the Python package can install it too.

mod analyse;
mod bench;
mod input;
mod matches;
mod output;
mod play;
mod review;
mod rollout;
mod serve;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use output::say;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Analyse, review, play and benchmark backgammon and Baso Xake
#[derive(Parser)]
#[command(name = "oihan", bin_name = "oihan", version)]
enum Command {
    /// Rank the moves of a position, or judge its cube decision if it has no dice
    #[command(alias = "analyze")]
    Analyse(analyse::Options),
    /// Roll out a backgammon position's best plays, or its cube decision if it has no dice
    Rollout(rollout::Options),
    /// Find the mistakes in match files and game records
    Review(review::Options),
    /// Write a match file as SGF, or SGF as a match file
    Convert(review::ConvertOptions),
    /// Play against the computer or another person
    Play(play::Options),
    /// Play engines against each other
    #[command(subcommand)]
    Match(matches::Game),
    /// Show the statistics of a results file
    Results(matches::ResultsOptions),
    /// Score backgammon players on positions with known answers
    Suite(matches::SuiteOptions),
    /// Run the Baso Xake engine over the Universal Game Interface
    Ugi,
    /// Listen as an external player for GNU Backgammon
    Serve(serve::Options),
    /// Count Baso Xake move sequences
    Perft(bench::PerftOptions),
    /// Print a deterministic node count and the speed of both engines
    Bench(bench::Options),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Command::Analyse(options) => analyse::run(&options),
            Command::Rollout(options) => rollout::run(&options),
            Command::Review(options) => review::run(&options),
            Command::Convert(options) => review::convert(&options),
            Command::Play(options) => play::run(&options),
            Command::Match(game) => matches::run(game),
            Command::Results(options) => matches::show(&options),
            Command::Suite(options) => matches::score_suite(&options),
            Command::Ugi => Ok(oihan::arena::baso::serve_ugi(
                io::stdin().lock(),
                io::stdout(),
            )?),
            Command::Serve(options) => serve::run(&options),
            Command::Perft(options) => bench::perft(&options),
            Command::Bench(options) => bench::run(&options),
        }
    }
}

/// Runs the command line `arguments`, whose first is the program's name, and returns the exit status: 0 for success,
/// 1 for a failure, 2 for wrong usage and 130 when interrupted.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let error = match Command::try_parse_from(arguments).map(Command::run) {
        Ok(Ok(())) => return if output::was_interrupted() { 130 } else { 0 },
        Ok(Err(error)) => error,
        Err(usage) => return usage.print().map_or(1, |()| usage.exit_code() as u8),
    };
    // A reader such as `head` that has seen enough is no failure.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    let _ = writeln!(
        io::stderr(),
        "error: {}",
        oihan_files::printable(&error.to_string())
    );
    1
}
