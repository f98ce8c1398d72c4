//! One thread's simulations, a batch at a time: selection, expansion, evaluation or playout, and
//! backing up.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::noise::add_noise;
use super::tree::{Action, Children, Edge, Node, Policy, ROOT, Tree, UpdateBuffer};
use super::{Evaluator, Leaf, Options};
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::callback::unless_failed;
use crate::dice::draw_roll;
use crate::game::{beyond_max_score, for_mover, players_differ};
use crate::repetition::History;
use crate::rules::{Known, Rules};
use crate::{Error, List, machine};

type LeafOf<R> = Leaf<<R as Rules>::Position, <R as Rules>::Move, <R as Rules>::Roll>;

/// The tree grows no deeper, so that a long forced line cannot make each simulation slow.
const MAX_STEPS: usize = 2000;

/// Plies between looks at the clock and the stop handle, for games that are slow or long.
const CHECK_EVERY: usize = 32;

/// The root's visits must stay well within 32 bits.
const MAX_VISITS: u32 = 4_000_000_000;

/// What all threads of a search share.
pub struct Shared<'a, R: Rules<Position: Clone>> {
    pub rules: &'a R,
    pub position: &'a R::Position,
    pub roll: Option<R::Roll>,
    pub history: &'a History,
    pub tree: &'a mut Tree<R::Move, R::Roll>,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    /// The most moves on any simulation's path so far.
    pub depth: &'a AtomicUsize,
    /// Several simulations can be under way at once.
    pub is_concurrent: bool,
}

impl<R: Rules<Position: Clone>> Shared<'_, R> {
    /// What the game knows of a position that has just been reached, with an ending as an exact
    /// value at no distance.
    #[inline(always)]
    pub fn known(&self, cursor: &Cursor<R>) -> Known {
        let rules = self.rules;
        if cursor.roll.is_some() {
            return Known::Within(Bounds::within(rules.max_score()));
        }

        let known = match rules.ending(&cursor.position) {
            Some(score) => Known::ending(score),
            None if self.history.has_draws() => self.known_after_history(&cursor.position),
            None => rules.known(&cursor.position),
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
            Known::Exact(exact) => Known::Within(Bounds::point(exact.value).or_draw()),
            Known::Within(bounds) => Known::Within(bounds.or_draw()),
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

        root.bounds().is_point()
            || root.visits() >= MAX_VISITS
            || self.budget.depth_limit.is_some_and(is_deep_enough)
            || self.tree.is_full() && !self.budget.is_finite()
            || !self.budget.may_go_on()
    }
}

/// What a thread keeps between searches. It is aligned so that no two share a cache line.
#[repr(align(128))]
pub struct ThreadData<E> {
    evaluator: E,
    rng: fastrand::Rng,
    scale: ValueScale,
}

impl<E> ThreadData<E> {
    pub fn new(evaluator: E) -> Self {
        ThreadData {
            evaluator,
            rng: fastrand::Rng::with_seed(0),
            scale: ValueScale::new(),
        }
    }

    pub fn restart(&mut self, rng: fastrand::Rng) {
        self.rng = rng;
        self.scale = ValueScale::new();
    }
}

pub struct Worker<'a, R: Rules<Position: Clone>, E> {
    shared: &'a Shared<'a, R>,
    thread: &'a mut ThreadData<E>,
    updates: UpdateBuffer,
    buffer: R::Buffer,
    rolls: List<(R::Roll, f64)>,
    shuffled: Vec<R::Move>,
}

/// The leaves that wait for the evaluator, each with its path. Both lists keep their buffers.
struct Batch<R: Rules<Position: Clone>> {
    leaves: Vec<LeafOf<R>>,
    paths: Vec<Path>,
    len: usize,
}

impl<R: Rules<Position: Clone>> Batch<R> {
    fn new(size: usize, any_position: &R::Position) -> Self {
        Batch {
            leaves: (0..size).map(|_| Leaf::new(any_position.clone())).collect(),
            paths: (0..size).map(|_| Path::default()).collect(),
            len: 0,
        }
    }
}

/// A place in the game: a position, and in a game with dice the roll once it is made.
pub struct Cursor<R: Rules<Position: Clone>> {
    pub position: R::Position,
    pub roll: Option<R::Roll>,
    /// The side to move is the one at the root.
    pub is_roots_turn: bool,
}

