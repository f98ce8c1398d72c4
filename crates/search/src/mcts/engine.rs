//! One call of a searcher: choosing the root, and running the threads in rounds between which the
//! tree grows.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::descent::Spot;
use super::tree::{ROOT, Tree};
use super::worker::{Memory, Shared, Worker};
use super::{Evaluator, Options, Report, reuse};
use crate::budget::Budget;
use crate::callback::{Progress, unless_failed};
use crate::game::check_max_score;
use crate::repetition::History;
use crate::rules::{Known, Rules};
use crate::solve::conversion::Conversion;
use crate::span::Span;
use crate::{Error, Limits};

/// Finds the way to the end of a proved win.
type Convert<'a, M> = &'a dyn Fn(&Proved<M>) -> Result<Conversion<M>, Error>;

/// Progress is reported when the simulations have doubled, within these bounds on the gap.
const LEAST_REPORT_GAP: u64 = 64;
const MOST_REPORT_GAP: u64 = 1 << 18;

/// A simulation that is left over buys this many nodes to convert a win, since it has a playout.
const NODES_PER_SIMULATION: u64 = 32;
const FEWEST_CONVERSION_NODES: u64 = 1 << 13;

/// What a search is asked.
#[derive(Clone)]
pub struct Request<P, R> {
    pub position: P,
    pub roll: Option<R>,
    pub history: History,
}

/// A win that the tree has proved, to be converted with so many nodes.
pub struct Proved<'a, M> {
    pub mv: M,
    pub score: i32,
    pub has_met_cycle: bool,
    pub budget: &'a Budget<'a>,
    pub most_nodes: Option<u64>,
}

/// All that a searcher holds besides its game.
pub struct Engine<P, M, R, E> {
    pub options: Options,
    tree: Tree<M, R>,
    /// What the tree was grown for.
    last: Option<Request<P, R>>,
    threads: Vec<Memory<E>>,
}

/// What stays the same through a search's rounds.
struct Call<'a, G: Rules> {
    rules: &'a G,
    request: &'a Request<G::Position, G::Roll>,
    options: &'a Options,
    budget: Budget<'a>,
    depth: AtomicUsize,
}

impl<G: Rules> Call<'_, G> {
    fn shared<'a>(&'a self, tree: &'a Tree<G::Move, G::Roll>) -> Shared<'a, G> {
        Shared {
            rules: self.rules,
            position: &self.request.position,
            roll: self.request.roll,
            history: &self.request.history,
            tree,
            options: self.options,
            budget: &self.budget,
            depth: &self.depth,
            is_crowded: self.options.threads > 1 || self.options.batch > 1,
        }
    }
}

impl<P: Clone, M: Copy + Eq, R: Copy, E: Evaluator<P, M, R>> Engine<P, M, R, E> {
    pub fn new(evaluator: E, options: Options) -> Result<Self, Error> {
        options.check()?;
        let threads = (0..options.threads)
            .map(|_| Memory::new(evaluator.clone()))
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
        for memory in &mut self.threads {
            memory.restart(seeds.fork());
        }
    }

    pub fn search<G: Rules<Position = P, Move = M, Roll = R>>(
        &mut self,
        rules: &G,
        request: Request<P, R>,
        limits: &Limits,
        convert: Convert<M>,
        progress: Progress<Report<M>>,
    ) -> Result<Report<M>, Error> {
        let budget = Budget::start(limits, 1)?;
        check_max_score(rules.max_score())?;
        unless_failed(check_has_moves(rules, &request), rules.failure())?;

        // `last` stays empty until the end, so a tree that a fault or a panic has left is not
        // reused.
        match self
            .last
            .take()
            .and_then(|last| self.find_root(rules, last, &request))
        {
            Some(root) => self.tree.reroot(root, rules.max_score()),
            None => self.tree.clear(),
        }

        let call = Call {
            rules,
            request: &request,
            options: &self.options,
            budget,
            depth: AtomicUsize::new(0),
        };
        prepare_root(&call, &mut self.tree, &mut self.threads[0])?;
        let mut progress = call.budget.listening(progress);
        simulate(&call, &mut self.tree, &mut self.threads, &mut progress);

        let mut report = call.shared(&self.tree).report();
        unless_failed(call.budget.check_fault(), rules.failure())?;
        if let Some(win) = proved_win(&report, &self.tree, &call.budget) {
            report.follow(convert(&win)?);
            report.elapsed = call.budget.elapsed();
        }
        call.budget.poll(rules.failure());
        progress(&report);
        call.budget.check_fault()?;

        drop(progress);
        self.last = Some(request);
        Ok(report)
    }

