//! Sharing a test out on an [`Executor`].
//!
//! A *job* is the test of one position for a limited time. One that runs out of time hands back what
//! it has proved beside the line that it was on, and its position is then *split*: the
//! children become jobs. As on threads, the first child goes alone, since it may make the
//! others needless.

use std::collections::HashMap;
use std::time::Duration;

use oihan_files::arrays::{Array, Arrays, Format};

use super::driver::Driver;
use super::line::Successor;
use super::ordering::{self, ShallowSearch, UNBOUNDED};
use super::table::{Entry, HIGH_EFFORT};
use super::test::{Answer, Horizon, TestResult, target_after};
use crate::game::for_mover;
use crate::{Error, Evaluator, Executor, Game, legal_moves};

/// Nothing stores these, so only the release that wrote one reads it.
const MESSAGE: Format = Format {
    magic: *b"OIHAN-SJ",
    version: 1,
    name: "a solver's job",
};
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A job gets this share of the time so far, so that sending it costs little beside it.
const JOBS_PER_ELAPSED: u32 = 24;
const SHORTEST_JOB: Duration = Duration::from_millis(20);
const LONGEST_JOB: Duration = Duration::from_secs(30);

/// Splitting goes no deeper. Among cycles most jobs would search the same positions, so it stops
/// sooner. A job that cannot be split gets twice the time instead.
const MOST_PLIES: usize = 64;
const MOST_PLIES_AMONG_CYCLES: usize = 3;

/// A job, or its answer.
#[derive(Default)]
pub struct Message {
    /// The keys from the root to the position. In an answer, from there to where the job stopped.
    pub route: Vec<u64>,
    pub target: i32,
    pub time: Duration,
    /// The most that it may take, or those that it took.
    pub nodes: u64,
    pub has_cycles: bool,
    /// Entries of the table.
    pub proofs: Vec<[u64; 2]>,
}

impl Message {
    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = [
            self.target as u64,
            self.time.as_micros() as u64,
            self.nodes,
            self.has_cycles.into(),
        ];
        MESSAGE.to_bytes(&[
            Array::from_iter(RELEASE.bytes()),
            Array::from_iter(numbers),
            Array::from_iter(self.route.iter().copied()),
            Array::from_iter(self.proofs.iter().copied()),
        ])
    }

    pub fn parse(bytes: &[u8]) -> Result<Message, Error> {
        let Arrays([release, numbers, route, proofs]) = MESSAGE.parse(bytes)?;
        if release.to_vec::<u8>()? != RELEASE.as_bytes() {
            let why = "a worker has another version of oihan";
            return Err(Error::InvalidOption(why.into()));
        }

        let [target, microseconds, nodes, has_cycles] = numbers.only::<[u64; 4]>()?;
        Ok(Message {
            route: route.to_vec()?,
            target: target as i32,
            time: Duration::from_micros(microseconds),
            nodes,
            has_cycles: has_cycles != 0,
            proofs: proofs.to_vec()?,
        })
    }
}

/// What has become of a position's jobs that ran out of time.
#[derive(Default)]
struct Split {
    /// Its children's keys in the order to try them, once they are needed.
    order: Vec<u64>,
    /// How often it has been a job although it has been split.
    retries: u32,
}

