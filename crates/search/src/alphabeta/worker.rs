//! One thread's state, and the bookkeeping of stepping down and up the tree.

use std::sync::atomic::Ordering::Relaxed;

use super::basis::Basis;
use super::history::{History, Setting, Tag};
use super::picker::Picker;
use super::score::MAX_PLY;
use super::table::Table;
use super::{Evaluator, Game, Options, Score};
use crate::budget::Budget;
use crate::game::value_key;
use crate::machine::Instructions;
use crate::repetition::{self, PathFilter};

/// What the search keeps for one ply of the current line.
pub struct Frame<M> {
    pub picker: Picker<M>,
    pub pv: Vec<M>,
    /// The static evaluation, unless the side to move is threatened or nothing needs it.
    pub estimate: Option<i32>,
    /// The classes of the last two moves on the way here.
    pub earlier: [u16; 2],
    /// Plies since a null move, across which nothing repeats.
    pub since_pass: usize,
}

impl<M: Copy + Eq> Frame<M> {
    fn new() -> Self {
        Frame {
            picker: Picker::new(),
            pv: Vec::new(),
            estimate: None,
            earlier: [0; 2],
            since_pass: usize::MAX,
        }
    }
}

/// What a thread keeps between searches. The alignment keeps two threads' memories off one cache
/// line.
#[repr(align(128))]
pub struct Memory<G: Game, E> {
    pub evaluator: E,
    pub history: History,
    pub frames: Vec<Frame<G::Move>>,
    /// The keys of the game so far, and then of the current line.
    pub keys: Vec<u64>,
    pub on_path: PathFilter,
}

impl<G: Game, E> Memory<G, E> {
    pub fn new(evaluator: E) -> Self {
        // A node also clears the killers two plies below it.
        let frames = (0..MAX_PLY + 3).map(|_| Frame::new()).collect();
        Memory {
            evaluator,
            history: History::new(),
            frames,
            keys: Vec::new(),
            on_path: PathFilter::new(),
        }
    }
}

/// What all threads of a search share.
pub struct Shared<'a, G> {
    pub game: &'a G,
    pub table: &'a Table,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    pub earlier: &'a [u64],
    pub history: &'a repetition::History,
}

/// How often a thread has written to the table.
#[derive(Clone, Copy, Default)]
pub struct Stores {
    pub all: u64,
    /// For a position that this search had not stored before.
    pub new: u64,
}

pub struct Worker<'a, G: Game, E, I> {
    pub instructions: I,
    pub game: &'a G,
    pub table: &'a Table,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    pub memory: &'a mut Memory<G, E>,
    /// No move is skipped, though late ones may be reduced.
    pub is_full_width: bool,
    pub earlier: &'a [u64],
    pub history: &'a repetition::History,
    /// A win that the game knows of may pass through a position that would now be a draw. A pruned
    /// search still follows it, and claims no proof.
    pub doubts_known_wins: bool,
    /// The game has been seen to supply [`Game::promise`].
    pub has_promises: bool,
    /// What the score that was returned last rests on. Only a full-width search keeps it up.
    pub basis: Basis,
    /// Once set, scores mean nothing and every node returns at once.
    pub aborted: bool,
    pub root_depth: i32,
    /// The root's index in the memory's keys.
    pub root: usize,
    pub nodes: u64,
    pub stores: Stores,
    /// Not yet added to the shared count.
    pub quiescence_nodes: u64,
    pub reported_quiescence_nodes: u64,
    reported_nodes: u64,
    next_check: u64,
}

impl<'a, G: Game, E: Evaluator<G>, I: Instructions> Worker<'a, G, E, I> {
    pub fn new(instructions: I, shared: &Shared<'a, G>, memory: &'a mut Memory<G, E>) -> Self {
        let root = shared.earlier.len();
        memory.keys.clear();
        memory.keys.extend_from_slice(shared.earlier);
        memory.keys.resize(root + MAX_PLY + 2, 0);

        for frame in &mut memory.frames {
            frame.picker.killers = [None; 2];
            frame.picker.quiet.moves.clear();
        }

        let is_full_width = shared.options.pruning.is_full_width();
        Worker {
            instructions,
            game: shared.game,
            table: shared.table,
            options: shared.options,
            budget: shared.budget,
            memory,
            is_full_width,
            earlier: shared.earlier,
            history: shared.history,
            doubts_known_wins: is_full_width && shared.history.has_draws(),
            has_promises: false,
            basis: Basis::ESTIMATE,
            aborted: false,
            root_depth: 0,
            root,
            nodes: 0,
            stores: Stores::default(),
            quiescence_nodes: 0,
            reported_quiescence_nodes: 0,
            reported_nodes: 0,
            next_check: 0,
        }
    }

