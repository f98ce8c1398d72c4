//! The options that an engine is built from.

use std::path::{Path, PathBuf};

use oihan::any::{AnyGame, Driver, Engine};
use oihan::search::MAX_THREADS;
use oihan::{backgammon, baso};

use super::classic;
use crate::Result;

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Threads to work on [default: 1 to analyse or serve, one a core otherwise]
    #[arg(long)]
    threads: Option<usize>,
    /// A weights file from the trainer or `oihan learn`, instead of the built-in network
    #[arg(long, visible_alias = "model", value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Backgammon: a match equity table in GNU Backgammon's XML
    #[arg(long, value_name = "FILE")]
    met: Option<PathBuf>,
}

impl EngineArgs {
    pub fn weights(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    /// The files that the engine is read from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.weights.iter().chain(&self.met)
    }

    pub fn backgammon(&self, default_threads: usize) -> Result<backgammon::EngineOptions> {
        let threads = self.threads.unwrap_or(default_threads);
        let mut options = backgammon::EngineOptions::default().threads(threads);

        if let Some(path) = &self.weights {
            options.weights = backgammon::Weights::load(path)?;
        }
        if let Some(path) = &self.met {
            options.match_equity_table = backgammon::MatchEquityTable::load(path)?;
        }
        Ok(options)
    }

    /// The default is always one thread, because more make this engine's results vary.
    pub fn baso(&self) -> Result<baso::EngineOptions> {
        let options = baso::EngineOptions::new(baso_evaluation(self.weights.as_deref())?);
        Ok(options.threads(self.threads.unwrap_or(1)))
    }

    pub fn classic(&self, game: &AnyGame, memory_mb: Option<usize>) -> Result<Box<dyn Engine>> {
        if self.met.is_some() {
            return Err(format!("{} takes no --met", game.name()).into());
        }
        let game = classic::with_model(game, self.weights.as_deref())?;
        let threads = self.threads.unwrap_or(1);
        Ok(game.engine(Driver::Best { threads, memory_mb })?)
    }
}

/// The network in a file, or else the built-in one.
pub fn baso_evaluation(weights: Option<&Path>) -> Result<baso::Evaluation> {
    let loaded = weights.map(baso::Evaluation::load).transpose()?;
    Ok(loaded.unwrap_or_default())
}

/// How many threads use the whole machine.
pub fn cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    available.min(MAX_THREADS)
}
