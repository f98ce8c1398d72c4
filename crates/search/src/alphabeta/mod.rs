//! Alpha-beta search for games without dice.
//!
//! Implement the four required methods of [`Game`] and pass any function as the [`Evaluator`]. With
//! nothing more, the search returns the minimax value at the depth asked for; a position that it
//! has also searched deeper, by a shorter route or in an earlier search, keeps the deeper value.
//! The optional methods and [`Pruning`] make it deeper for the time.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::Limits;
//! use oihan_search::alphabeta::{Options, Searcher};
//!
//! let no_idea = |_: &u8| 0;
//! let mut searcher = Searcher::new(Stones, no_idea, Options::default())?;
//! let report = searcher.search(&10, &[], &Limits::new().depth(10), |_| {})?;
//!
//! assert_eq!(report.best_move(), 2);
//! assert_eq!(report.best().score.plies_to_win(), Some(5));
//! assert!(report.proved);
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod ordering;
mod pruning;
mod root;
mod score;
mod search;
mod table;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use pruning::Pruning;
pub use score::Score;

pub use crate::{Evaluator, Game, Outcome};

use crate::buckets::check_table_size;
use crate::budget::Budget;
use crate::callback::{Flow, Progress, unless_failed};
use crate::error::check_range;
use crate::game::check_max_score;
use crate::machine::{self, Instructions};
use crate::repetition::History;
use crate::threads::with_helpers;
use crate::{Error, Limits, MAX_THREADS, legal_moves};
use table::Table;
use worker::{Shared, ThreadData, Worker};

const MAX_LINES: usize = 65_535;
/// Margins are multiplied by depths, and the product must stay on the scale of estimates.
const MAX_MARGIN: usize = 1_000_000;

/// Searches positions of one game, keeping its table and move statistics from one search to the
/// next. The [module](self) has an example.
pub struct Searcher<G: Game, E> {
    shared: Shared<G>,
    threads: Vec<ThreadData<G, E>>,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Allocates the table, and a copy of the evaluator for each thread.
    pub fn new(game: G, evaluator: E, options: Options) -> Result<Self, Error> {
        options.check()?;
        let threads = (0..options.threads)
            .map(|_| ThreadData::new(evaluator.clone()))
            .collect();

        let shared = Shared {
            game,
            table: Table::new(options.table_mb)?,
            history: History::default(),
            options,
        };
        Ok(Searcher { shared, threads })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.shared.game
    }

    /// Replaces the rules, and forgets what was learnt under the old ones.
    pub fn set_game(&mut self, game: G) {
        self.shared.game = game;
        self.clear();
    }

    /// The calling thread's copy of the evaluator.
    pub fn evaluator(&self) -> &E {
        &self.threads[0].evaluator
    }

    /// Replaces the evaluator, and forgets what was learnt with the old one.
    pub fn set_evaluator(&mut self, evaluator: E) {
        for thread in &mut self.threads {
            thread.evaluator = evaluator.clone();
        }
        self.clear();
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.shared.options
    }

    /// Changes the options. The table is kept unless its size or the pruning changes.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        options.check()?;
        if options.table_mb != self.shared.options.table_mb {
            self.shared.table = Table::new(options.table_mb)?;
        } else if options.pruning != self.shared.options.pruning {
            self.shared.table.clear();
        }

        let evaluator = self.evaluator().clone();
        self.threads
            .resize_with(options.threads, || ThreadData::new(evaluator.clone()));
        self.shared.options = options;
        Ok(())
    }

    /// Forgets earlier searches. On one thread with a depth or node limit, a search then repeats
    /// exactly.
    pub fn clear(&mut self) {
        self.shared.table.clear();
        for thread in &mut self.threads {
            thread.history.clear();
        }
    }

    /// Searches `position`, calling `progress` after each depth. With no depth limit, and no
    /// pruning but reductions, a tree that grows slowly is deepened two plies at a time.
    ///
    /// `earlier` has the [`Game::key`] of each position before it, oldest first; it may be empty if
    /// repetitions do not matter. However early the search is stopped, every line starts with a
    /// legal move and carries that move's score.
    pub fn search<R: Flow>(
        &mut self,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>) -> R,
    ) -> Result<Report<G::Move>, Error> {
        let mut progress = |report: &_| progress(report).into_result();

        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = machine::Avx2::detect() {
            return self.search_on(avx2, position, earlier, limits, &mut progress);
        }
        self.search_on(machine::Portable, position, earlier, limits, &mut progress)
    }

    fn search_on(
        &mut self,
        instructions: impl Instructions,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
        progress: Progress<Report<G::Move>>,
    ) -> Result<Report<G::Move>, Error> {
        let budget = Budget::start(limits, 1)?;
        check_max_score(self.shared.game.max_score())?;
        let moves = &legal_moves(&self.shared.game, position);
        if moves.is_empty() {
            return Err(self.shared.game.failure().unwrap_or(Error::GameOver));
        }

        // A win stored by an earlier search may pass through a position that would now be a draw.
        let history = History::new(&self.shared.game, position, earlier);
        if self.shared.options.pruning.is_full_width()
            && !history.has_same_draws(&self.shared.history)
        {
            self.shared.table.clear();
        }
        self.shared.history = history;
        self.shared.table.begin_search();

        // Lazy SMP: helpers search the same root, and help only by filling the shared table.
        let shared = &self.shared;
        let report = with_helpers(
            &mut self.threads,
            |thread, index| {
                let mut helper = Worker::new(instructions, shared, &budget, earlier, thread);
                helper.search_as_helper(position, moves, index);
            },
            |thread| {
                let _ends_helpers = budget.end_on_drop();
                let mut main = Worker::new(instructions, shared, &budget, earlier, thread);
                main.search_as_main(position, moves, &mut budget.listening(progress))
            },
        );

        if let Err(error) = unless_failed(budget.check_fault(), self.shared.game.failure()) {
            // The table may hold what was deduced from the wrong answer.
            self.clear();
            return Err(error);
        }
        // The helpers have added their last nodes since.
        Ok(Report::new(report.lines, report.proved, &budget))
    }
}

