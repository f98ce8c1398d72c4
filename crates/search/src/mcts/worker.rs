//! One thread's simulations, a batch at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::descent::{Path, Spot};
use super::ledger::Ledger;
use super::node::{Action, Edge, Policy};
use super::scale::Scale;
use super::tree::{ROOT, Tree};
use super::{Evaluator, Leaf, Options};
use crate::budget::Budget;
use crate::callback::unless_failed;
use crate::game::beyond_max_score;
use crate::repetition::History;
use crate::rules::{Known, Rules};
use crate::span::Span;
use crate::{Error, List, machine};

/// The root's visits must stay well within 32 bits.
const MAX_VISITS: u32 = 4_000_000_000;

/// What all threads of a search share.
pub struct Shared<'a, R: Rules> {
    pub rules: &'a R,
    pub position: &'a R::Position,
    pub roll: Option<R::Roll>,
    pub history: &'a History,
    pub tree: &'a Tree<R::Move, R::Roll>,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    /// The most moves on any simulation's path so far.
    pub depth: &'a AtomicUsize,
    /// Several simulations can be under way at once.
    pub is_crowded: bool,
}

impl<R: Rules> Shared<'_, R> {
    /// What the game knows of a position that has just been reached, with an ending as an exact
    /// value at no distance.
    #[inline(always)]
    pub fn known(&self, spot: &Spot<R>) -> Known {
        let rules = self.rules;
        if spot.roll.is_some() {
            return Known::Within(Span::within(rules.max_score()));
        }

        let known = match rules.ending(&spot.position) {
            Some(score) => Known::ending(score),
            None if self.history.has_draws() => self.known_after_history(&spot.position),
            None => rules.known(&spot.position),
        };

        match known {
            Known::Exact(mut exact) => {
                exact.value = self.checked(exact.value.into()) as i32;
                Known::Exact(exact)
            }
            other => other,
        }
    }

    /// The history draws some positions, which may spoil a win that the game knows of.
    fn known_after_history(&self, position: &R::Position) -> Known {
        if self.history.draws(self.rules.key(position)) {
            return Known::ending(0);
        }
        match self.rules.known(position) {
            Known::Exact(exact) => Known::Within(Span::point(exact.value).or_draw()),
            Known::Within(span) => Known::Within(span.or_draw()),
            expected => expected,
        }
    }

    /// A final score or an exact value. One beyond the game's own limit fails the search.
    #[inline(always)]
    pub fn checked(&self, score: f64) -> f64 {
        let max_score = self.rules.max_score();
        if score.abs() <= f64::from(max_score) {
            return score;
        }
        let source = "final_score or exact";
        self.budget.fail(beyond_max_score(source, score, max_score));
        0.0
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        let root = self.tree.node(ROOT);
        let is_deep_enough = |limit| self.depth.load(Relaxed) >= limit as usize;

        root.span().is_point()
            || root.visits() >= MAX_VISITS
            || self.budget.depth_limit.is_some_and(is_deep_enough)
            || self.tree.is_full() && !self.budget.is_finite()
            || !self.budget.may_go_on()
    }
}

/// What a thread keeps between searches. The alignment keeps two threads' memories off one cache
/// line.
#[repr(align(128))]
pub struct Memory<E> {
    pub evaluator: E,
    pub rng: fastrand::Rng,
    pub scale: Scale,
}

impl<E> Memory<E> {
    pub fn new(evaluator: E) -> Self {
        Memory {
            evaluator,
            rng: fastrand::Rng::with_seed(0),
            scale: Scale::new(),
        }
    }

    pub fn restart(&mut self, rng: fastrand::Rng) {
        self.rng = rng;
        self.scale = Scale::new();
    }
}

pub struct Worker<'a, R: Rules, E> {
    pub shared: &'a Shared<'a, R>,
    pub memory: &'a mut Memory<E>,
    pub ledger: Ledger,
    pub buffer: R::Buffer,
    pub rolls: List<(R::Roll, f64)>,
    pub shuffled: Vec<R::Move>,
}

/// The leaves that wait for the evaluator, each with its path. Both lists keep their buffers.
struct Batch<R: Rules> {
    leaves: Vec<Leaf<R::Position, R::Move, R::Roll>>,
    paths: Vec<Path>,
    len: usize,
}

impl<R: Rules> Batch<R> {
    fn new(size: usize, any_position: &R::Position) -> Self {
        Batch {
            leaves: (0..size).map(|_| Leaf::new(any_position.clone())).collect(),
            paths: (0..size).map(|_| Path::default()).collect(),
            len: 0,
        }
    }
}

impl<'a, R: Rules, E> Worker<'a, R, E> {
    pub fn new(shared: &'a Shared<'a, R>, memory: &'a mut Memory<E>) -> Self {
        Worker {
            shared,
            memory,
            ledger: Ledger::new(shared.options.threads, shared.options.batch),
            buffer: R::Buffer::default(),
            rolls: List::new(),
            shuffled: Vec::new(),
        }
    }
}

