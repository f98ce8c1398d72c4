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

    /// Puts an evaluator of your own in the place of the networks. Nothing tells it from another,
    /// so its rollouts cannot be continued or merged, and a season does not reuse its analyses.
    #[must_use]
    pub fn evaluator(self, evaluator: impl Evaluator + 'static) -> EngineOptions {
        EngineOptions {
            evaluator: Some(SharedEvaluator::new(evaluator, None)),
            ..self
        }
    }

    /// [`EngineOptions::evaluator`], with a name of up to 1,000 bytes by which stored work knows it.
    /// Give it a new name whenever its answers change.
    #[must_use]
    pub fn named_evaluator(self, name: &str, evaluator: impl Evaluator + 'static) -> EngineOptions {
        EngineOptions {
            evaluator: Some(SharedEvaluator::new(evaluator, Some(name.to_owned()))),
            ..self
        }
    }

    /// What tells these weights, or this evaluator, from any other. An evaluator without a name has
    /// nothing, so no stored result may be taken for one of its own.
    ///
    /// ```
    /// use oihan_backgammon::Board;
    /// use oihan_backgammon_engine::{EngineOptions, Probabilities};
    ///
    /// let hopeless = |boards: &[Board]| Ok(vec![Probabilities::default(); boards.len()]);
    /// let named = EngineOptions::default().named_evaluator("hopeless 1", hopeless);
    ///
    /// assert_eq!(named.evaluation_identity().unwrap(), "evaluator hopeless 1");
    /// assert_eq!(named.evaluator(hopeless).evaluation_identity(), None);
    /// ```
    pub fn evaluation_identity(&self) -> Option<String> {
        match &self.evaluator {
            Some(evaluator) => Some(format!("evaluator {}", evaluator.name.as_ref()?)),
            None => Some(format!("weights {:08x}", self.weights.checksum())),
        }
    }

    pub(crate) fn evaluator_name(&self) -> Option<&str> {
        self.evaluator.as_ref()?.name.as_deref()
    }
}
