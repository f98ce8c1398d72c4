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

mod basis;
mod exact;
mod frontier;
mod history;
mod node;
mod options;
mod picker;
mod pool;
mod preview;
mod quiescence;
mod report;
mod root;
mod score;
mod selectivity;
mod table;
mod verdict;
mod worker;

pub use options::{Options, Pruning};
pub use report::{Line, Report};
pub use score::Score;

pub use crate::{Evaluator, Game, MAX_TABLE_MB, MOVE_CLASSES, Outcome};

use crate::budget::Budget;
use crate::callback::{Flow, Progress, unless_failed};
use crate::game::check_max_score;
use crate::machine::{self, Instructions};
use crate::repetition::History;
use crate::{Error, Limits, legal_moves};
use table::Table;
use worker::{Memory, Shared, Worker};

/// Searches positions of one game, keeping its table and move statistics from one search to the
/// next. The [module](self) has an example.
pub struct Searcher<G: Game, E> {
    game: G,
    options: Options,
    table: Table,
    /// The history that the table's proofs allow for.
    history: History,
    threads: Vec<Memory<G, E>>,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Allocates the table, and a copy of the evaluator for each thread.
    pub fn new(game: G, evaluator: E, options: Options) -> Result<Self, Error> {
        options.check()?;
        let threads = (0..options.threads)
            .map(|_| Memory::new(evaluator.clone()))
            .collect();

        Ok(Searcher {
            game,
            table: Table::new(options.table_mb)?,
            history: History::default(),
            options,
            threads,
        })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Replaces the rules, and forgets what was learnt under the old ones.
    pub fn set_game(&mut self, game: G) {
        self.game = game;
        self.clear();
    }

    /// The calling thread's copy of the evaluator.
    pub fn evaluator(&self) -> &E {
        &self.threads[0].evaluator
    }

    /// Replaces the evaluator, and forgets what was learnt with the old one.
    pub fn set_evaluator(&mut self, evaluator: E) {
        for memory in &mut self.threads {
            memory.evaluator = evaluator.clone();
        }
        self.clear();
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options. The table is kept unless its size or the pruning changes.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        options.check()?;
        if options.table_mb != self.options.table_mb {
            self.table = Table::new(options.table_mb)?;
        } else if options.pruning != self.options.pruning {
            self.table.clear();
        }

        let evaluator = self.evaluator().clone();
        self.threads
            .resize_with(options.threads, || Memory::new(evaluator.clone()));
        self.options = options;
        Ok(())
    }

    /// Forgets earlier searches. On one thread with a depth or node limit, a search then repeats
    /// exactly.
    pub fn clear(&mut self) {
        self.table.clear();
        for memory in &mut self.threads {
            memory.history.clear();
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
        check_max_score(self.game.max_score())?;
        let moves = &legal_moves(&self.game, position);
        if moves.is_empty() {
            return Err(self.game.failure().unwrap_or(Error::GameOver));
        }

        // A win stored by an earlier search may pass through a position that would now be a draw.
        let history = History::new(&self.game, position, earlier);
        if self.options.pruning.is_full_width() && !history.has_same_draws(&self.history) {
            self.table.clear();
        }
        self.history = history;
        self.table.begin_search();

        let shared = Shared {
            game: &self.game,
            table: &self.table,
            options: &self.options,
            budget: &budget,
            earlier,
            history: &self.history,
        };
        let (own_memory, helpers_memories) = self.threads.split_at_mut(1);

        // Lazy SMP: helpers search the same root, and help only by filling the shared table.
        let report = std::thread::scope(|scope| {
            let _ends_helpers = budget.end_on_drop();
            for (index, memory) in helpers_memories.iter_mut().enumerate() {
                let mut helper = Worker::new(instructions, &shared, memory);
                let help = move || helper.help(position, moves, index);
                // If the system refuses a thread, the search is only slower.
                let _ = std::thread::Builder::new().spawn_scoped(scope, help);
            }

            let mut leader = Worker::new(instructions, &shared, &mut own_memory[0]);
            leader.lead(position, moves, &mut budget.listening(progress))
        });

        if let Err(error) = unless_failed(budget.check_fault(), self.game.failure()) {
            // The table may hold what was deduced from the wrong answer.
            self.clear();
            return Err(error);
        }
        // The helpers have added their last nodes since.
        Ok(Report::new(report.lines, report.proved, &budget))
    }
}
