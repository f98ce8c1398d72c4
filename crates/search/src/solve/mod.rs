//! The exact value of a position, and a best line, for games without dice.
//!
//! The solver narrows the value with null-window searches, each a test of whether the side to move
//! can reach some score. It needs only the rules, and gets much faster with what a game knows:
//!
//! - [`Game::bounds`] and [`Game::exact`] answer tests without a search.
//! - [`Game::sensible_moves`] leaves out moves that cannot be best.
//! - The [`Evaluator`] and [`Game::promise`] order the moves. They never change the value.
//!
//! Play that goes on for ever is a draw. Near endings are found by iterative deepening and far ones
//! depth first, which needs a game with finitely many positions; if they are few and cycles are
//! many, [`retrograde`](crate::retrograde) is faster and also finds the quickest wins.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::Limits;
//! use oihan_search::solve::{Options, Solver};
//!
//! let no_idea = |_: &u8| 0;
//! let mut solver = Solver::new(Stones, no_idea, Options::default())?;
//!
//! let solved = solver.solve(&6, &[], &Limits::new(), |_| {})?;
//! assert_eq!(solved.value(), Some(1));
//! assert_eq!(solved.best_move(), Some(2));
//!
//! let stopped = solver.solve(&200, &[], &Limits::new().nodes(10), |_| {})?;
//! assert_eq!(stopped.value(), None);
//! assert_eq!(stopped.least..=stopped.most, -1..=1);
//! # Ok::<(), oihan_search::Error>(())
//! ```

pub(crate) mod conversion;
mod line;
mod root;
mod search;
mod table;

use std::time::Duration;

use crate::bounds::Bounds;
use crate::buckets::check_table_size;
use crate::budget::Budget;
use crate::callback::{Flow, unless_failed};
use crate::error::check_range;
use crate::game::check_max_score;
use crate::repetition::History;
use crate::{Error, Evaluator, Game, Limits, MAX_THREADS, final_value};
use line::move_with_id;
use root::{Driver, Proof};
use search::{Oracle, ThreadData};
use table::Table;

/// How a [`Solver`] searches.
///
/// ```
/// use oihan_search::solve::Options;
///
/// let value_only = Options::default().table_mb(1024).line_plies(0);
/// assert_eq!(value_only.threads, 1);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The most memory for the table of proofs, in megabytes; 256 by default, which holds 16
    /// million. It is taken as it is needed.
    pub table_mb: usize,
    /// The most moves of the best line to work out; by default all. 1 gives only the best move, and
    /// 0 only the value.
    pub line_plies: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            table_mb: 256,
            line_plies: usize::MAX,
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

    /// Sets the length of the line.
    #[must_use]
    pub fn line_plies(self, line_plies: usize) -> Options {
        Options { line_plies, ..self }
    }

    fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_table_size(self.table_mb)
    }
}

/// What is proved about a position's value, which is the final score of the side to move with
/// perfect play: 1, 0 or -1, unless the game has a [`Game::final_score`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<M> {
    /// The value is no less than this.
    pub least: i32,
    /// The value is no more than this.
    pub most: i32,
    /// Whether the two bounds have met, and the line begins with a move that achieves them. Playing
    /// that move turn after turn ends a won game.
    pub proved: bool,
    /// Best play for both sides, until the game ends, a position recurs, or a limit or
    /// [`Options::line_plies`] is reached. Without a proof it has at most one move, which scores
    /// at least [`Report::least`].
    pub pv: Vec<M>,
    /// Positions whose moves were generated, by all threads.
    pub nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl<M: Copy> Report<M> {
    /// The bounds, with nothing said of the move yet.
    fn new(bounds: Bounds, budget: &Budget) -> Report<M> {
        Report {
            least: bounds.least,
            most: bounds.most,
            proved: bounds.is_point(),
            pv: Vec::new(),
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
        }
    }

    /// The value, if it is proved.
    pub fn value(&self) -> Option<i32> {
        self.proved.then_some(self.least)
    }

    /// The first move of the line.
    pub fn best_move(&self) -> Option<M> {
        self.pv.first().copied()
    }
}

/// Solves positions of one game, keeping its proofs from one to the next. The [module](self) has an
/// example.
pub struct Solver<G: Game, E> {
    game: G,
    options: Options,
    table: Table,
    /// The history that the table's proofs allow for.
    history: History,
    threads: Vec<ThreadData<G, E>>,
}

impl<G: Game, E: Evaluator<G>> Solver<G, E> {
    /// Allocates the table, and a copy of the evaluator for each thread. The evaluator only orders
    /// moves, so one that always gives 0 will do.
    pub fn new(game: G, evaluator: E, options: Options) -> Result<Self, Error> {
        options.check()?;
        check_max_score(game.max_score())?;
        let threads = (0..options.threads)
            .map(|_| ThreadData::new(evaluator.clone()))
            .collect();

        Ok(Solver {
            game,
            table: Table::new(options.table_mb)?,
            options,
            history: History::default(),
            threads,
        })
    }

    /// The game being solved.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The options that it was built with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Forgets earlier proofs. On one thread without a time limit, a search then repeats exactly.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Solves `position`, calling `progress` whenever a bound moves. A finished game has its final
    /// score and an empty line.
    ///
    /// `earlier` has the [`Game::key`] of each position before it, oldest first; it may be empty if
    /// repetitions do not matter. With a depth limit, a win is proved only if it is forced within
    /// that many plies.
    pub fn solve<R: Flow>(
        &mut self,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
        progress: impl FnMut(&Report<G::Move>) -> R,
    ) -> Result<Report<G::Move>, Error> {
        let budget = Budget::start(limits, 1)?;
        if let Some(value) = final_value(&self.game, position) {
            let report = Report::new(Bounds::point(value), &budget);
            return unless_failed(Ok(report), self.game.failure());
        }

        let history = History::new(&self.game, position, earlier);
        if !history.has_same_draws(&self.history) {
            self.clear();
        }
        self.history = history;

        let game = &self.game;
        let mut progress = budget.listening(progress);
        let line_plies = self.options.line_plies;
        let unfinished = |proof: &Proof| {
            let shown = proof.move_id.filter(|_| line_plies > 0);
            let pv = move_with_id(game, position, shown).into_iter().collect();
            budget.poll(game.failure());

            Report {
                proved: false,
                pv,
                ..Report::new(proof.bounds, &budget)
            }
        };

        let mut driver = Driver {
            oracle: Oracle {
                game,
                history: &self.history,
                budget: &budget,
            },
            table: &mut self.table,
            threads: &mut self.threads,
        };
        let proof = driver.narrow(position, &mut |proof| {
            if !proof.bounds.is_point() {
                progress(&unfinished(proof));
            }
        });

        let report = match driver.proved_line(position, &proof, line_plies) {
            Some(pv) => Report {
                pv,
                ..Report::new(proof.bounds, &budget)
            },
            None => unfinished(&proof),
        };
        budget.poll(game.failure());
        if report.proved {
            progress(&report);
        }

        // The table may hold what was deduced from the wrong answer.
        unless_failed(budget.check_fault(), game.failure()).inspect_err(|_| self.table.clear())?;
        Ok(report)
    }
}