impl<R: Rules<Position: Clone>> Cursor<R> {
    #[inline(always)]
    pub fn new(position: &R::Position, roll: Option<R::Roll>) -> Self {
        Cursor {
            position: position.clone(),
            roll,
            is_roots_turn: true,
        }
    }

    #[inline(always)]
    pub fn awaits_roll(&self) -> bool {
        R::HAS_DICE && self.roll.is_none()
    }

    #[inline(always)]
    pub fn play(&mut self, rules: &R, mv: R::Move) {
        let child = rules.play(&self.position, mv);
        self.is_roots_turn ^= players_differ(rules.player(&self.position), rules.player(&child));
        self.position = child;
        self.roll = None;
    }

    #[inline(always)]
    pub fn follow(&mut self, rules: &R, action: Action<R::Move, R::Roll>) {
        match action {
            Action::Move(mv) => self.play(rules, mv),
            Action::Roll(roll) => self.roll = Some(roll),
        }
    }

    /// Turns a value for the side to move into one for the root's side.
    #[inline(always)]
    pub fn for_root(&self, value: f64) -> f64 {
        if self.is_roots_turn { value } else { -value }
    }
}

/// A node on a simulation's path.
#[derive(Clone, Copy)]
struct PathNode {
    node: usize,
    key: u64,
    /// The node's chooser is not its own side to move.
    turn_passed: bool,
    /// What its side to move is sure of, if that is more than the move being tried has averaged.
    /// The trial then says nothing about the node.
    fallback: Option<f64>,
}

/// One simulation's path, from the root to where it left the tree.
#[derive(Default)]
struct Path {
    steps: Vec<PathNode>,
    /// The loss that stands in for its value meanwhile, to send other simulations elsewhere.
    virtual_loss: f64,
}

impl Path {
    #[inline(always)]
    fn last(&self) -> PathNode {
        self.steps[self.steps.len() - 1]
    }
}