    pub fn begin(&mut self, root: &G::Position) {
        self.memory.evaluator.reset(root);
        self.memory.keys[self.root] = self.game.key(root);

        let oldest = self.root.saturating_sub(self.game.reversible_plies(root));
        self.memory.on_path = PathFilter::new();
        for &key in &self.memory.keys[oldest..=self.root] {
            self.memory.on_path.enter(key);
        }
    }

    /// Adds this thread's nodes to the shared count, and notices if the search must end.
    pub fn check_budget(&mut self) {
        self.budget.poll(self.game.failure());
        self.aborted |= !self.budget.spend(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;

        let beyond_limit = std::mem::take(&mut self.quiescence_nodes);
        self.reported_quiescence_nodes += beyond_limit;
        self.budget
            .quiescence_nodes
            .fetch_add(beyond_limit, Relaxed);

        self.next_check = self.nodes + self.budget.nodes_until_check();
    }

    /// The key of the position at `ply` in the table. A pruned search gains more from joining
    /// positions that differ only in a count of moves than it loses by it.
    #[inline(always)]
    pub fn table_key(&self, position: &G::Position, ply: usize) -> u64 {
        if self.game.plies_to_limit(position).is_some() && self.is_full_width {
            return value_key(self.game, position);
        }
        self.memory.keys[self.root + ply]
    }

    #[inline(always)]
    pub fn setting(&self, position: &G::Position, ply: usize) -> Setting {
        Setting {
            side: self.game.player(position).unwrap_or(self.root + ply) % 2,
            earlier: self.memory.frames[ply].earlier,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(&mut self, position: &G::Position) -> i32 {
        match self.memory.evaluator.try_evaluate(position) {
            Ok(estimate) => Score::from_estimate(estimate).0,
            Err(error) => {
                self.budget.fail(error);
                self.aborted = true;
                0
            }
        }
    }

    /// [`Worker::evaluate`] without another copy of the evaluation in the hot code.
    #[cold]
    pub fn evaluate_rarely(&mut self, position: &G::Position) -> i32 {
        self.basis = Basis::ESTIMATE;
        self.evaluate(position)
    }

    /// Steps from `position` at `ply` to `child`, by `mv` or by a null move. The caller ascends
    /// afterwards.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn descend(
        &mut self,
        position: &G::Position,
        mv: Option<G::Move>,
        child: &G::Position,
        ply: usize,
    ) {
        let key = self.game.key(child);
        self.memory.keys[self.root + ply + 1] = key;
        if self.game.repetitions_to_draw().is_some() {
            self.memory.on_path.enter(key);
        }
        self.memory.evaluator.push(position, mv, child);

        let class = mv.map_or(0, |mv| Tag::of(self.game, position, mv).class);
        let parent = &self.memory.frames[ply];
        let earlier = [class, parent.earlier[0]];
        let since_pass = match mv {
            Some(_) => parent.since_pass.saturating_add(1),
            None => 0,
        };
        let frame = &mut self.memory.frames[ply + 1];
        frame.earlier = earlier;
        frame.since_pass = since_pass;

        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check_budget();
        }
    }

    /// Steps back from `child`.
    #[inline(always)]
    pub fn ascend(&mut self, child: &G::Position) {
        if self.game.repetitions_to_draw().is_some() {
            self.memory.on_path.leave(self.game.key(child));
        }
        self.memory.evaluator.pop();
    }

    /// Makes the line at `ply` this move, followed by the line below it.
    pub fn extend_pv(&mut self, mv: G::Move, ply: usize) {
        if let [frame, child, ..] = &mut self.memory.frames[ply..] {
            frame.pv.clear();
            frame.pv.push(mv);
            frame.pv.extend_from_slice(&child.pv);
        }
    }
}
