//! One thread's state: making and unmaking moves, and the scores that need no search.

use std::ops::BitOrAssign;
use std::sync::atomic::Ordering::Relaxed;

use super::ordering::{Context, MoveHistory, MoveKey, MovePicker};
use super::score::{FAR, MAX_PLY, of_ending, of_exact};
use super::table::Table;
use super::{Options, Score};
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::game::{ending_value, is_stuck, stuck_value, value_key};
use crate::machine::Instructions;
use crate::repetition::{History, PathFilter};
use crate::{Evaluator, Game};

/// What the search keeps for one ply of the current line.
pub struct StackEntry<M> {
    pub picker: MovePicker<M>,
    pub pv: Vec<M>,
    /// The static evaluation, unless the side to move is threatened or nothing needs it.
    pub estimate: Option<i32>,
    /// The classes of the last two moves on the way here.
    pub earlier: [u16; 2],
    /// Plies since a null move, across which nothing repeats.
    pub since_pass: usize,
}

/// What a thread keeps between searches. It is aligned so that no two share a cache line.
#[repr(align(128))]
pub struct ThreadData<G: Game, E> {
    pub evaluator: E,
    pub history: MoveHistory,
    pub stack: Vec<StackEntry<G::Move>>,
    /// The keys of the game so far, and then of the current line.
    pub keys: Vec<u64>,
    pub on_path: PathFilter,
}

impl<G: Game, E> ThreadData<G, E> {
    pub fn new(evaluator: E) -> Self {
        // A node also clears the killers two plies below it.
        let stack = (0..MAX_PLY + 3).map(|_| StackEntry {
            picker: MovePicker::new(),
            pv: Vec::new(),
            estimate: None,
            earlier: [0; 2],
            since_pass: usize::MAX,
        });

        ThreadData {
            evaluator,
            history: MoveHistory::new(),
            stack: stack.collect(),
            keys: Vec::new(),
            on_path: PathFilter::new(),
        }
    }
}

/// What a searcher's threads share.
pub struct Shared<G> {
    pub game: G,
    pub options: Options,
    pub table: Table,
    /// The game's history that the table's proofs allow for.
    pub history: History,
}

/// One thread in one search.
pub struct Worker<'a, G: Game, E, I> {
    pub instructions: I,
    pub game: &'a G,
    pub table: &'a Table,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    pub thread: &'a mut ThreadData<G, E>,
    /// No move is skipped, though late ones may be reduced.
    pub is_full_width: bool,
    pub history: &'a History,
    /// A win that the game knows of may pass through a position that would now be a draw. A pruned
    /// search still follows it, and claims no proof.
    doubts_known_wins: bool,
    /// The game has been seen to supply [`Game::promise`].
    pub has_promises: bool,
    /// What the score that was returned last rests on. Only a full-width search keeps it up.
    pub dependencies: Dependencies,
    /// Once set, scores mean nothing and every node returns at once.
    pub aborted: bool,
    pub root_depth: i32,
    /// The root's index in the thread's keys.
    pub root: usize,
    pub nodes: u64,
    pub quiescence_nodes: u64,
    /// Writes to the table, and those among them for a position that is new to this search.
    pub stores: u64,
    pub new_stores: u64,
    /// What has been added to the shared counts.
    reported_quiescence_nodes: u64,
    reported_nodes: u64,
    next_check: u64,
}

impl<'a, G: Game, E: Evaluator<G>, I: Instructions> Worker<'a, G, E, I> {
    pub fn new(
        instructions: I,
        shared: &'a Shared<G>,
        budget: &'a Budget<'a>,
        earlier: &[u64],
        thread: &'a mut ThreadData<G, E>,
    ) -> Self {
        let root = earlier.len();
        thread.keys.clear();
        thread.keys.extend_from_slice(earlier);
        thread.keys.resize(root + MAX_PLY + 2, 0);

        for entry in &mut thread.stack {
            entry.picker.killers = [None; 2];
            entry.picker.quiet.moves.clear();
        }

        let is_full_width = shared.options.pruning.is_full_width();
        Worker {
            instructions,
            game: &shared.game,
            table: &shared.table,
            options: &shared.options,
            budget,
            thread,
            is_full_width,
            history: &shared.history,
            doubts_known_wins: is_full_width && shared.history.has_draws(),
            has_promises: false,
            dependencies: Dependencies::ESTIMATE,
            aborted: false,
            root_depth: 0,
            root,
            nodes: 0,
            stores: 0,
            new_stores: 0,
            quiescence_nodes: 0,
            reported_quiescence_nodes: 0,
            reported_nodes: 0,
            next_check: 0,
        }
    }

