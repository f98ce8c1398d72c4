//! Trains oihan's networks by self-play. Runs are seeded, and a stopped run continues from its
//! checkpoint.

mod backgammon;
mod baso;
mod learn;
mod run;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Train the backgammon networks
    Backgammon {
        #[command(flatten)]
        run: run::Options,
        #[command(flatten)]
        game: backgammon::Options,
    },
    /// Train the Baso Xake network
    Baso {
        #[command(flatten)]
        run: run::Options,
        #[command(flatten)]
        game: baso::Options,
    },
    /// Solve Baso Xake's endings of up to three pieces
    Endings {
        /// Where to write the table
        file: PathBuf,
    },
}

impl Command {
    fn run(self) -> Result<(), Box<dyn std::error::Error>> {
        match self {
            Command::Backgammon { run, game } => {
                run::train(&run, &mut backgammon::Training::new(game, run.seed)?)
            }
            Command::Baso { run, game } => {
                run::train(&run, &mut baso::Training::new(game, run.seed)?)
            }
            Command::Endings { file } => {
                let table = oihan_baso_engine::endings::solve();
                Ok(oihan_files::write_atomically(&file, &table.to_bytes())?)
            }
        }
    }
}

fn main() -> ExitCode {
    match Command::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
