//! Retrograde analysis: the value of every position of a game, cycles and all.
//!
//! It works back from the endings, and play that goes on for ever is a draw. A [`Table`] gives each
//! position's value and its distance to the end. With dice, a [`DiceTable`] gives the expected final
//! score. A game hands either to the other drivers through its `exact` method. The analysis itself
//! stops at positions with such a value, so a table can build on smaller ones. It looks past a win
//! that has no distance.
//!
//! Positions are found from those given, and kept by their keys. That takes about 50 bytes a
//! position and 12 a move while it runs. A game with a [`Numbering`](crate::Numbering) needs far
//! less, and is solved on all cores.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::retrograde::{Options, Table};
//! use oihan_search::{Exact, Limits};
//!
//! let table = Table::build(&Stones, [20], &Options::default(), &Limits::new(), |_| {})?;
//!
//! assert_eq!(table.len(), 21);
//! assert_eq!(table.get(&Stones, &8), Some(Exact::new(-1).plies(4)));
//! assert_eq!(table.best_move(&Stones, &7), Some(3));
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod analysis;
mod dice_table;
mod graph;
mod links;
mod numbered;
mod store;
mod sweep;
mod table;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::budget::Budget;
use crate::callback::{Flow, unless_failed};
use crate::error::check_range;
use crate::game::check_max_score;
use crate::rules::Rules;
use crate::{Error, Limits, MAX_THREADS};
pub use dice_table::DiceTable;
use store::Store;
pub use table::Table;
pub(crate) use table::merit;

/// A move is kept in 32 bits, with two flags and with room for the values that have no position.
const MAX_POSITIONS: usize = 1_000_000_000;

/// How large an analysis may grow, and where it is kept.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// If a game without a numbering has more positions than this, it fails with
    /// [`Error::TooManyPositions`]; 10 million by default.
    pub max_positions: usize,
    /// If a game with one needs more megabytes than this, it fails at once with
    /// [`Error::NotEnoughMemory`]; by default, what the machine has free.
    pub memory_mb: Option<u64>,
    /// Threads to work on; by default one for each core.
    pub threads: Option<usize>,
    /// Where the table is kept. If the file is there, it is opened and nothing is solved.
    pub file: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            max_positions: 10_000_000,
            memory_mb: None,
            threads: None,
            file: None,
        }
    }
}

impl Options {
    /// Sets the most positions.
    #[must_use]
    pub fn max_positions(self, max_positions: usize) -> Options {
        Options {
            max_positions,
            ..self
        }
    }

    /// Sets the most memory.
    #[must_use]
    pub fn memory_mb(mut self, megabytes: u64) -> Options {
        self.memory_mb = Some(megabytes);
        self
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Options {
        self.threads = Some(threads);
        self
    }

    /// Sets the file.
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>) -> Options {
        self.file = Some(path.as_ref().into());
        self
    }

    fn check(&self) -> Result<(), Error> {
        check_range(
            "the number of positions",
            self.max_positions,
            1..=i32::MAX as usize,
        )?;
        check_range(
            "the number of threads",
            self.threads.unwrap_or(1),
            1..=MAX_THREADS,
        )
    }

    fn thread_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(cores)
    }
}

/// How far an analysis has come.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Progress {
    /// Positions found so far, or with a numbering those of the stages that are solved.
    pub positions: u64,
    /// With a numbering, how many there will be.
    #[cfg_attr(feature = "serde", serde(default))]
    pub total: Option<u64>,
    /// Time since the start.
    pub elapsed: Duration,
}

/// Passes progress on, but not too often.
struct Reporter<'a> {
    budget: &'a Budget<'a>,
    progress: &'a mut dyn FnMut(&Progress),
    due: Duration,
}

impl Reporter<'_> {
    const INTERVAL: Duration = Duration::from_millis(100);

    fn report(&mut self, positions: usize, total: Option<u64>) {
        let elapsed = self.budget.elapsed();
        if elapsed >= self.due {
            self.due = elapsed + Reporter::INTERVAL;
            (self.progress)(&Progress {
                positions: positions as u64,
                total,
                elapsed,
            });
        }
    }
}

/// What building either kind of table takes. `solve` is given the starts, and the ends of the stages
/// if the game has a numbering.
fn build_store<R: Rules, F: Flow>(
    rules: &R,
    starts: Vec<R::Position>,
    options: &Options,
    limits: &Limits,
    progress: impl FnMut(&Progress) -> F,
    solve: impl FnOnce(Vec<R::Position>, Option<Vec<u64>>, &mut Reporter) -> Result<Store, Error>,
) -> Result<Store, Error> {
    let budget = Budget::start(limits, 0)?;
    check_max_score(rules.max_score())?;
    options.check()?;

    let mut reporter = Reporter {
        budget: &budget,
        progress: &mut budget.listening(progress),
        due: Duration::ZERO,
    };
    let store = Store::kept_in(options.file.as_deref(), rules, starts, |starts| {
        let stage_ends = numbered::covered_stages(rules, &starts)?;
        solve(starts, stage_ends, &mut reporter)
    });
    unless_failed(budget.check_fault(), rules.failure())?;
    store
}