/// One round of one test.
struct Round<'a> {
    splits: &'a mut HashMap<(u64, i32), Split>,
    jobs: Vec<Message>,
    most_jobs: usize,
    time: Duration,
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// Makes a test of the full depth in rounds of jobs.
    pub fn share_out(
        &mut self,
        executor: &dyn Executor,
        position: &G::Position,
        target: i32,
        horizon: Horizon,
    ) -> TestResult {
        /// A test that takes no more than this is not worth sending.
        const LOCAL_NODES: u64 = 2048;

        let budget = self.oracle.budget;
        let last_node = horizon.last_node.min(budget.nodes() + LOCAL_NODES);
        let briefly = Horizon {
            last_node,
            ..horizon
        };
        let result = self.test_here(position, target, briefly);
        if !matches!(result, TestResult::Stopped) {
            return result;
        }

        let mut splits = std::mem::take(&mut self.table.splits.0);
        let result = loop {
            let mut round = Round {
                splits: &mut splits,
                jobs: Vec::new(),
                most_jobs: executor.tasks().max(1),
                time: (budget.elapsed() / JOBS_PER_ELAPSED).clamp(SHORTEST_JOB, LONGEST_JOB),
            };
            if let Some(bound) = self.gather(position, target, &mut round) {
                break TestResult::Proved(Answer::proved(bound));
            }
            if budget.nodes() >= horizon.last_node || !budget.is_within_limits() {
                break TestResult::Stopped;
            }
            budget.poll(self.run(executor, round).err());
        };
        self.table.splits.0 = splits;
        result
    }

    fn run(&mut self, executor: &dyn Executor, round: Round) -> Result<(), Error> {
        let tasks = round.jobs.iter().map(Message::to_bytes).collect();
        let answers = executor.run(tasks)?;
        if answers.len() < round.jobs.len() && !self.oracle.budget.is_interrupted() {
            let why = "the executor gave fewer answers than it had tasks";
            return Err(Error::InvalidOption(why.into()));
        }

        for (job, answer) in round.jobs.iter().zip(answers) {
            let answer = Message::parse(&answer)?;
            self.oracle.budget.count(answer.nodes.max(1));
            if answer.has_cycles {
                self.table.note_cycle();
            }
            for proof in answer.proofs {
                self.table.import(proof);
            }

            if let Some(&key) = answer.route.first() {
                round.splits.entry((key, job.target)).or_default();
            }
        }
        Ok(())
    }

    /// The bound that answers the test of the last position of the route, if the proofs so far give
    /// one. Otherwise it adds the jobs that are needed next.
    fn gather(&mut self, position: &G::Position, target: i32, round: &mut Round) -> Option<i32> {
        let key = self.oracle.key(position, None);
        if let Some(bound) = self
            .table
            .probe(key)
            .and_then(|it| it.bounds.answer(target))
        {
            return Some(bound);
        }
        let Some(split) = round.splits.get_mut(&(key, target)) else {
            self.add_job(position, target, 0, round);
            return None;
        };

        let children = self.children_in_order(position, split);
        let deepest = if self.table.has_cycles() {
            MOST_PLIES_AMONG_CYCLES
        } else {
            MOST_PLIES
        };
        if self.route.len() > deepest || children.iter().any(|(key, _)| self.route.contains(key)) {
            let retries = split.retries + 1;
            split.retries += u32::from(round.jobs.len() < round.most_jobs);
            self.add_job(position, target, retries, round);
            return None;
        }

        let first_job = round.jobs.len();
        let mut best = i32::MIN;
        let mut is_open = false;
        for (key, child) in children {
            let its_target = target_after(target, child.turn_passed);
            self.route.push(key);
            let known = self.oracle.answer(&child.position, its_target, None);
            let bound = known.or_else(|| self.gather(&child.position, its_target, round));
            self.route.pop();

            match bound {
                Some(bound) => best = best.max(for_mover(bound, child.turn_passed)),
                None if best == i32::MIN => return None,
                None => is_open = true,
            }
            if best >= target {
                break;
            }
        }
        if is_open && best < target {
            return None;
        }

        round.jobs.truncate(first_job);
        round.splits.remove(&(key, target));
        self.keep(key, best, target);
        Some(best)
    }

    fn keep(&self, key: u64, bound: i32, target: i32) {
        let entry = Entry {
            bounds: self.oracle.any().with_bound(bound, target),
            move_id: None,
            effort: 2 * HIGH_EFFORT,
        };
        self.table.store(key, entry);
    }

    fn add_job(&self, position: &G::Position, target: i32, retries: u32, round: &mut Round) {
        let budget = self.oracle.budget;
        if round.jobs.len() >= round.most_jobs {
            return;
        }

        let mut proofs = Vec::new();
        self.export_below(position, &mut proofs);
        let time = round.time.saturating_mul(1 << retries.min(24));
        round.jobs.push(Message {
            route: self.route.clone(),
            target,
            time: time.min(budget.time_left().unwrap_or(time)),
            nodes: (budget.nodes_left() / round.most_jobs as u64).max(1),
            has_cycles: false,
            proofs,
        });
    }

    /// Adds the entries of a position's children, and of their children.
    fn export_below(&self, position: &G::Position, proofs: &mut Vec<[u64; 2]>) {
        for (key, child) in self.children(position) {
            let keys = self
                .children(&child.position)
                .into_iter()
                .map(|(key, _)| key);
            proofs.extend(keys.chain([key]).filter_map(|key| self.table.export(key)));
        }
    }

    fn children(&self, position: &G::Position) -> Vec<(u64, Successor<G>)> {
        let game = self.oracle.game;
        let moves = legal_moves(game, position).into_iter();
        let successors = moves.map(|mv| Successor::new(game, position, mv));
        Vec::from_iter(successors.map(|it| (self.oracle.key(&it.position, None), it)))
    }

    /// The sensible children, as a search would order them.
    fn children_in_order(
        &mut self,
        position: &G::Position,
        split: &mut Split,
    ) -> Vec<(u64, Successor<G>)> {
        let mut children = self.children(position);
        if split.order.is_empty() {
            let game = self.oracle.game;
            let thread = &mut self.threads[0];
            thread.evaluator.reset(position);
            let mut shallow = ShallowSearch {
                oracle: self.oracle,
                evaluator: &mut thread.evaluator,
            };

            let mut sensible = Vec::new();
            self.oracle.moves(position, None, &mut sensible);
            let depth = ordering::lookahead(game.plies_left(position)).unwrap_or(0);
            let depth = ordering::affordable(depth, self.oracle.budget);

            let mut ranked = Vec::new();
            for (key, child) in children.iter().filter(|(_, it)| sensible.contains(&it.mv)) {
                let step = (position, child.mv, &child.position);
                let value =
                    shallow.value_of_move(step, depth, [-UNBOUNDED, UNBOUNDED], &mut thread.plies);
                let promise = ordering::promise(game, position, child.mv, &child.position);
                ranked.push((value.saturating_add(promise), *key));
            }
            ordering::sort(&mut ranked, |&(priority, _)| priority);
            split.order = ranked.into_iter().map(|(_, key)| key).collect();
        }

        children.retain(|(key, _)| split.order.contains(key));
        children.sort_by_key(|(key, _)| split.order.iter().position(|it| it == key));
        children
    }

    /// Does a job, in the worker.
    pub fn perform(&mut self, root: &G::Position, job: Message) -> Result<Message, Error> {
        let budget = self.oracle.budget;
        let reached = self.follow(root, &job.route)?;
        let position = reached.last().unwrap_or(root);
        let key = self.oracle.key(position, None);
        job.proofs.iter().for_each(|&it| self.table.import(it));

        let mut answer = Message::default();
        match self.test(position, job.target, Horizon::strict(None)) {
            TestResult::Proved(found) => self.keep(key, found.bound, job.target),
            _ => answer.route = self.threads[0].pauses.latest_line(key),
        }
        answer.proofs.extend(self.table.export(key));

        let line = self.follow(
            position,
            &answer.route[..answer.route.len().min(MOST_PLIES)],
        )?;
        for position in [position].into_iter().chain(&line) {
            let keys = self.children(position).into_iter().map(|(key, _)| key);
            answer
                .proofs
                .extend(keys.filter_map(|key| self.table.export(key)));
        }
        answer.nodes = budget.nodes();
        answer.has_cycles = self.table.has_cycles();
        Ok(answer)
    }

    /// The positions after `first` that have the keys of the `route`.
    fn follow(&self, first: &G::Position, route: &[u64]) -> Result<Vec<G::Position>, Error> {
        let lost = || Error::InvalidOption("a worker has another game or position".into());
        if route
            .first()
            .is_some_and(|&key| key != self.oracle.key(first, None))
        {
            return Err(lost());
        }

        let mut positions = Vec::new();
        for key in route.iter().skip(1) {
            let mut children = self.children(positions.last().unwrap_or(first)).into_iter();
            let (_, child) = children
                .find(|(its_key, _)| its_key == key)
                .ok_or_else(lost)?;
            positions.push(child.position);
        }
        Ok(positions)
    }
}

/// The positions that have been split, by key and target.
#[derive(Default)]
pub struct Splits(HashMap<(u64, i32), Split>);
