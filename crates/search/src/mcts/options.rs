use crate::error::check_range;
use crate::{Error, MAX_TABLE_MB, MAX_THREADS};

const MAX_BATCH: usize = 4096;

/// What the simulations average, in a game with a [`final_score`](crate::Game::final_score).
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Objective {
    /// The final score, as in the other drivers.
    #[default]
    Score,
    /// 1 for any win and -1 for any loss, which wins more games. An evaluator's values must then be
    /// on that scale too.
    Win,
}

impl Objective {
    /// What a final score is worth.
    #[inline(always)]
    pub(super) fn worth(self, score: f64) -> f64 {
        match self {
            Objective::Score => score,
            Objective::Win => score.clamp(-1.0, 1.0),
        }
    }
}

/// How a [`Searcher`](super::Searcher) or a [`DiceSearcher`](super::DiceSearcher) searches.
///
/// ```
/// use oihan_search::mcts::Options;
///
/// let for_a_network = Options::default().batch(32).exploration(2.5);
/// assert_eq!(for_a_network.threads, 1);
/// ```
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on, in one tree; 1 by default.
    pub threads: usize,
    /// The most memory for the tree, in megabytes; 256 by default. It is taken as it is needed. A
    /// full tree stops growing, and simulations go on from its leaves.
    pub memory_mb: usize,
    /// The seed of the random numbers; 0 by default.
    pub seed: u64,
    /// How keenly little-tried moves are tried: the constant of UCT and of PUCT, for values from -1
    /// to 1. It is scaled to larger final scores. 1.4 by default.
    pub exploration: f64,
    /// The most leaves that the evaluator gets at once; 1 by default.
    pub batch: usize,
    /// What the simulations average.
    pub objective: Objective,
    /// A playout that is not over after this many plies counts as a draw; 2,000 by default.
    pub playout_plies: usize,
    /// The share of the root's priors that is replaced by Dirichlet noise, so that self-play tries
    /// moves which its network thinks poor; 0 by default. With any, each search has a new tree.
    pub root_noise: f64,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            memory_mb: 256,
            seed: 0,
            exploration: 1.4,
            batch: 1,
            objective: Objective::default(),
            playout_plies: 2000,
            root_noise: 0.0,
        }
    }
}

impl Options {
    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Sets the most memory for the tree.
    #[must_use]
    pub fn memory_mb(self, memory_mb: usize) -> Options {
        Options { memory_mb, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Options {
        Options { seed, ..self }
    }

    /// Sets the exploration constant.
    #[must_use]
    pub fn exploration(self, exploration: f64) -> Options {
        Options {
            exploration,
            ..self
        }
    }

    /// Sets the size of the evaluator's batches.
    #[must_use]
    pub fn batch(self, batch: usize) -> Options {
        Options { batch, ..self }
    }

    /// Sets what the simulations average.
    #[must_use]
    pub fn objective(self, objective: Objective) -> Options {
        Options { objective, ..self }
    }

    /// Sets the longest playout.
    #[must_use]
    pub fn playout_plies(self, playout_plies: usize) -> Options {
        Options {
            playout_plies,
            ..self
        }
    }

    /// Sets the share of noise in the root's priors.
    #[must_use]
    pub fn root_noise(self, root_noise: f64) -> Options {
        Options { root_noise, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        const MAX_PLAYOUT_PLIES: usize = 1_000_000;

        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_range("the memory in megabytes", self.memory_mb, 1..=MAX_TABLE_MB)?;
        check_range("the batch size", self.batch, 1..=MAX_BATCH)?;
        check_range(
            "the longest playout",
            self.playout_plies,
            0..=MAX_PLAYOUT_PLIES,
        )?;

        if !(self.exploration.is_finite() && self.exploration >= 0.0) {
            return Err(Error::InvalidOption(format!(
                "the exploration must be zero or more, not {}",
                self.exploration
            )));
        }
        if !(0.0..=1.0).contains(&self.root_noise) {
            return Err(Error::InvalidOption(format!(
                "the noise must be from 0 to 1, not {}",
                self.root_noise
            )));
        }
        Ok(())
    }
}
