//! One call of a searcher: finding the root in the last search's tree, and running the threads in
//! rounds between which the tree grows.

use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::simulation::{Cursor, Shared, ThreadData, Worker};
use super::tree::{ROOT, Tree};
use super::{Evaluator, Options, Report};
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::callback::{Progress, unless_failed};
use crate::game::check_max_score;
use crate::repetition::History;
use crate::rules::{Known, Rules};
use crate::solve::conversion::{Conversion, Win};
use crate::threads::with_helpers;
use crate::{Error, Limits};

/// Finds the way to the end of a proved win, within a budget and perhaps a number of nodes.
type Convert<'a, P, M> =
    &'a dyn Fn(&Win<P, M>, &Budget, Option<u64>) -> Result<Conversion<M>, Error>;

/// Progress is reported when the simulations have doubled, within these bounds on the gap.
const LEAST_REPORT_GAP: u64 = 64;
const MOST_REPORT_GAP: u64 = 1 << 18;

/// A simulation that is left over buys this many nodes to convert a win, since it has a playout.
const NODES_PER_SIMULATION: u64 = 32;
const FEWEST_CONVERSION_NODES: u64 = 1 << 13;

/// Nodes are looked at in the order of their visits, so any beyond these has little to offer.
const MOST_LOOKS: usize = 1024;

/// What a search is asked.
pub struct Root<P, R> {
    pub position: P,
    pub roll: Option<R>,
    pub history: History,
}

/// All that a searcher holds besides its game.
pub struct Engine<P, M, R, E> {
    pub options: Options,
    pub tree: Tree<M, R>,
    /// What the tree was grown for.
    last: Option<Root<P, R>>,
    threads: Vec<ThreadData<E>>,
}

impl<P: Clone, M: Copy + Eq, R: Copy, E: Evaluator<P, M, R>> Engine<P, M, R, E> {
    pub fn new(evaluator: E, options: Options) -> Result<Self, Error> {
        options.check()?;
        let threads = (0..options.threads)
            .map(|_| ThreadData::new(evaluator.clone()))
            .collect();

        let mut engine = Engine {
            tree: Tree::new(options.memory_mb),
            options,
            last: None,
            threads,
        };
        engine.clear();
        Ok(engine)
    }

    pub fn clear(&mut self) {
        self.tree.clear();
        self.last = None;

        let mut seeds = fastrand::Rng::with_seed(self.options.seed);
        for thread in &mut self.threads {
            thread.restart(seeds.fork());
        }
    }

    pub fn search<G: Rules<Position = P, Move = M, Roll = R>>(
        &mut self,
        rules: &G,
        root: Root<P, R>,
        limits: &Limits,
        convert: Convert<P, M>,
        progress: Progress<Report<M>>,
    ) -> Result<Report<M>, Error> {
        let budget = Budget::start(limits, 1)?;
        check_max_score(rules.max_score())?;
        unless_failed(check_has_moves(rules, &root), rules.failure())?;

        // `last` stays empty until the end, so a tree that a fault or a panic has left is not
        // reused.
        let last = self.last.take().filter(|_| self.options.root_noise == 0.0);
        let last = last.filter(|last| last.history.has_same_draws(&root.history));
        match last.and_then(|last| find_subtree(rules, &self.tree, &last, &root)) {
            Some(node) => self.tree.reroot(node, rules.max_score()),
            None => self.tree.clear(),
        }

        let mut shared = Shared {
            rules,
            position: &root.position,
            roll: root.roll,
            history: &root.history,
            tree: &mut self.tree,
            options: &self.options,
            budget: &budget,
            depth: &AtomicUsize::new(0),
            is_concurrent: self.options.threads > 1 || self.options.batch > 1,
        };
        prepare_root(&mut shared, &mut self.threads[0])?;

        let mut listener = budget.listening(progress);
        let mut progress = |report: &_| {
            budget.poll(rules.failure());
            listener(report);
        };
        simulate(&mut shared, &mut self.threads, &mut progress);

        let mut report = shared.report();
        unless_failed(budget.check_fault(), rules.failure())?;

        let best = report.choices[0];
        if best.proved && best.value > 0.0 {
            let win = Win {
                root: &root.position,
                mv: best.mv,
                score: best.value as i32,
                nodes: budget.nodes(),
                has_met_cycle: shared.tree.has_repetitions.load(Relaxed),
            };
            let spare_nodes = budget.nodes_left().saturating_mul(NODES_PER_SIMULATION);
            let most_nodes = spare_nodes.max(FEWEST_CONVERSION_NODES);

            report.follow(convert(
                &win,
                &budget,
                budget.has_node_limit().then_some(most_nodes),
            )?);
            report.elapsed = budget.elapsed();
        }
        progress(&report);
        budget.check_fault()?;

        self.last = Some(root);
        Ok(report)
    }
}

fn check_has_moves<G: Rules<Position: Clone>>(
    rules: &G,
    root: &Root<G::Position, G::Roll>,
) -> Result<(), Error> {
    let position = &root.position;
    if rules.ending(position).is_some() {
        return Err(Error::GameOver);
    }

    let mut buffer = G::Buffer::default();
    if rules.moves(position, root.roll, &mut buffer).is_empty() {
        rules.stuck(position)?;
        return Err(Error::GameOver);
    }
    Ok(())
}

