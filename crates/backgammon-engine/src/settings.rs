use std::time::Duration;

use oihan_search::{Limits, Stop};

use crate::{Error, MatchEquityTable, Weights};

/// The deepest search. Each ply costs about twenty times the one before.
pub const MAX_PLIES: u32 = 4;

/// What an [`Engine`](crate::Engine) is built from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Threads to work on; 1 by default. They change no result.
    pub threads: usize,
    /// The networks.
    pub weights: Weights,
    /// What each match score is worth.
    pub match_equity_table: MatchEquityTable,
}

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions {
            threads: 1,
            weights: Weights::default(),
            match_equity_table: MatchEquityTable::default(),
        }
    }
}

impl EngineOptions {
    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> EngineOptions {
        EngineOptions { threads, ..self }
    }

    /// Sets the networks.
    #[must_use]
    pub fn weights(self, weights: Weights) -> EngineOptions {
        EngineOptions { weights, ..self }
    }

    /// Sets the match equity table.
    #[must_use]
    pub fn match_equity_table(self, match_equity_table: MatchEquityTable) -> EngineOptions {
        EngineOptions {
            match_equity_table,
            ..self
        }
    }
}

/// How one question is searched. The default is 2-ply and cubeful.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Rolls to look ahead, up to [`MAX_PLIES`]. As in GNU Backgammon, 0 is the network alone.
    pub plies: u32,
    /// Whether plays are ranked with the cube taken into account. The match score always is.
    pub cubeful: bool,
    /// How many plays are searched to the full depth even if they look clearly worse; 2 by default.
    pub candidates: usize,
    /// When this is up, the deepest finished search is returned.
    pub time: Option<Duration>,
    /// When this is stopped, the deepest finished search is returned.
    pub stop: Option<Stop>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            plies: 2,
            cubeful: true,
            candidates: 2,
            time: None,
            stop: None,
        }
    }
}

impl Settings {
    /// Cubeful settings at this depth.
    pub fn plies(plies: u32) -> Settings {
        Settings {
            plies,
            ..Settings::default()
        }
    }

    /// Sets whether the cube counts.
    #[must_use]
    pub fn cubeful(self, cubeful: bool) -> Settings {
        Settings { cubeful, ..self }
    }

    /// Sets the least number of plays searched in full.
    #[must_use]
    pub fn candidates(self, candidates: usize) -> Settings {
        Settings { candidates, ..self }
    }

    /// Sets a time limit.
    #[must_use]
    pub fn time(self, time: Duration) -> Settings {
        Settings {
            time: Some(time),
            ..self
        }
    }

    /// Sets a stop handle.
    #[must_use]
    pub fn stop(self, stop: &Stop) -> Settings {
        Settings {
            stop: Some(stop.clone()),
            ..self
        }
    }

    /// Checks the ranges without searching.
    pub fn check(&self) -> Result<(), Error> {
        if self.plies > MAX_PLIES {
            return Err(Error::InvalidOption(format!(
                "plies must be from 0 to {MAX_PLIES}, not {}",
                self.plies
            )));
        }
        Ok(())
    }

    pub(crate) fn limits(&self) -> Result<Limits, Error> {
        self.check()?;
        let mut limits = Limits::new().depth(self.plies);
        (limits.time, limits.stop) = (self.time, self.stop.clone());
        Ok(limits)
    }
}
