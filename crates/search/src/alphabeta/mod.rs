//! Alpha-beta search for games without chance, in which the players take turns.
//!
//! Implement the four required methods of [`Game`] and pass any function as the [`Evaluator`]. With nothing more, the
//! search returns the minimax value. The optional methods and [`Pruning`] make it deeper for the time.
//!
//! ```
//! use oihan_search::Limits;
//! use oihan_search::alphabeta::{Game, Options, Outcome, Searcher};
//!
//! /// Take one to three stones; whoever takes the last wins.
//! struct Stones;
//!
//! impl Game for Stones {
//!     type Position = u8;
//!     type Move = u8;
//!     fn moves(&self, &left: &u8, moves: &mut Vec<u8>) { moves.extend(1..=left.min(3)) }
//!     fn play(&self, left: &u8, taken: u8) -> u8 { left - taken }
//!     fn outcome(&self, &left: &u8) -> Option<Outcome> { (left == 0).then_some(Outcome::Loss) }
//!     fn key(&self, &left: &u8) -> u64 { left.into() }
//! }
//!
//! let mut searcher = Searcher::new(Stones, |_: &u8| 0, Options::default())?;
//! let report = searcher.search(&10, &[], &Limits::new().depth(10), |_| {})?;
//! assert_eq!(report.best().first_move(), 2);
//! assert_eq!(report.best().score.plies_to_win(), Some(5));
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod game;
mod history;
mod node;
mod options;
mod picker;
mod pool;
mod quiescence;
mod root;
mod score;
mod table;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use game::{Evaluator, Game, MOVE_CLASSES, Outcome};
pub use options::{MAX_TABLE_MB, Options, Pruning};
pub use score::Score;

use crate::limits::Budget;
use crate::machine::{self, Instructions};
use crate::{Error, Limits};
use table::Table;
use worker::{Memory, Worker};

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Eq, Debug)]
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
#[non_exhaustive]
pub struct Report<M> {
    /// The best lines, best first: [`Options::multipv`] of them, or one for each legal move if that is fewer.
    pub lines: Vec<Line<M>>,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// How many of them lay beyond the depth limit.
    pub quiescence_nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl<M> Report<M> {
    fn new(lines: Vec<Line<M>>, budget: &Budget) -> Report<M> {
        let quiescence_nodes = budget.quiescence_nodes.load(Relaxed);
        Report {
            lines,
            nodes: budget.nodes(),
            quiescence_nodes,
            elapsed: budget.elapsed(),
        }
    }

    /// The best line.
    pub fn best(&self) -> &Line<M> {
        &self.lines[0]
    }
}

/// Searches positions of one game, keeping its table and move statistics from one search to the next.
pub struct Searcher<G: Game, E> {
    game: G,
    options: Options,
    table: Table,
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
        let evaluator = self.threads[0].evaluator.clone();
        self.threads
            .resize_with(options.threads, || Memory::new(evaluator.clone()));
        self.options = options;
        Ok(())
    }

    /// Forgets earlier searches. On one thread with a depth or node limit, a search then repeats exactly.
    pub fn clear(&mut self) {
        self.table.clear();
        self.threads
            .iter_mut()
            .for_each(|memory| memory.history.clear());
    }

    /// Searches `position`, calling `progress` after each depth.
    ///
    /// `earlier` has the [`Game::key`] of each position before it, oldest first; it may be empty if repetitions do not
    /// matter. However early the search is stopped, every line starts with a legal move and carries that move's score.
    pub fn search(
        &mut self,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, Error> {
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
        mut progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, Error> {
        let budget = Budget::start(limits, 1)?;
        let mut moves = Vec::new();
        if self.game.outcome(position).is_none() {
            self.game.moves(position, &mut moves);
        }
        if moves.is_empty() {
            return Err(Error::GameOver);
        }
        self.table.age();
        let (game, table, options, budget, moves) =
            (&self.game, &self.table, &self.options, &budget, &moves);
        let mut workers = self
            .threads
            .iter_mut()
            .map(|memory| Worker::new(instructions, game, table, options, budget, memory, earlier));
        let mut main = workers
            .next()
            .ok_or(Error::InvalidOption("there is no thread".into()))?;
        // Lazy SMP: helpers search the same root, and help only by filling the shared table.
        let lines = std::thread::scope(|scope| {
            let _ends_helpers = EndOnDrop(budget);
            for (index, mut helper) in workers.enumerate() {
                // If the system refuses a thread, the search is only slower.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || helper.help(position, moves, index));
            }
            main.lead(position, moves, &mut progress)
        });
        Ok(Report::new(lines, budget))
    }
}

/// Ends the helpers even if the game or the callback panics on the main thread.
struct EndOnDrop<'a>(&'a Budget<'a>);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
