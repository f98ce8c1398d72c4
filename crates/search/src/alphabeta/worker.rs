//! One thread's state, and the bookkeeping that every node shares.

use std::sync::atomic::Ordering::Relaxed;

use super::history::{History, Setting};
use super::picker::Picker;
use super::score::{MAX_PLY, of_outcome};
use super::table::Table;
use super::{Evaluator, Game, Options, Score};
use crate::limits::Budget;
use crate::machine::Instructions;
use crate::slot;

/// Nodes between looks at the clock and the stop handle.
const CHECK_EVERY: u64 = 512;
const ON_PATH_SLOTS: usize = 1024;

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

/// What a thread keeps between searches. The alignment keeps two threads' memories off one cache line.
#[repr(align(128))]
pub struct Memory<G: Game, E> {
    pub evaluator: E,
    pub history: History,
    pub frames: Vec<Frame<G::Move>>,
    keys: Vec<u64>,
    /// How many positions on the way here have each slot. Unless two do, nothing repeats.
    on_path: [u32; ON_PATH_SLOTS],
}

impl<G: Game, E> Memory<G, E> {
    pub fn new(evaluator: E) -> Self {
        let frame = |_| Frame {
            picker: Picker::new(),
            pv: Vec::new(),
            estimate: None,
            earlier: [0; 2],
            since_pass: usize::MAX,
        };
        Memory {
            evaluator,
            history: History::new(),
            frames: (0..MAX_PLY + 3).map(frame).collect(),
            keys: Vec::new(),
            on_path: [0; ON_PATH_SLOTS],
        }
    }
}

pub struct Worker<'a, G: Game, E, I> {
    pub instructions: I,
    pub game: &'a G,
    pub table: &'a Table,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    pub memory: &'a mut Memory<G, E>,
    /// Once set, scores mean nothing and every node returns at once.
    pub aborted: bool,
    pub root_depth: i32,
    pub nodes: u64,
    /// Not yet added to the shared count.
    pub quiescence_nodes: u64,
    reported_nodes: u64,
    next_check: u64,
    /// The root's index in `keys`.
    root: usize,
}

impl<'a, G: Game, E: Evaluator<G>, I: Instructions> Worker<'a, G, E, I> {
    pub fn new(
        instructions: I,
        game: &'a G,
        table: &'a Table,
        options: &'a Options,
        budget: &'a Budget<'a>,
        memory: &'a mut Memory<G, E>,
        earlier: &[u64],
    ) -> Self {
        memory.keys.clear();
        memory.keys.extend_from_slice(earlier);
        memory.keys.resize(earlier.len() + MAX_PLY + 2, 0);
        memory
            .frames
            .iter_mut()
            .for_each(|frame| frame.picker.killers = [None; 2]);
        let root = earlier.len();
        Worker {
            instructions,
            game,
            table,
            options,
            budget,
            memory,
            aborted: false,
            root_depth: 0,
            nodes: 0,
            quiescence_nodes: 0,
            reported_nodes: 0,
            next_check: 0,
            root,
        }
    }

    pub fn begin(&mut self, root: &G::Position) {
        self.memory.evaluator.reset(root);
        self.memory.keys[self.root] = self.game.key(root);
        self.memory.on_path.fill(0);
        for &key in &self.memory.keys
            [self.root.saturating_sub(self.game.reversible_plies(root))..=self.root]
        {
            self.memory.on_path[slot(key, ON_PATH_SLOTS)] += 1;
        }
    }

    /// Adds this thread's nodes to the shared count, and notices if the search must end.
    pub fn check_budget(&mut self) {
        self.aborted |= !self.budget.spend(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
        self.budget
            .quiescence_nodes
            .fetch_add(std::mem::take(&mut self.quiescence_nodes), Relaxed);
        self.next_check = self.nodes
            + CHECK_EVERY.min(self.budget.node_limit.saturating_sub(self.budget.nodes()));
    }

    #[inline(always)]
    pub fn key(&self, ply: usize) -> u64 {
        self.memory.keys[self.root + ply]
    }

    #[inline(always)]
    pub fn setting(&self, ply: usize) -> Setting {
        Setting {
            side: (self.root + ply) % 2,
            earlier: self.memory.frames[ply].earlier,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(&mut self, position: &G::Position) -> i32 {
        Score::from_estimate(self.memory.evaluator.evaluate(position)).0
    }

    /// [`Worker::evaluate`] without another copy of the evaluation in the hot code.
    #[cold]
    pub fn evaluate_rarely(&mut self, position: &G::Position) -> i32 {
        self.evaluate(position)
    }

    /// Steps from `position` at `ply` to `child`. The caller ascends afterwards.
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
        if let Some(count) = self.on_path(child) {
            *count += 1;
        }
        self.memory.evaluator.push(position, mv, child);
        let class = mv.map_or(0, |mv| super::picker::tag(self.game, position, mv).class);
        let (earlier, since_pass) = (
            self.memory.frames[ply].earlier,
            self.memory.frames[ply].since_pass,
        );
        let frame = &mut self.memory.frames[ply + 1];
        frame.earlier = [class, earlier[0]];
        frame.since_pass = if mv.is_some() {
            since_pass.saturating_add(1)
        } else {
            0
        };
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check_budget();
        }
    }

    /// The count for `position`, in a game where repetition matters.
    #[inline(always)]
    fn on_path(&mut self, position: &G::Position) -> Option<&mut u32> {
        self.game.repetitions_to_draw()?;
        Some(&mut self.memory.on_path[slot(self.game.key(position), ON_PATH_SLOTS)])
    }

    /// Steps back from `child`.
    #[inline(always)]
    pub fn ascend(&mut self, child: &G::Position) {
        if let Some(count) = self.on_path(child) {
            *count -= 1;
        }
        self.memory.evaluator.pop();
    }

    /// The score of a node that needs no search: the game is over, drawn by repetition, or as deep as can be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settled<const PV: bool>(&mut self, position: &G::Position, ply: usize) -> Option<i32> {
        if PV {
            self.memory.frames[ply].pv.clear();
        }
        if let Some(outcome) = self.game.outcome(position) {
            Some(of_outcome(outcome, ply))
        } else if self.on_path(position).is_some_and(|count| *count > 1)
            && self.repeats(position, ply)
        {
            Some(0)
        } else {
            (ply >= MAX_PLY).then(|| self.evaluate_rarely(position))
        }
    }

    /// A position first seen inside the tree draws when it recurs, since it could be repeated again.
    fn repeats(&self, position: &G::Position, ply: usize) -> bool {
        let Some(needed) = self.game.repetitions_to_draw() else {
            return false;
        };
        let (keys, here) = (&self.memory.keys, self.root + ply);
        let reach = self
            .game
            .reversible_plies(position)
            .min(self.memory.frames[ply].since_pass)
            .min(here);
        let (mut seen, mut back) = (1, 2);
        while back <= reach {
            if keys[here - back] == keys[here] {
                seen += 1;
                if back < ply || seen >= needed {
                    return true;
                }
            }
            back += 2;
        }
        false
    }

    pub fn extend_pv(&mut self, mv: G::Move, ply: usize) {
        if let [frame, child, ..] = &mut self.memory.frames[ply..] {
            frame.pv.clear();
            frame.pv.push(mv);
            frame.pv.extend_from_slice(&child.pv);
        }
    }
}