impl<'a, R: Rules<Position: Clone>, E: Evaluator<R::Position, R::Move, R::Roll>> Worker<'a, R, E> {
    pub fn new(shared: &'a Shared<'a, R>, thread: &'a mut ThreadData<E>) -> Self {
        Worker {
            shared,
            thread,
            updates: UpdateBuffer::new(shared.options.threads, shared.options.batch),
            buffer: R::Buffer::default(),
            rolls: List::new(),
            shuffled: Vec::new(),
        }
    }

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
        self.updates.flush(shared.tree);
    }

    /// Gives the root its children, with the evaluator's priors if it has any.
    pub fn expand_root(&mut self) -> Result<(), Error> {
        let shared = self.shared;
        let cursor = Cursor::new(shared.position, shared.roll);
        let mut leaves = [Leaf::new(shared.position.clone())];
        self.describe(&cursor, &mut leaves[0]);

        self.thread.evaluator.try_evaluate(&mut leaves)?;
        let [leaf] = &mut leaves;
        leaf.check()?;

        let noise = shared.options.root_noise;
        if noise > 0.0 {
            leaf.priors.resize(leaf.moves.len(), 1.0);
            add_noise(&mut leaf.priors, noise, &mut self.thread.rng);
        }
        if leaf.priors.is_empty() {
            return self.expand_evenly(ROOT, &cursor);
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
            let mut cursor = Cursor::new(shared.position, shared.roll);
            self.select(&mut cursor, path)?;

            // When even a virtual loss leads to the same leaf, the others are not worth evaluating.
            let is_waiting = |other: &Path| other.last().node == path.last().node;
            if waiting.iter().any(is_waiting) || !shared.budget.take_node() {
                self.abandon(path);
                break;
            }
            self.note_depth(path);

            match self.known_score(&cursor, path, &mut batch.leaves[batch.len])? {
                Some(score) => self.back_up(path, self.worth(score)),
                None => batch.len += 1,
            }
        }
        Ok(())
    }

    /// Walks from the root to a node that is proved or has no children, and leaves `cursor` there.
    #[inline(always)]
    fn select(&mut self, cursor: &mut Cursor<R>, path: &mut Path) -> Result<(), Error> {
        let shared = self.shared;
        path.steps.clear();
        path.virtual_loss = if shared.is_concurrent {
            self.thread.scale.size()
        } else {
            0.0
        };

        let mut index = ROOT;
        let mut turn_passed = false;
        loop {
            let node = shared.tree.node(index);
            self.updates.add(shared.tree, index, 1, -path.virtual_loss);
            let mut step = PathNode {
                node: index,
                key: shared.rules.key(&cursor.position),
                turn_passed,
                fallback: None,
            };

            if node.is_expandable() && path.steps.len() < MAX_STEPS && !shared.tree.is_full() {
                self.expand_evenly(index, cursor)?;
            }
            let next = node
                .children()
                .and_then(|children| self.choose(&mut step, children));
            path.steps.push(step);
            let Some(next) = next else {
                return Ok(());
            };

            let was_roots_turn = cursor.is_roots_turn;
            cursor.follow(shared.rules, shared.tree.node(next).edge().action);
            turn_passed = cursor.is_roots_turn != was_roots_turn;
            index = next;
        }
    }

    /// The child to go to, unless the node's value is proved.
    #[inline(always)]
    fn choose(&self, step: &mut PathNode, children: Children) -> Option<usize> {
        let shared = self.shared;
        let node = shared.tree.node(step.node);
        let bounds = node.bounds().for_mover(step.turn_passed);
        if bounds.is_point() {
            return None;
        }

        let nodes = shared.tree.nodes_of(children);
        let selection = || Selection {
            visits: node.visits(),
            mean: for_mover(node.mean().unwrap_or(0.0), step.turn_passed),
            floor: bounds.least,
            scale: self.thread.scale.size(),
            exploration: shared.options.exploration,
        };
        let offset = match children.policy {
            Policy::Chance => {
                return Some(children.first + most_overdue_roll(node.visits(), nodes)?);
            }
            Policy::Uct => selection().uct(nodes)?,
            Policy::Puct => selection().puct(nodes)?,
        };

        if bounds.least > -shared.rules.max_score() {
            let floor = shared.options.objective.worth(bounds.least.into());
            let is_worse = nodes[offset].mean().is_none_or(|mean| mean < floor);
            step.fallback = is_worse.then_some(floor);
        }
        Some(children.first + offset)
    }

    /// Gives a node its rolls, or its moves with no priors.
    fn expand_evenly(&mut self, index: usize, cursor: &Cursor<R>) -> Result<(), Error> {
        let shared = self.shared;

        if cursor.awaits_roll() {
            shared.rules.rolls(&cursor.position, &mut self.rolls)?;
            let total: f64 = self.rolls.iter().map(|(_, weight)| weight).sum();
            let edges = self.rolls.iter().map(|&(roll, weight)| Edge {
                action: Action::Roll(roll),
                share: (weight / total) as f32,
            });
            shared.tree.expand(index, Policy::Chance, edges);
            return Ok(());
        }

        // UCT tries each move once, in order, and the game's order is no reason to prefer one.
        let moves = shared
            .rules
            .moves(&cursor.position, cursor.roll, &mut self.buffer);
        self.shuffled.clear();
        self.shuffled.extend_from_slice(moves);
        for last in 1..self.shuffled.len() {
            let other = self.thread.rng.u32(..=last as u32);
            self.shuffled.swap(last, other as usize);
        }

        let share = 1.0 / moves.len() as f32;
        let edges = self.shuffled.iter().map(|&mv| Edge {
            action: Action::Move(mv),
            share,
        });
        shared.tree.expand(index, Policy::Uct, edges);
        Ok(())
    }

    /// The final score at the end of the path, for the side to move there, if it is known without
    /// an evaluation. What is proved goes up the path.
    #[inline(always)]
    fn proved_score(&mut self, cursor: &Cursor<R>, path: &Path) -> Option<f64> {
        let shared = self.shared;
        let last = path.last();
        let node = shared.tree.node(last.node);

        let proved = node.bounds().for_mover(last.turn_passed);
        let bounds = if proved.is_point() {
            proved
        } else if let Some(children) = node.children() {
            proved.and(shared.tree.bounds_of(children))
        } else if self.repeats(cursor, path) {
            shared.tree.has_repetitions.store(true, Relaxed);
            if last.key == path.steps[0].key {
                shared.tree.root_recurs.store(true, Relaxed);
            }
            Bounds::point(0)
        } else {
            match shared.known(cursor) {
                Known::Within(bounds) => bounds,
                Known::Exact(exact) => Bounds::point(exact.value),
                Known::Expected(value) => return Some(value),
            }
        };

        self.prove(path, bounds);
        bounds.is_point().then_some(bounds.least.into())
    }

    /// Whether the path has come back to a position, which either side could then repeat for ever.
    #[inline(always)]
    fn repeats(&self, cursor: &Cursor<R>, path: &Path) -> bool {
        let key = path.last().key;
        let reach = self.shared.rules.reversible_plies(&cursor.position);
        let mut earlier = path.steps.iter().rev().skip(1).take(reach);

        // Where a key leaves out the side to move, the two sides are alike, and it is still a draw.
        earlier.any(|step| step.key == key)
    }

    /// Records what is proved for the side to move at the end of the path, and what follows.
    #[inline(always)]
    fn prove(&self, path: &Path, mut bounds: Bounds) {
        let tree = &*self.shared.tree;
        let mut steps = path.steps.iter().rev().peekable();

        while let Some(step) = steps.next() {
            let is_news = tree
                .node(step.node)
                .narrow(bounds.for_mover(step.turn_passed));
            let siblings = steps
                .peek()
                .and_then(|parent| tree.node(parent.node).children());
            match siblings {
                Some(siblings) if is_news => bounds = tree.bounds_of(siblings),
                _ => return,
            }
        }
    }

    /// The final score where the path ends, if it is known. Otherwise `leaf` is made ready.
    #[inline(always)]
    fn known_score(
        &mut self,
        cursor: &Cursor<R>,
        path: &Path,
        leaf: &mut LeafOf<R>,
    ) -> Result<Option<f64>, Error> {
        if let Some(score) = self.proved_score(cursor, path) {
            return Ok(Some(score));
        }

        self.describe(cursor, leaf);
        if cursor.awaits_roll() || !leaf.moves.is_empty() {
            return Ok(None);
        }

        let score = self
            .shared
            .checked(self.shared.rules.stuck(&cursor.position)?.into());
        self.prove(path, Bounds::point(score as i32));
        Ok(Some(score))
    }

    #[inline(always)]
    fn describe(&mut self, cursor: &Cursor<R>, leaf: &mut LeafOf<R>) {
        let moves = self
            .shared
            .rules
            .moves(&cursor.position, cursor.roll, &mut self.buffer);
        leaf.moves.clear();
        leaf.moves.extend_from_slice(moves);

        leaf.position.clone_from(&cursor.position);
        leaf.roll = cursor.roll;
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
        self.thread.evaluator.try_evaluate(leaves)?;

        for (leaf, path) in leaves.iter().zip(&batch.paths) {
            leaf.check()?;
            let index = path.last().node;
            if leaf.priors.is_empty() {
                self.shared.tree.node(index).mark_expandable();
            } else {
                self.expand_with_priors(index, leaf);
            }

            let limit = f64::from(self.shared.rules.max_score());
            let score = match leaf.value {
                Some(value) => value.clamp(-limit, limit),
                None => self.playout(Cursor::new(&leaf.position, leaf.roll))?,
            };
            self.back_up(path, self.worth(score));
        }
        Ok(())
    }

    /// The final score that random play gives the side to move at `cursor`, where the game is not
    /// over.
    #[inline(always)]
    fn playout(&mut self, mut cursor: Cursor<R>) -> Result<f64, Error> {
        const DRAW: f64 = 0.0;
        let rules = self.shared.rules;
        let rng = &mut self.thread.rng;
        cursor.is_roots_turn = true;

        for ply in 1..=self.shared.options.playout_plies {
            if cursor.awaits_roll() {
                rules.rolls(&cursor.position, &mut self.rolls)?;
                cursor.roll = Some(draw_roll(&self.rolls, rng));
            }

            let moves = rules.sensible_moves(&cursor.position, cursor.roll, &mut self.buffer);
            if moves.is_empty() {
                return Ok(cursor.for_root(rules.stuck(&cursor.position)?.into()));
            }
            cursor.play(rules, moves[rng.u32(..moves.len() as u32) as usize]);

            if let Some(score) = rules.ending(&cursor.position) {
                return Ok(cursor.for_root(score.into()));
            }
            match rules.known(&cursor.position) {
                Known::Exact(exact) => return Ok(cursor.for_root(exact.value.into())),
                Known::Expected(value) => return Ok(cursor.for_root(value)),
                Known::Within(_) => {}
            }

            if ply % CHECK_EVERY == 0 && self.shared.budget.is_interrupted() {
                break;
            }
        }
        Ok(DRAW)
    }

    /// Replaces the path's virtual loss with `value`, which is for the side to move at its end.
    #[inline(always)]
    fn back_up(&mut self, path: &Path, mut value: f64) {
        let shared = self.shared;

        // Only new nodes count, or a favourite's small results would hide the larger ones
        // elsewhere.
        if shared.rules.max_score() > 1 && shared.tree.node(path.last().node).visits() == 1 {
            self.thread.scale.note(value);
        }

        for step in path.steps.iter().rev() {
            value = for_mover(step.fallback.unwrap_or(value), step.turn_passed);
            let change = value + path.virtual_loss;
            self.updates.add(shared.tree, step.node, 0, change);
        }
        self.updates.count_simulation(shared.tree);
    }

    /// Takes back a descent.
    fn abandon(&mut self, path: &Path) {
        let tree = &*self.shared.tree;
        for step in &path.steps {
            self.updates.add(tree, step.node, -1, path.virtual_loss);
        }
    }

    fn expand_with_priors(&self, index: usize, leaf: &LeafOf<R>) {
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

/// An untried move under PUCT is taken to be this much worse than its parent, so that the search
/// goes deep on good priors before it goes wide.
const UNTRIED_PENALTY: f64 = 0.2;

/// What a node that chooses a move knows, for its own side to move.
#[derive(Clone, Copy)]
struct Selection {
    visits: u32,
    mean: f64,
    /// The final score that it is sure of. A move that cannot beat it is not worth a simulation.
    floor: i32,
    /// The typical size of a value.
    scale: f64,
    exploration: f64,
}

impl Selection {
    /// The first untried move, or else the best by mean and uncertainty.
    #[inline(always)]
    fn uct<M: Copy, R: Copy>(&self, children: &[Node<M, R>]) -> Option<usize> {
        let reach = self.exploration * self.scale * f64::from((self.visits as f32).ln()).sqrt();

        self.best_open(children, |child| match child.visits() {
            0 => f64::INFINITY,
            visits => {
                let visits = f64::from(visits);
                (child.sum() + reach * visits.sqrt()) / visits
            }
        })
    }

    /// The best by mean, and by how far its visits lag behind its prior.
    #[inline(always)]
    fn puct<M: Copy, R: Copy>(&self, children: &[Node<M, R>]) -> Option<usize> {
        let reach = self.exploration * self.scale * f64::from(self.visits).sqrt();
        let untried = self.mean - UNTRIED_PENALTY * self.scale;

        self.best_open(children, |child| {
            let lag = f64::from(child.edge().share) / (f64::from(child.visits()) + 1.0);
            child.mean().unwrap_or(untried) + reach * lag
        })
    }

    #[inline(always)]
    fn best_open<M: Copy, R: Copy>(
        &self,
        children: &[Node<M, R>],
        merit: impl Fn(&Node<M, R>) -> f64,
    ) -> Option<usize> {
        first_best(children, |child| {
            if child.bounds().most > self.floor {
                merit(child)
            } else {
                f64::NEG_INFINITY
            }
        })
    }
}

/// The roll whose visits lag farthest behind its probability. That is steadier than drawing one.
#[inline(always)]
fn most_overdue_roll<M: Copy, R: Copy>(visits: u32, rolls: &[Node<M, R>]) -> Option<usize> {
    first_best(rolls, |roll| {
        f64::from(roll.edge().share) * f64::from(visits) - f64::from(roll.visits())
    })
}

#[inline(always)]
fn first_best<T>(items: &[T], merit: impl Fn(&T) -> f64) -> Option<usize> {
    let mut best = None;
    let mut best_merit = f64::NEG_INFINITY;

    for (index, item) in items.iter().enumerate() {
        let merit = merit(item);
        if merit > best_merit {
            best = Some(index);
            best_merit = merit;
        }
    }
    best
}

/// The scale is judged by about this many of the latest values.
const SCALE_WINDOW: f64 = 256.0;

/// The typical size of a value, which lets one exploration constant suit any final scores.
struct ValueScale {
    count: f64,
    mean_square: f64,
    size: f64,
}

impl ValueScale {
    fn new() -> ValueScale {
        ValueScale {
            count: 0.0,
            mean_square: 0.0,
            size: 1.0,
        }
    }

    #[inline(always)]
    fn size(&self) -> f64 {
        self.size
    }

    #[inline(always)]
    fn note(&mut self, value: f64) {
        self.count = (self.count + 1.0).min(SCALE_WINDOW);
        self.mean_square += (value * value - self.mean_square) / self.count;

        // At least one point, so that a run of draws does not end the exploring.
        self.size = self.mean_square.sqrt().max(1.0);
    }
}
