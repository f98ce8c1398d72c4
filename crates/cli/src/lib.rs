//! The `oihan` command, as a library so that the Python package can install it too.
//!
//! Each subcommand has a module, which parses its options, calls the library and prints the result.

// Parts of the games in progress that only the board uses.
#![cfg_attr(not(feature = "board"), allow(dead_code, unused_imports))]

mod analyse;
mod bench;
#[cfg(feature = "board")]
pub mod board;
mod convert;
mod input;
mod interrupt;
mod learn;
mod matches;
mod output;
mod perft;
mod play;
mod position;
mod review;
mod rollout;
mod rules;
mod serve;
mod study;
mod suite;
mod tools;

use std::error::Error;
use std::ffi::OsString;

use clap::Parser;

/// The command only ever prints an error, so it need not tell one kind from another.
type Result<T = (), E = Box<dyn Error>> = std::result::Result<T, E>;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// Analyse, review, play and benchmark backgammon, Baso Xake and six classic games
#[derive(Parser)]
#[command(name = "oihan", bin_name = "oihan", version)]
enum Command {
    /// Rank the moves of a position, or judge its cube decision if it has no dice
    #[command(alias = "analyze")]
    Analyse(analyse::Options),
    /// Show a backgammon position and its IDs, after building or changing it
    Position(position::Options),
    /// Roll out a backgammon position's best plays, or its cube decision if it has no dice
    Rollout(rollout::Options),
    #[command(flatten)]
    Tool(tools::Tool),
    /// Find the mistakes in match files and game records
    Review(review::Options),
    /// Write a match as a match file or as SGF
    Convert(convert::Options),
    /// Play against the computer or another person
    Play(play::Options),
    /// Play, set up and analyse with the mouse, in a browser
    #[cfg(feature = "board")]
    Board(board::Options),
    /// Tell the rules of Baso Xake, or of a variant
    Rules(input::ChosenVariant),
    /// Play engines against each other
    #[command(subcommand)]
    Match(matches::Game),
    /// Show the statistics of a results file
    Results(matches::results::Options),
    /// Score backgammon players on positions with known answers
    Suite(suite::Options),
    /// Teach the engine a classic or a variant of Baso Xake from its own games
    Learn(learn::Options),
    /// Tell whether a variant of Baso Xake is any good, beside the usual game
    Study(study::Options),
    /// Run a game's engine over the Universal Game Interface
    Ugi(serve::UgiOptions),
    /// Listen as an external player for GNU Backgammon
    Serve(serve::Options),
    /// Count Baso Xake move sequences
    Perft(perft::Options),
    /// Print a deterministic node count and the speed of both engines
    Bench(bench::Options),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Command::Analyse(options) => analyse::run(&options),
            Command::Position(options) => position::run(&options),
            Command::Rollout(options) => rollout::run(&options),
            Command::Tool(tool) => tools::run(&tool),
            Command::Review(options) => review::run(&options),
            Command::Convert(options) => convert::run(&options),
            Command::Play(options) => play::run(&options),
            #[cfg(feature = "board")]
            Command::Board(options) => board::run(&options),
            Command::Rules(variant) => rules::run(&variant),
            Command::Study(options) => study::run(&options),
            Command::Match(game) => matches::run(&game),
            Command::Results(options) => matches::results::run(&options),
            Command::Suite(options) => suite::run(&options),
            Command::Learn(options) => learn::run(&options),
            Command::Ugi(options) => serve::ugi(&options),
            Command::Serve(options) => serve::run(&options),
            Command::Perft(options) => perft::run(&options),
            Command::Bench(options) => bench::run(&options),
        }
    }
}

/// Runs the command line `arguments`, whose first is the program's name, and returns the exit
/// status: 0 for success, 1 for a failure, 2 for wrong usage and 130 when interrupted.
///
/// ```
/// assert_eq!(oihan_cli::run(["oihan", "perft", "2"]), 0);
/// assert_eq!(oihan_cli::run(["oihan", "perft", "--no-such-flag"]), 2);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        // `--help` and `--version` come this way too, with a status of 0.
        Err(usage) => return print_usage(&usage),
    };

    match command.run() {
        Ok(()) if interrupt::has_come() => INTERRUPTED,
        Ok(()) => SUCCESS,
        Err(error) => match error.downcast_ref() {
            Some(usage) => print_usage(usage),
            None => {
                output::remark(format!("error: {error}"));
                FAILURE
            }
        },
    }
}

fn print_usage(usage: &clap::Error) -> u8 {
    usage.print().map_or(FAILURE, |()| usage.exit_code() as u8)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_flags_of_a_command_clash() {
        super::Command::command().debug_assert();
    }
}