/// Sees that the root has its children, and that it knows what they know.
fn prepare_root<G: Rules<Position: Clone>, E: Evaluator<G::Position, G::Move, G::Roll>>(
    shared: &mut Shared<G>,
    thread: &mut ThreadData<E>,
) -> Result<(), Error> {
    let children = loop {
        let tree = &mut *shared.tree;
        if let Some(children) = tree.node(ROOT).children() {
            break children;
        }
        if tree.is_full() {
            let why = "the memory is too small for the position's moves";
            return Err(Error::InvalidOption(why.into()));
        }
        if tree.wants_to_grow() {
            tree.grow();
        }
        let expanded = Worker::new(shared, thread).expand_root();
        unless_failed(expanded, shared.rules.failure())?;
    };

    // A reused root's figures were for its chooser, who may be the other side.
    let root = shared.tree.root_mut();
    root.forget_visits();
    root.forget_proof(shared.rules.max_score());

    let tree = &*shared.tree;
    let root = tree.node(ROOT);

    // However poor its prior, a move that ends the game is never overlooked.
    for child in tree.nodes_of(children) {
        let mut cursor = Cursor::new(shared.position, shared.roll);
        cursor.follow(shared.rules, child.edge().action);
        if let Known::Exact(exact) = shared.known(&cursor) {
            child.narrow(Bounds::point(exact.value).for_mover(!cursor.is_roots_turn));
        }
        root.add(child.visits() as i32, child.sum(), false);
    }

    root.narrow(tree.bounds_of(children));
    Ok(())
}

/// Runs the threads until the search is finished. They pause whenever the tree must grow.
fn simulate<G: Rules<Position: Clone>, E: Evaluator<G::Position, G::Move, G::Roll>>(
    shared: &mut Shared<G>,
    threads: &mut [ThreadData<E>],
    progress: &mut dyn FnMut(&Report<G::Move>),
) {
    let mut next_report = LEAST_REPORT_GAP;

    loop {
        let mut report_if_due = || {
            let nodes = shared.budget.nodes();
            if nodes >= next_report && !shared.is_finished() {
                next_report = nodes + nodes.min(MOST_REPORT_GAP);
                progress(&shared.report());
            }
        };
        let run = |thread: &mut ThreadData<E>, between_batches: &mut dyn FnMut()| {
            let _ends_the_others = shared.budget.end_on_panic();
            Worker::new(shared, thread).run(between_batches);
        };
        with_helpers(
            threads,
            |thread, _| run(thread, &mut || {}),
            |thread| run(thread, &mut report_if_due),
        );

        if shared.is_finished() {
            return;
        }
        shared.tree.grow();
    }
}

/// A node to look at. The greatest, field by field, comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    visits: u32,
    node: usize,
    /// The index of its parent's cursor.
    parent: usize,
}

/// The most visited node for `wanted`, in a tree whose root is `old_root`.
fn find_subtree<R: Rules<Position: Clone>>(
    rules: &R,
    tree: &Tree<R::Move, R::Roll>,
    old_root: &Root<R::Position, R::Roll>,
    wanted: &Root<R::Position, R::Roll>,
) -> Option<usize> {
    let wanted = &Cursor::new(&wanted.position, wanted.roll);
    let key = rules.value_key(&wanted.position);
    let mut cursors = Vec::new();
    let mut waiting = BinaryHeap::new();
    let mut node = ROOT;
    let mut cursor = Cursor::new(&old_root.position, old_root.roll);

    while cursors.len() < MOST_LOOKS {
        let children = tree.node(node).children()?;
        if cursor.roll == wanted.roll
            && rules.value_key(&cursor.position) == key
            && has_same_moves(rules, &cursor, wanted)
        {
            return Some(node);
        }

        let expanded = children
            .indices()
            .filter(|&child| tree.node(child).children().is_some());
        waiting.extend(expanded.map(|child| Candidate {
            visits: tree.node(child).visits(),
            node: child,
            parent: cursors.len(),
        }));
        cursors.push(cursor);

        let next = waiting.pop()?;
        let parent = &cursors[next.parent];
        node = next.node;
        cursor = Cursor::new(&parent.position, parent.roll);
        cursor.follow(rules, tree.node(node).edge().action);
    }
    None
}

/// A key may treat mirror images as one, but a tree's moves are for one of them.
fn has_same_moves<R: Rules<Position: Clone>>(rules: &R, a: &Cursor<R>, b: &Cursor<R>) -> bool {
    let moves_with_keys = |cursor: &Cursor<R>| -> Vec<_> {
        let mut buffer = R::Buffer::default();
        let moves = rules.moves(&cursor.position, cursor.roll, &mut buffer);
        let key_after = |mv| rules.value_key(&rules.play(&cursor.position, mv));
        moves.iter().map(|&mv| (mv, key_after(mv))).collect()
    };
    moves_with_keys(a) == moves_with_keys(b)
}