/// How a [`Searcher`] searches.
///
/// ```
/// use oihan_search::alphabeta::{Options, Pruning};
///
/// let options = Options::default().threads(2).pruning(Pruning::all(80));
/// assert_eq!(options.table_mb, 16);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How many of the best moves get an exact score and a line; 1 by default.
    pub multipv: usize,
    /// Half the width of the first aspiration window, in evaluation units; 20 by default. It
    /// affects only speed.
    pub aspiration: i32,
    /// The unsound pruning to use.
    pub pruning: Pruning,
    /// Whether a search without pruning may leave out depths below its limit, if it has no limit of
    /// another kind. They then get no report.
    pub skips_depths: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            table_mb: 16,
            multipv: 1,
            aspiration: 20,
            pruning: Pruning::default(),
            skips_depths: false,
        }
    }
}

impl Options {
    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Sets the size of the table.
    #[must_use]
    pub fn table_mb(self, table_mb: usize) -> Options {
        Options { table_mb, ..self }
    }

    /// Sets the number of lines.
    #[must_use]
    pub fn multipv(self, multipv: usize) -> Options {
        Options { multipv, ..self }
    }

    /// Sets the first aspiration window.
    #[must_use]
    pub fn aspiration(self, aspiration: i32) -> Options {
        Options { aspiration, ..self }
    }

    /// Sets the pruning.
    #[must_use]
    pub fn pruning(self, pruning: Pruning) -> Options {
        Options { pruning, ..self }
    }

    /// Lets depths be left out.
    #[must_use]
    pub fn skips_depths(self, skips_depths: bool) -> Options {
        Options {
            skips_depths,
            ..self
        }
    }

    fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_table_size(self.table_mb)?;
        check_range("the number of lines", self.multipv, 1..=MAX_LINES)?;
        check_margin("the aspiration window", self.aspiration)?;
        if let Some(margin) = self.pruning.futility {
            check_margin("the futility margin", margin)?;
        }
        Ok(())
    }
}

fn check_margin(name: &str, margin: i32) -> Result<(), Error> {
    check_range(name, margin.max(0) as usize, 1..=MAX_MARGIN)
}

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Line<M> {
    /// The principal variation. It is never empty.
    pub pv: Vec<M>,
    /// The value of its first move for the side to move.
    pub score: Score,
    /// The depth that gave the score; 0 if the search was stopped before it had finished depth 1.
    pub depth: u32,
}

impl<M: Copy> Line<M> {
    /// The move to play.
    pub fn first_move(&self) -> M {
        self.pv[0]
    }
}

/// The state of a search after a depth, or at its end.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<M> {
    /// The best lines, best first: [`Options::multipv`] of them, or one
    /// for each legal move if that is fewer.
    pub lines: Vec<Line<M>>,
    /// Whether the best line's result is the position's value with perfect play. With pruning, only
    /// a win or a loss by the greatest score is ever proved.
    pub proved: bool,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// How many of them lay beyond the depth limit.
    pub quiescence_nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl<M> Report<M> {
    fn new(lines: Vec<Line<M>>, proved: bool, budget: &Budget) -> Report<M> {
        Report {
            lines,
            proved,
            nodes: budget.nodes(),
            quiescence_nodes: budget.quiescence_nodes.load(Relaxed),
            elapsed: budget.elapsed(),
        }
    }

    /// The best line.
    pub fn best(&self) -> &Line<M> {
        &self.lines[0]
    }

    /// The final score with perfect play, if it is proved: 1, 0 or -1, unless the game has a
    /// [`final_score`](crate::Game::final_score).
    pub fn proved_value(&self) -> Option<i32> {
        const DRAW: i32 = 0;
        let value = self.best().score.final_score().unwrap_or(DRAW);
        self.proved.then_some(value)
    }
}

impl<M: Copy> Report<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.best().first_move()
    }
}
