//! Making one test: from the table, on the threads, or on an executor.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::oracle::Oracle;
use super::search::{Test, ThreadData, Worker};
use super::table::Table;
use super::test::{Answer, Horizon, TestResult};
use crate::budget::EndOnDrop;
use crate::threads::with_helpers;
use crate::{Evaluator, Executor, Game, final_value};

/// One call of the solver.
pub struct Driver<'a, G: Game, E> {
    pub oracle: Oracle<'a, G>,
    pub table: &'a mut Table,
    pub threads: &'a mut [ThreadData<G, E>],
    pub executor: Option<&'a dyn Executor>,
    /// The keys from the root to the position being tested, by which a worker finds that.
    pub route: Vec<u64>,
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// As far as the depth limit allows.
    pub fn full_horizon(&self) -> Horizon {
        let depth_limit = self.oracle.budget.depth_limit;
        Horizon::strict(depth_limit.map(|depth| depth as usize))
    }

    /// Can the side to move in `position` score at least `target`?
    pub fn test(&mut self, position: &G::Position, target: i32, horizon: Horizon) -> TestResult {
        let oracle = self.oracle;
        oracle.budget.poll(oracle.game.failure());
        if oracle.budget.check_fault().is_err() {
            return TestResult::Stopped;
        }

        let within = horizon.within(0);
        let known = oracle.of_unfinished(position, within);

        let stored = self.table.probe(oracle.key(position, within));
        let bounds = stored.map_or(known, |entry| entry.bounds.and(known));
        if let Some(bound) = bounds.answer(target) {
            let shown = stored.filter(|entry| entry.bounds.least >= bound);
            return TestResult::Proved(Answer {
                move_id: shown.and_then(|entry| entry.move_id),
                ..Answer::proved(bound)
            });
        }

        if within == Some(0) {
            return match final_value(oracle.game, position) {
                Some(score) => TestResult::Proved(Answer::proved(score)),
                None => TestResult::OutOfDepth(Answer::assumption(target).bound),
            };
        }

        match self.executor {
            Some(executor) if horizon.plies.is_none() => {
                self.share_out(executor, position, target, horizon)
            }
            _ => self.test_here(position, target, horizon),
        }
    }

    /// Searches on this machine, with pauses for the table to grow.
    pub fn test_here(
        &mut self,
        position: &G::Position,
        target: i32,
        horizon: Horizon,
    ) -> TestResult {
        let budget = self.oracle.budget;
        loop {
            let result = self.search(position, target, horizon);
            self.table.make_room();

            let may_resume = budget.nodes() < horizon.last_node && budget.is_within_limits();
            if !(matches!(result, TestResult::Stopped) && may_resume) {
                return result;
            }
        }
    }

    /// All threads search from the root, sharing the table, and the first answer ends the others.
    fn search(&mut self, position: &G::Position, target: i32, horizon: Horizon) -> TestResult {
        let test = Test {
            oracle: self.oracle,
            table: self.table,
            root: position,
            target,
            horizon,
            is_shared: self.threads.len() > 1,
            answered: AtomicBool::new(false),
        };

        let first = OnceLock::new();
        let run = |thread: &mut ThreadData<G, E>| {
            let _ends_the_others = EndOnDrop(&test.answered);
            let result = Worker::new(&test, thread).run();
            if !matches!(result, TestResult::Stopped) {
                first.get_or_init(|| result);
            }
        };
        with_helpers(self.threads, |thread, _| run(thread), run);
        first.into_inner().unwrap_or(TestResult::Stopped)
    }
}
