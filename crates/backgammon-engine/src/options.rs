use crate::custom::SharedEvaluator;
use crate::{Evaluator, MatchEquityTable, Weights};

/// What an [`Engine`](crate::Engine) is built from.
///
/// ```
/// use oihan_backgammon_engine::{Engine, EngineOptions};
///
/// let engine = Engine::new(EngineOptions::default().threads(2))?;
/// assert_eq!(engine.options().threads, 2);
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Threads to work on; 1 by default. They change no result.
    pub threads: usize,
    /// The networks.
    pub weights: Weights,
    /// What each match score is worth.
    pub match_equity_table: MatchEquityTable,
    pub(crate) evaluator: Option<SharedEvaluator>,
}

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions {
            threads: 1,
            weights: Weights::default(),
            match_equity_table: MatchEquityTable::default(),
            evaluator: None,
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

    /// Puts an evaluator of your own in the place of the networks.
    #[must_use]
    pub fn evaluator(self, evaluator: impl Evaluator + 'static) -> EngineOptions {
        EngineOptions {
            evaluator: Some(SharedEvaluator::new(evaluator)),
            ..self
        }
    }

    /// A number that tells one set of weights, or one evaluator, from another.
    pub fn evaluation_checksum(&self) -> u64 {
        // The extra bit keeps an evaluator's checksum apart from any weights'.
        const NOT_WEIGHTS: u64 = 1 << 32;

        match &self.evaluator {
            Some(evaluator) => NOT_WEIGHTS | u64::from(evaluator.checksum()),
            None => self.weights.checksum().into(),
        }
    }
}