impl<R: Rules, E: Evaluator<R::Position, R::Move, R::Roll>> Worker<'_, R, E> {
    /// Simulates until the search is finished or the tree must grow, calling `between` after each
    /// batch.
    pub fn run(&mut self, between: &mut dyn FnMut()) {
        let shared = self.shared;
        let mut batch = Batch::new(shared.options.batch, shared.position);

        while !shared.is_finished() && !shared.tree.wants_to_grow() {
            let done = machine::run_fastest(
                #[inline(always)]
                || {
                    self.gather(&mut batch)?;
                    self.evaluate(&mut batch)
                },
            );
            match unless_failed(done, shared.rules.failure()) {
                Ok(()) => between(),
                Err(error) => shared.budget.fail(error),
            }
        }
        self.ledger.settle(shared.tree);
    }

    /// Gives the root its children, with the evaluator's priors if it has any.
    pub fn expand_root(&mut self) -> Result<(), Error> {
        let shared = self.shared;
        let spot = Spot::new(shared.position, shared.roll);
        let mut leaves = [Leaf::new(shared.position.clone())];
        self.describe(&spot, &mut leaves[0]);

        self.memory.evaluator.try_evaluate(&mut leaves)?;
        let [leaf] = &leaves;
        leaf.check()?;

        if leaf.priors.is_empty() {
            return self.expand_evenly(ROOT, &spot);
        }
        self.expand_with_priors(ROOT, leaf);
        Ok(())
    }

    /// Starts up to a batch of simulations. Those that end at a known value are finished at once.
    #[inline(always)]
    fn gather(&mut self, batch: &mut Batch<R>) -> Result<(), Error> {
        let shared = self.shared;
        batch.len = 0;

        for _ in 0..shared.options.batch {
            let (waiting, free) = batch.paths.split_at_mut(batch.len);
            let path = &mut free[0];
            let mut spot = Spot::new(shared.position, shared.roll);
            self.descend(&mut spot, path)?;

            // When even a virtual loss leads to the same leaf, the others are not worth evaluating.
            let is_waiting = |other: &Path| other.last().node == path.last().node;
            if waiting.iter().any(is_waiting) || !shared.budget.take_node() {
                self.abandon(path);
                break;
            }
            self.note_depth(path);

            match self.known_score(&spot, path, &mut batch.leaves[batch.len])? {
                Some(score) => self.back_up(path, self.worth(score)),
                None => batch.len += 1,
            }
        }
        Ok(())
    }

    /// The final score where the path ends, if it is known. Otherwise `leaf` is made ready.
    #[inline(always)]
    fn known_score(
        &mut self,
        spot: &Spot<R>,
        path: &Path,
        leaf: &mut Leaf<R::Position, R::Move, R::Roll>,
    ) -> Result<Option<f64>, Error> {
        if let Some(score) = self.settle(spot, path) {
            return Ok(Some(score));
        }

        self.describe(spot, leaf);
        if spot.awaits_roll() || !leaf.moves.is_empty() {
            return Ok(None);
        }

        let score = self
            .shared
            .checked(self.shared.rules.stuck(&spot.position)?.into());
        self.prove(path, Span::point(score as i32));
        Ok(Some(score))
    }

    #[inline(always)]
    fn describe(&mut self, spot: &Spot<R>, leaf: &mut Leaf<R::Position, R::Move, R::Roll>) {
        let moves = self
            .shared
            .rules
            .moves(&spot.position, spot.roll, &mut self.buffer);
        leaf.moves.clear();
        leaf.moves.extend_from_slice(moves);

        leaf.position.clone_from(&spot.position);
        leaf.roll = spot.roll;
        leaf.value = None;
        leaf.priors.clear();
    }

    /// Has the batch evaluated, and finishes its simulations.
    #[inline(always)]
    fn evaluate(&mut self, batch: &mut Batch<R>) -> Result<(), Error> {
        let leaves = &mut batch.leaves[..batch.len];
        if leaves.is_empty() {
            return Ok(());
        }
        self.memory.evaluator.try_evaluate(leaves)?;

        for (leaf, path) in leaves.iter().zip(&batch.paths) {
            leaf.check()?;
            let index = path.last().node;
            if leaf.priors.is_empty() {
                self.shared.tree.node(index).ripen();
            } else {
                self.expand_with_priors(index, leaf);
            }

            let limit = f64::from(self.shared.rules.max_score());
            let score = match leaf.value {
                Some(value) => value.clamp(-limit, limit),
                None => self.playout(Spot::new(&leaf.position, leaf.roll))?,
            };
            self.back_up(path, self.worth(score));
        }
        Ok(())
    }

    fn expand_with_priors(&self, index: usize, leaf: &Leaf<R::Position, R::Move, R::Roll>) {
        let total: f64 = leaf.priors.iter().copied().map(f64::from).sum();
        let even_share = 1.0 / leaf.priors.len() as f64;

        let edges = leaf.moves.iter().zip(&leaf.priors).map(|(&mv, &prior)| {
            let share = if total > 0.0 {
                f64::from(prior) / total
            } else {
                even_share
            };
            Edge {
                action: Action::Move(mv),
                share: share as f32,
            }
        });
        self.shared.tree.expand(index, Policy::Puct, edges);
    }

    #[inline(always)]
    fn worth(&self, score: f64) -> f64 {
        self.shared
            .options
            .objective
            .worth(self.shared.checked(score))
    }

    #[inline(always)]
    fn note_depth(&self, path: &Path) {
        // With dice, every second step is a roll.
        let steps = path.steps.len() - 1;
        let moves = if R::HAS_DICE {
            steps.div_ceil(2)
        } else {
            steps
        };

        if moves > self.shared.depth.load(Relaxed) {
            self.shared.depth.fetch_max(moves, Relaxed);
        }
    }
}