    fn find_root<G: Rules<Position = P, Move = M, Roll = R>>(
        &self,
        rules: &G,
        last: Request<P, R>,
        request: &Request<P, R>,
    ) -> Option<usize> {
        if !last.history.has_same_draws(&request.history) {
            return None;
        }
        let old_root = Spot::new(&last.position, last.roll);
        let wanted = Spot::new(&request.position, request.roll);
        reuse::find(rules, &self.tree, old_root, &wanted)
    }
}

fn proved_win<'a, M: Copy, R: Copy>(
    report: &Report<M>,
    tree: &Tree<M, R>,
    budget: &'a Budget,
) -> Option<Proved<'a, M>> {
    let best = report.choices[0];
    let spare_nodes = budget.nodes_left().saturating_mul(NODES_PER_SIMULATION);

    (best.proved && best.value > 0.0).then(|| Proved {
        mv: best.mv,
        score: best.value as i32,
        has_met_cycle: tree.has_repetitions.load(Relaxed),
        budget,
        most_nodes: budget
            .has_node_limit()
            .then_some(spare_nodes.max(FEWEST_CONVERSION_NODES)),
    })
}

fn check_has_moves<G: Rules>(
    rules: &G,
    request: &Request<G::Position, G::Roll>,
) -> Result<(), Error> {
    let position = &request.position;
    if rules.ending(position).is_some() {
        return Err(Error::GameOver);
    }

    let mut buffer = G::Buffer::default();
    if rules.moves(position, request.roll, &mut buffer).is_empty() {
        rules.stuck(position)?;
        return Err(Error::GameOver);
    }
    Ok(())
}

/// Sees that the root has its children, and that it knows what they know.
fn prepare_root<G: Rules, E: Evaluator<G::Position, G::Move, G::Roll>>(
    call: &Call<G>,
    tree: &mut Tree<G::Move, G::Roll>,
    memory: &mut Memory<E>,
) -> Result<(), Error> {
    let children = loop {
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
        let expanded = Worker::new(&call.shared(tree), memory).expand_root();
        unless_failed(expanded, call.rules.failure())?;
    };

    // A reused root's figures were for its chooser, who may be the other side.
    tree.root_mut().forget_visits();
    tree.root_mut().forget_proof(call.rules.max_score());
    let shared = call.shared(tree);
    let root = tree.node(ROOT);

    // However poor its prior, a move that ends the game is never overlooked.
    for child in tree.nodes_of(children) {
        let mut spot = Spot::new(shared.position, shared.roll);
        spot.follow(call.rules, child.edge().action);
        if let Known::Exact(exact) = shared.known(&spot) {
            child.narrow(Span::point(exact.value).for_mover(!spot.is_roots_turn));
        }
        root.add(child.visits() as i32, child.sum(), false);
    }

    root.narrow(tree.span_of(children));
    Ok(())
}

/// Runs the threads until the search is finished. They pause whenever the tree must grow.
fn simulate<G: Rules, E: Evaluator<G::Position, G::Move, G::Roll>>(
    call: &Call<G>,
    tree: &mut Tree<G::Move, G::Roll>,
    threads: &mut [Memory<E>],
    progress: &mut dyn FnMut(&Report<G::Move>),
) {
    let mut next_report = LEAST_REPORT_GAP;

    loop {
        let shared = call.shared(tree);
        let mut report_if_due = || {
            let nodes = call.budget.nodes();
            if nodes >= next_report && !shared.is_finished() {
                next_report = nodes + nodes.min(MOST_REPORT_GAP);
                let report = shared.report();
                call.budget.poll(call.rules.failure());
                progress(&report);
            }
        };
        run_round(&shared, threads, &mut report_if_due);

        if shared.is_finished() {
            return;
        }
        tree.grow();
    }
}

fn run_round<G: Rules, E: Evaluator<G::Position, G::Move, G::Roll>>(
    shared: &Shared<G>,
    threads: &mut [Memory<E>],
    between_batches: &mut dyn FnMut(),
) {
    let run = |memory: &mut Memory<E>, between: &mut dyn FnMut()| {
        let _ends_the_others = shared.budget.end_on_panic();
        Worker::new(shared, memory).run(between);
    };

    let (own, helpers) = threads.split_at_mut(1);
    std::thread::scope(|scope| {
        for memory in helpers {
            // If the system refuses a thread, the search is only slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || run(memory, &mut || {}));
        }
        run(&mut own[0], between_batches);
    });
}
