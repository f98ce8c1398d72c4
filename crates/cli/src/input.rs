//! Arguments that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use oihan::{backgammon, baso};

use crate::Result;

pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let time = text
        .trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "expected a positive number of seconds".into())
}

pub fn cores() -> usize {
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(oihan::search::MAX_THREADS)
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A Baso Xake FEN (or `startpos`), a GNU Backgammon ID, or an XGID
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// The rest of a FEN that was not put in quotes
    #[arg(hide = true)]
    rest: Vec<String>,
    /// Backgammon: the dice, such as 31, instead of the ID's
    #[arg(long)]
    dice: Option<backgammon::Dice>,
}

pub enum Position {
    Backgammon(backgammon::Position),
    Baso(baso::Board),
}

impl PositionArgs {
    pub fn read(&self) -> Result<Position> {
        let text = [std::slice::from_ref(&self.position), &self.rest]
            .concat()
            .join(" ");
        let first = text.split_whitespace().next().unwrap_or("");
        match (
            text.parse::<backgammon::Position>(),
            if first == "startpos" {
                Ok(baso::Board::default())
            } else {
                text.parse()
            },
        ) {
            (_, Ok(_)) if self.dice.is_some() => {
                Err("--dice is for backgammon, and this is a Baso Xake position".into())
            }
            (_, Ok(board)) => Ok(Position::Baso(board)),
            (Ok(position), _) => Ok(Position::Backgammon(
                self.dice
                    .map_or(position, |dice| position.with_dice(Some(dice))),
            )),
            // Position IDs have slashes too, but seldom so many, and always 14 characters.
            (_, Err(error))
                if first.matches('/').count() >= 2
                    && first.len() != 14
                    && !first.contains([':', 'A']) =>
            {
                Err(error.into())
            }
            (Err(error), _) => Err(error.into()),
        }
    }
}

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Threads to work on [default: 1 to analyse or serve, one a core otherwise]
    #[arg(long)]
    threads: Option<usize>,
    /// A weights file from the trainer, instead of the built-in network
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Backgammon: a match equity table in GNU Backgammon's XML
    #[arg(long, value_name = "FILE")]
    met: Option<PathBuf>,
}

impl EngineArgs {
    pub fn backgammon(&self, default_threads: usize) -> Result<backgammon::EngineOptions> {
        let weights = self
            .weights
            .as_ref()
            .map(backgammon::Weights::load)
            .transpose()?
            .unwrap_or_default();
        let table = self
            .met
            .as_ref()
            .map(backgammon::MatchEquityTable::load)
            .transpose()?
            .unwrap_or_default();
        Ok(backgammon::EngineOptions::default()
            .threads(self.threads.unwrap_or(default_threads))
            .weights(weights)
            .match_equity_table(table))
    }

    pub fn baso(&self) -> Result<baso::EngineOptions> {
        let weights = self
            .weights
            .as_ref()
            .map(baso::Weights::load)
            .transpose()?
            .unwrap_or_default();
        Ok(baso::EngineOptions::new(baso::Evaluation::Network(weights))
            .threads(self.threads.unwrap_or(1)))
    }
}
