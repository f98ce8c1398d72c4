//! What a run is asked for, and what it says as it goes.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use oihan_nn::gated::WIDTHS;
use oihan_search::{Error, MAX_THREADS, Stop};

use crate::{Executor, Model};

/// How long a run learns, and where. It ends at the first limit reached, and after two minutes if
/// there is none.
///
/// ```
/// use std::time::Duration;
///
/// let options = oihan_learn::Options::default().time(Duration::from_secs(600)).file("mine.model");
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The time to take.
    pub time: Option<Duration>,
    /// The games to play. With only this limit, a seed gives the same model on any number of
    /// threads and on any executor.
    pub games: Option<u64>,
    /// Threads to work on; by default one for each core.
    pub threads: Option<usize>,
    /// Decides the first weights and all the games' random choices.
    pub seed: u64,
    /// Where the model is kept as the run goes. If that holds an unfinished run with the same limits
    /// and seed, the run is finished. If it holds any other model of the game, that learns more.
    pub file: Option<PathBuf>,
    /// A model that learns more, unless the file holds one.
    pub model: Option<Model>,
    /// The size of the network's first layer: a power of two from 32 to 1,024. By default it grows
    /// with the length of the run. A model never gets narrower.
    pub width: Option<usize>,
    /// Where the games are played, if not on the threads.
    pub executor: Option<Arc<dyn Executor>>,
    /// Ends the run early, with the best model so far.
    pub stop: Stop,
}

impl Options {
    /// Sets the time.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Options {
        self.time = Some(time);
        self
    }

    /// Sets the number of games.
    #[must_use]
    pub fn games(mut self, games: u64) -> Options {
        self.games = Some(games);
        self
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Options {
        self.threads = Some(threads);
        self
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Options {
        Options { seed, ..self }
    }

    /// Sets the file.
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>) -> Options {
        self.file = Some(path.as_ref().into());
        self
    }

    /// Sets the model to go on from.
    #[must_use]
    pub fn model(mut self, model: Model) -> Options {
        self.model = Some(model);
        self
    }

    /// Sets the size of the first layer.
    #[must_use]
    pub fn width(mut self, width: usize) -> Options {
        self.width = Some(width);
        self
    }

    /// Sets the executor.
    #[must_use]
    pub fn executor(mut self, executor: impl Executor + 'static) -> Options {
        self.executor = Some(Arc::new(executor));
        self
    }

    /// Sets the handle that ends the run.
    #[must_use]
    pub fn stop(mut self, stop: &Stop) -> Options {
        self.stop = stop.clone();
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let why = match (self.threads, self.width) {
            (Some(threads), _) if !(1..=MAX_THREADS).contains(&threads) => {
                format!("threads must be from 1 to {MAX_THREADS}, not {threads}")
            }
            (_, Some(width)) if !WIDTHS.contains(&width) => {
                format!("the width must be one of {WIDTHS:?}, not {width}")
            }
            _ if self.games == Some(0) || self.time == Some(Duration::ZERO) => {
                "learning needs at least one game, and some time".into()
            }
            _ => return Ok(()),
        };
        Err(Error::InvalidOption(why))
    }
}

/// How far a run has come. It is displayed as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the run that is done, from 0 to 1.
    pub share: f64,
    /// The games played in this run.
    pub games: u64,
    /// Time since the start.
    pub elapsed: Duration,
    /// The best model so far, with its [curve](Model::curve).
    pub model: Model,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:3.0}%  {} games", 100.0 * self.share, self.games)?;
        match self.model.curve() {
            [] | [_] => Ok(()),
            _ => write!(f, "  {}", self.model.standing()),
        }
    }
}