    pub fn begin(&mut self, root: &G::Position) {
        self.thread.evaluator.reset(root);
        self.thread.keys[self.root] = self.game.key(root);

        let oldest = self.root.saturating_sub(self.game.reversible_plies(root));
        self.thread.on_path = PathFilter::new();
        for &key in &self.thread.keys[oldest..=self.root] {
            self.thread.on_path.enter(key);
        }
    }

    /// Adds this thread's nodes to the shared count, and notices if the search must end.
    pub fn check_budget(&mut self) {
        self.budget.poll(self.game.failure());
        self.aborted |= !self.budget.spend(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;

        let beyond_limit = self.quiescence_nodes - self.reported_quiescence_nodes;
        self.reported_quiescence_nodes = self.quiescence_nodes;
        self.budget
            .quiescence_nodes
            .fetch_add(beyond_limit, Relaxed);

        self.next_check = self.nodes + self.budget.nodes_until_check();
    }

    /// At full width, a node at depth 1 costs little more than a look at the table. And its
    /// move, being merely the first that was good enough, would spoil the next depth's order.
    /// Neither holds where the rules are costly.
    #[inline(always)]
    pub fn uses_table(&self, depth: i32) -> bool {
        depth > i32::from(self.is_full_width && !self.game.has_costly_rules())
    }

    /// The key of the position at `ply` in the table. A pruned search gains more from joining
    /// positions that differ only in a count of moves than it loses by it.
    #[inline(always)]
    pub fn table_key(&self, position: &G::Position, ply: usize) -> u64 {
        if self.game.plies_to_limit(position).is_some() && self.is_full_width {
            return value_key(self.game, position);
        }
        self.thread.keys[self.root + ply]
    }

    #[inline(always)]
    pub fn context(&self, position: &G::Position, ply: usize) -> Context {
        Context {
            side: self.game.player(position).unwrap_or(self.root + ply) % 2,
            earlier: self.thread.stack[ply].earlier,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(&mut self, position: &G::Position) -> i32 {
        match self.thread.evaluator.try_evaluate(position) {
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
        self.dependencies = Dependencies::ESTIMATE;
        self.evaluate(position)
    }

    /// Steps from `position` at `ply` to `child`, by `mv` or by a null move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make_move(
        &mut self,
        position: &G::Position,
        mv: Option<G::Move>,
        child: &G::Position,
        ply: usize,
    ) {
        let key = self.game.key(child);
        self.thread.keys[self.root + ply + 1] = key;
        if self.game.repetitions_to_draw().is_some() {
            self.thread.on_path.enter(key);
        }
        self.thread.evaluator.push(position, mv, child);

        let class = mv.map_or(0, |mv| MoveKey::of(self.game, position, mv).class);
        let parent = &self.thread.stack[ply];
        let earlier = [class, parent.earlier[0]];
        let since_pass = match mv {
            Some(_) => parent.since_pass.saturating_add(1),
            None => 0,
        };
        let entry = &mut self.thread.stack[ply + 1];
        entry.earlier = earlier;
        entry.since_pass = since_pass;

        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check_budget();
        }
    }

    /// Takes back the move that was made at `ply`.
    #[inline(always)]
    pub fn unmake_move(&mut self, ply: usize) {
        if self.game.repetitions_to_draw().is_some() {
            let key = self.thread.keys[self.root + ply + 1];
            self.thread.on_path.leave(key);
        }
        self.thread.evaluator.pop();
    }

    /// Makes the line at `ply` this move, followed by the line below it.
    pub fn extend_pv(&mut self, mv: G::Move, ply: usize) {
        if let [entry, child, ..] = &mut self.thread.stack[ply..] {
            entry.pv.clear();
            entry.pv.push(mv);
            entry.pv.extend_from_slice(&child.pv);
        }
    }

    /// The score of a node that needs no search: the game is over, drawn by repetition, in a table,
    /// or as deep as can be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn terminal_score<const PV: bool>(
        &mut self,
        position: &G::Position,
        ply: usize,
    ) -> Option<i32> {
        if PV {
            self.thread.stack[ply].pv.clear();
        }

        if let Some(outcome) = self.game.outcome(position) {
            return Some(self.ending_score(ending_value(self.game, position, outcome), ply));
        }

        if let Some(needed) = self.game.repetitions_to_draw()
            && self.thread.on_path.count(self.game.key(position)) > 1
            && let Some(first_ply) = self.repeated_ply(position, ply, needed)
        {
            self.dependencies = Dependencies::repetition_of(first_ply);
            return Some(0);
        }

        if let Some(mut exact) = self.game.exact(position)
            && (exact.value == 0 || !self.doubts_known_wins)
        {
            exact.value = self.budget.checked_score(self.game, "exact", exact.value);
            self.dependencies = Dependencies::NONE;
            return Some(of_exact(exact, ply));
        }

        (ply >= MAX_PLY).then(|| self.evaluate_rarely(position))
    }

    /// The score of a node that has no outcome and no move.
    #[inline(always)]
    pub fn stuck_score(&mut self, position: &G::Position, ply: usize) -> i32 {
        self.ending_score(stuck_value(self.game, position), ply)
    }

    /// Whether a node with no outcome has no move either.
    #[inline(always)]
    pub fn is_stuck(&mut self, position: &G::Position, ply: usize) -> bool {
        let buffer = &mut self.thread.stack[ply].picker.quiet.moves;
        is_stuck(self.game, position, buffer)
    }

    /// The scores that the game's bounds allow a node.
    #[inline(always)]
    pub fn score_bounds(&self, position: &G::Position, ply: usize) -> Option<Bounds> {
        let bounds = self.game.bounds(position)?;
        let max_score = self.game.max_score();
        let mut least = (*bounds.start()).clamp(-max_score, max_score);
        let mut most = (*bounds.end()).clamp(-max_score, max_score);
        if self.doubts_known_wins {
            least = least.min(0);
            most = most.max(0);
        }

        // The end may come at once or much later, so each bound takes the cautious distance.
        Some(Bounds {
            least: of_ending(least, if least > 0 { ply + FAR } else { ply }),
            most: of_ending(most, if most < 0 { ply + FAR } else { ply }),
        })
    }

    #[inline(always)]
    fn ending_score(&mut self, value: i32, ply: usize) -> i32 {
        self.dependencies = Dependencies::NONE;
        let value = self.budget.checked_score(self.game, "final_score", value);
        of_ending(value, ply)
    }

    /// If the node is a draw by repetition, the ply of the position that it repeats; that is 0 when
    /// the game's history counts too.
    ///
    /// A position first seen inside the tree draws when it recurs, since it could be repeated
    /// again. An older one draws at its `needed` occurrence.
    fn repeated_ply(&self, position: &G::Position, ply: usize, needed: u32) -> Option<usize> {
        let keys = &self.thread.keys;
        let here = self.root + ply;
        let since_pass = self.thread.stack[ply].since_pass;
        let reach = self
            .game
            .reversible_plies(position)
            .min(since_pass)
            .min(here);

        // A key may leave out the side to move, so an odd distance counts too.
        let mut occurrences = 1;
        for back in 1..=reach {
            if keys[here - back] == keys[here] {
                occurrences += 1;
                if back < ply || occurrences >= needed {
                    return Some(ply.saturating_sub(back));
                }
            }
        }
        None
    }
}

/// What a score rests on, besides the rules. That decides whether it is proved, and whether it
/// holds on another path to the same position (the *graph history interaction*).
///
/// The top bit stands for an estimate. Bit `n` stands for a repetition of the position at ply `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dependencies(u64);

/// Deeper plies share this one's bit, which only makes their scores seem to depend on more.
const LAST_PLY: usize = 62;

impl Dependencies {
    /// Only endings and the game's own knowledge.
    pub const NONE: Dependencies = Dependencies(0);
    /// An evaluation.
    pub const ESTIMATE: Dependencies = Dependencies(1 << 63);

    /// A draw by coming back to the position at `ply`.
    #[inline(always)]
    pub fn repetition_of(ply: usize) -> Dependencies {
        Dependencies(1 << ply.min(LAST_PLY))
    }

    /// Without the repetitions that begin at `ply` or below, which are the same however the node at
    /// `ply` is reached.
    #[inline(always)]
    pub fn seen_from(self, ply: usize) -> Dependencies {
        let above = (1 << ply.min(LAST_PLY + 1)) - 1;
        Dependencies(self.0 & (above | Dependencies::ESTIMATE.0))
    }

    #[inline(always)]
    pub fn is_estimate(self) -> bool {
        self.0 & Dependencies::ESTIMATE.0 != 0
    }

    #[inline(always)]
    pub fn depends_on_path(self) -> bool {
        self.0 & !Dependencies::ESTIMATE.0 != 0
    }
}

impl BitOrAssign for Dependencies {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Dependencies) {
        self.0 |= other.0;
    }
}
