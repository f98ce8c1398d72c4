//! The exact value of a position, and a best line, for games without dice.
//!
//! The solver narrows the value with null-window searches, each a test of whether the side to move
//! can reach some score. It needs only the rules, and gets much faster with what a game knows:
//!
//! - [`Game::bounds`], [`Game::exact`] and [`Game::cutoff`] answer tests without a search.
//! - [`Game::sensible_moves`] leaves out moves that cannot be best.
//! - The [`Evaluator`], [`Game::promise`] and [`Game::difficulty`] order the moves. They never
//!   change the value.
//! - [`Game::plies_left`] tells where a node should be cheap, and where a good order is worth a
//!   search.
//!
//! Play that goes on for ever is a draw. Near endings are found by iterative deepening, narrow ones
//! by proof-number search, and the rest depth first, which needs a game with finitely many
//! positions. If they are few and cycles are many, [`retrograde`](crate::retrograde) is faster.
//!
//! A solve that a limit has stopped goes on when it is asked for again. A long one can keep a
//! [file](Options::file), and use an [executor](Options::executor).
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
mod driver;
mod endgame;
mod file;
mod forcing;
mod line;
mod options;
mod oracle;
mod ordering;
mod path;
mod pause;
mod proof_numbers;
mod root;
mod search;
mod sharing;
mod shortest;
mod table;
mod test;

use std::time::Duration;

use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::callback::{Flow, Progress, unless_failed};
use crate::game::check_max_score;
use crate::repetition::History;
use crate::{Error, Evaluator, Game, Limits, Stop, final_value};
use driver::Driver;
use file::SolveFile;
use line::move_with_id;
pub use options::Options;
use oracle::Oracle;
use root::{Narrowing, Proof, Schedule};
use search::ThreadData;
use sharing::Message;
use table::Table;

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
    /// The length of the shortest win of either side, if [`Options::shortest`] asks for it and no
    /// limit has come first. The line is then that win.
    #[cfg_attr(feature = "serde", serde(default))]
    pub plies: Option<u32>,
    /// Positions whose moves were generated, by all threads, but for those of shallow searches.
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
            plies: None,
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
    /// That of the latest position.
    schedule: Option<Schedule>,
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
            schedule: None,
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
        self.schedule = None;
        self.threads.iter_mut().for_each(ThreadData::clear);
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
        mut progress: impl FnMut(&Report<G::Move>) -> R,
    ) -> Result<Report<G::Move>, Error> {
        let budget = Budget::start(limits, 1)?;
        if let Some(value) = final_value(&self.game, position) {
            let report = Report::new(Bounds::point(value), &budget);
            return unless_failed(Ok(report), self.game.failure());
        }

        self.allow_for(position, earlier);
        let report = self.solve_within(position, &budget, &mut |it| progress(it).into_result());

        // The table may hold what was deduced from the wrong answer.
        unless_failed(report, self.game.failure()).inspect_err(|_| self.clear())
    }

    /// Does a `task` of an [`Executor`](crate::Executor), and returns its answer. The `position`
    /// and the `earlier` keys are those that the solve was given. A worker that keeps its solver
    /// from one task to the next is faster.
    pub fn perform(
        &mut self,
        position: &G::Position,
        earlier: &[u64],
        task: &[u8],
        stop: &Stop,
    ) -> Result<Vec<u8>, Error> {
        let job = Message::parse(task)?;
        let limits = Limits::new().time(job.time).nodes(job.nodes).stop(stop);
        let budget = Budget::start(&limits, 1)?;

        self.allow_for(position, earlier);
        let mut driver = self.driver(position, &budget);
        driver.executor = None;
        let answer = driver.perform(position, job);

        let answer = budget.check_fault().and(answer).map(|it| it.to_bytes());
        unless_failed(answer, self.game.failure()).inspect_err(|_| self.clear())
    }

    fn allow_for(&mut self, position: &G::Position, earlier: &[u64]) {
        let history = History::new(&self.game, position, earlier);
        if !history.has_same_draws(&self.history) {
            self.clear();
        }
        self.history = history;
    }

    fn driver<'a>(&'a mut self, root: &G::Position, budget: &'a Budget<'a>) -> Driver<'a, G, E> {
        let oracle = Oracle {
            game: &self.game,
            history: &self.history,
            budget,
        };
        Driver {
            oracle,
            table: &mut self.table,
            threads: &mut self.threads,
            executor: self.options.executor.as_ref().map(|shared| &*shared.0),
            route: vec![oracle.key(root, None)],
        }
    }

    fn solve_within(
        &mut self,
        position: &G::Position,
        budget: &Budget,
        progress: Progress<Report<G::Move>>,
    ) -> Result<Report<G::Move>, Error> {
        let options = self.options.clone();
        let kept = self.schedule.take();
        let mut driver = self.driver(position, budget);
        let game = driver.oracle.game;

        let key = driver.oracle.key(position, driver.full_horizon().within(0));
        let is_of_root = |schedule: &Schedule| schedule.root == key;
        let mut schedule = kept.filter(is_of_root);
        let mut file = None;
        if let Some(path) = &options.file {
            let opened = SolveFile::new(path, &driver, position)?;
            if schedule.is_none() {
                schedule = opened.read(&mut driver)?.filter(is_of_root);
            }
            file = Some(opened);
        }
        let mut schedule = schedule.unwrap_or_else(|| driver.schedule(position));

        let mut progress = budget.listening(progress);
        let unfinished = |proof: &Proof| {
            let shown = proof.move_id.filter(|_| options.line_plies > 0);
            let pv = move_with_id(game, position, shown).into_iter().collect();
            budget.poll(game.failure());

            Report {
                proved: false,
                pv,
                ..Report::new(proof.bounds, budget)
            }
        };

        let mut narrowing = Narrowing {
            root: position,
            proof: driver.proof(&schedule),
            schedule: &mut schedule,
            progress: &mut |proof| {
                if !proof.bounds.is_point() {
                    progress(&unfinished(proof));
                }
            },
        };
        match &file {
            None => driver.narrow(&mut narrowing, u64::MAX),
            Some(file) => file.narrow(&mut driver, &mut narrowing)?,
        }
        let proof = narrowing.proof;

        let mut report = match driver.proved_line(position, &proof, options.line_plies) {
            Some(pv) => Report {
                pv,
                ..Report::new(proof.bounds, budget)
            },
            None => unfinished(&proof),
        };
        if options.shortest && report.proved && report.least != 0 {
            schedule.shortest = schedule.shortest.max(1);
            let found = driver.shortest(
                position,
                report.least,
                &mut schedule.shortest,
                options.line_plies,
            );
            report = Report {
                plies: found.as_ref().map(|it| it.plies),
                pv: found.map_or(report.pv, |it| it.line),
                ..Report::new(proof.bounds, budget)
            };
        }

        budget.poll(game.failure());
        if report.proved {
            progress(&report);
        }
        budget.check_fault()?;
        if let Some(file) = &file {
            file.write(&mut driver, &schedule)?;
        }
        self.schedule = Some(schedule);
        Ok(report)
    }
}
