//! One thread's depth-first search for one null-window *test*: can the side to move score at least
//! `target`?
//!
//! Endless play is a draw, so in each test one side, the *attacker*, needs more than a draw and
//! must reach an ending. Its successes are always proofs. When a line comes back to a position that
//! is still being searched, or passes the depth limit, the attacker is *assumed* to fail there.
//! What follows from an assumption goes into the table under a salted key, so that it lasts for
//! this search alone. If the attacker then wins one of the repeated positions after all, the
//! assumptions were wrong and the test must be made again, with that win now in the table.
//! Otherwise they form a closed set that the attacker cannot leave, and so are true.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::table::{Entry, Table};
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::game::{ending_value, is_stuck, list_sensible, stuck_value, value_key};
use crate::hashing::{slot, spread, tagged};
use crate::repetition::History;
use crate::{Evaluator, Game, machine, passes_turn};

/// No line is followed farther, so that a game with no end cannot take all the memory.
pub const MAX_PLIES: usize = 100_000;
/// Room for the children of a short line, so that an easy test allocates only once.
const FIRST_CHILDREN: usize = 64;
/// Threads keep out of each other's way this near the root. Deeper subtrees are too small for that
/// to pay.
const SHARED_PLIES: usize = 20;
/// Up to this many children are sorted fastest by inserting each in its place.
const FEW_CHILDREN: usize = 64;
/// The size of the index of a path.
const PATH_SLOTS: usize = 1024;

/// What a thread keeps between tests. It is aligned so that no two share a cache line.
#[repr(align(128))]
pub struct ThreadData<G: Game, E> {
    evaluator: E,
    path: Path,
    moves: Vec<G::Move>,
}

impl<G: Game, E> ThreadData<G, E> {
    pub fn new(evaluator: E) -> Self {
        ThreadData {
            evaluator,
            path: Path::new(),
            moves: Vec::new(),
        }
    }
}

/// How far one test is pursued.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub plies: Option<usize>,
    /// A win counts only if it comes within `plies`. Otherwise one that is known serves too.
    pub is_strict: bool,
    /// The search pauses when the node count gets here.
    pub last_node: u64,
    /// With this, a search to a depth takes up the assumed entries of one that was paused. They may
    /// hide a win, but can never make up a proof.
    pub salt: Option<u64>,
}

impl Horizon {
    /// Only what is forced within `plies`, if there is such a limit.
    pub fn strict(plies: Option<usize>) -> Horizon {
        Horizon {
            plies,
            is_strict: plies.is_some(),
            last_node: u64::MAX,
            salt: None,
        }
    }

    /// The plies in which a win must come, for a position `ply` plies below the test's root.
    #[inline(always)]
    pub fn within(&self, ply: usize) -> Option<usize> {
        let plies = self.plies.filter(|_| self.is_strict)?;
        Some(plies - ply)
    }
}

/// What all threads that work on a test share.
pub struct Test<'a, G: Game> {
    pub oracle: Oracle<'a, G>,
    pub table: &'a Table,
    pub root: &'a G::Position,
    pub target: i32,
    pub horizon: Horizon,
    pub is_shared: bool,
    /// Some thread has the answer.
    pub answered: AtomicBool,
}

/// How a test ended.
#[derive(Clone, Copy)]
pub enum TestResult {
    Proved(Answer),
    /// The attacker cannot succeed within the depth limit, which would give this bound.
    OutOfDepth(i32),
    /// A limit or the test's last node was reached, or another thread was faster.
    Stopped,
}

/// The answer for one position.
#[derive(Clone, Copy)]
pub struct Answer {
    /// A lower bound on the value if it reaches the target, and otherwise an upper bound.
    pub bound: i32,
    pub assumed: bool,
    /// The move that reaches the target.
    pub move_id: Option<u16>,
}

impl Answer {
    #[inline(always)]
    pub fn proved(bound: i32) -> Answer {
        Answer {
            bound,
            assumed: false,
            move_id: None,
        }
    }

    /// The attacker fails, by as little as can be.
    #[inline(always)]
    pub fn assumption(target: i32) -> Answer {
        Answer {
            bound: if is_attacker(target) {
                target - 1
            } else {
                target
            },
            assumed: true,
            move_id: None,
        }
    }
}

#[inline(always)]
fn is_attacker(target: i32) -> bool {
    target > 0
}

/// The target of the side to move after a move that must reach `target`. The opponent refutes the
/// move by scoring more than `-target`.
#[inline(always)]
pub fn target_after(target: i32, turn_passed: bool) -> i32 {
    if turn_passed { 1 - target } else { target }
}

/// One thread in one test.
pub struct Worker<'a, G: Game, E> {
    test: &'a Test<'a, G>,
    oracle: Oracle<'a, G>,
    table: &'a Table,
    thread: &'a mut ThreadData<G, E>,
    /// The children of every frame on the path, each frame's after its parent's.
    children: Vec<Child<G>>,
    /// It marks this search's assumed entries, and is drawn at the first assumption.
    salt: Option<u64>,
    /// An assumption has turned out wrong.
    contradicted: bool,
    reached_depth_limit: bool,
    nodes: u64,
    reported_nodes: u64,
    next_check: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Worker<'a, G, E> {
    pub fn new(test: &'a Test<'a, G>, thread: &'a mut ThreadData<G, E>) -> Self {
        Worker {
            test,
            oracle: test.oracle,
            table: test.table,
            thread,
            children: Vec::with_capacity(FIRST_CHILDREN),
            salt: None,
            contradicted: false,
            reached_depth_limit: false,
            nodes: 0,
            reported_nodes: 0,
            next_check: 0,
        }
    }

    /// Searches until there is an answer whose assumptions have held.
    pub fn run(mut self) -> TestResult {
        let mut old_salt = self.test.horizon.salt;
        let result = loop {
            self.salt = old_salt.take();
            self.contradicted = false;
            self.reached_depth_limit = self.salt.is_some();

            let answer = machine::run_fastest(
                #[inline(always)]
                || self.search(),
            );
            match answer {
                None => break TestResult::Stopped,
                Some(answer) if !answer.assumed => break TestResult::Proved(answer),
                Some(_) if self.contradicted => continue,
                Some(answer) if self.reached_depth_limit => {
                    break TestResult::OutOfDepth(answer.bound);
                }
                Some(answer) => break TestResult::Proved(answer),
            }
        };

        self.may_go_on();
        result
    }

    /// One depth-first search from the root, or `None` if it was stopped.
    #[inline(always)]
    fn search(&mut self) -> Option<Answer> {
        let root = self.test.root;
        self.thread.evaluator.reset(root);
        self.children.clear();
        while self.thread.path.pop().is_some() {}

        let within = self.test.horizon.within(0);
        let key = self.oracle.key(root, within);
        let known = self.oracle.of_unfinished(root, within);
        let mut answer = self.open(None, key, known, self.test.target);

        loop {
            if self.nodes >= self.next_check && !self.may_go_on() {
                return None;
            }

            // `answer` is the top frame's, or `None` while that has children to search.
            answer = match answer {
                None => self.visit_next_child(),
                Some(found) => match self.close(found) {
                    Some(child) => self.back_up(child, found),
                    None => return Some(found),
                },
            };
        }
    }

    /// Adds this thread's nodes to the shared count, and says whether the search may go on.
    fn may_go_on(&mut self) -> bool {
        let budget = self.oracle.budget;
        budget.poll(self.oracle.game.failure());
        let within_budget = budget.spend(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
        self.next_check = self.nodes + budget.nodes_until_check();

        let is_paused = budget.nodes() >= self.test.horizon.last_node;
        within_budget && !is_paused && !self.test.answered.load(Relaxed)
    }

    /// Puts a position on the path and lists its children, which may answer its test at once.
    #[inline(always)]
    fn open(&mut self, own: Option<usize>, key: u64, known: Bounds, target: i32) -> Option<Answer> {
        self.thread.path.push(Frame {
            key,
            target,
            known,
            own,
            first_child: self.children.len(),
            next_child: self.children.len(),
            ceiling: i32::MIN,
            assumed: false,
            recurred: false,
            nodes_before: self.nodes,
        });
        self.nodes += 1;

        if self.shares_work() {
            self.table.mark_busy(key, true);
        }
        self.expand()
    }

    /// Appends the top frame's children that need a search, best first, or answers its test.
    ///
    /// A proof reads nearly every child sooner or later, so all are made at once. One that wins
    /// outright, or is already in the table, then saves the search of the others.
    #[inline(always)]
    fn expand(&mut self) -> Option<Answer> {
        if let Some(answer) = self.list_children() {
            return Some(answer);
        }
        let listed = self.children.len() - self.thread.path.top().first_child;
        if listed < 2 || self.children_are_at_depth_limit() {
            return None;
        }

        // Ordering first gives the children's entries time to arrive from memory.
        self.order_children();
        self.answer_from_children_in_table()
    }

    #[inline(always)]
    fn list_children(&mut self) -> Option<Answer> {
        let oracle = self.oracle;
        let game = oracle.game;
        let will_probe = !self.children_are_at_depth_limit();
        let within = self.test.horizon.within(self.thread.path.plies());
        let frame = self.thread.path.top();
        let moves = &mut self.thread.moves;
        let root = self.test.root;

        let position = position_of(frame.own, &self.children, root);
        oracle.moves(position, within, moves);
        if moves.is_empty() {
            return Some(Answer::proved(oracle.stuck(position)));
        }

        for &mv in moves.iter() {
            let position = position_of(frame.own, &self.children, root);
            let child = game.play(position, mv);
            let turn_passed = passes_turn(game, position, &child);
            let known = oracle.of(&child, within);

            match known.for_mover(turn_passed).answer(frame.target) {
                Some(score) if score >= frame.target => return Some(reached(game, mv, score)),
                Some(score) => frame.ceiling = frame.ceiling.max(score),
                None => {
                    let key = oracle.key(&child, within);
                    if will_probe {
                        self.table.prefetch(key);
                    }
                    self.children.push(Child {
                        position: child,
                        mv,
                        key,
                        known,
                        turn_passed,
                        priority: 0,
                    });
                }
            }
        }
        None
    }

    #[inline(always)]
    fn answer_from_children_in_table(&mut self) -> Option<Answer> {
        let frame = self.thread.path.top();

        for child in &self.children[frame.first_child..] {
            if let Some(entry) = self.table.probe(child.key) {
                let score = entry.bounds.for_mover(child.turn_passed).least;
                if score >= frame.target {
                    return Some(reached(self.oracle.game, child.mv, score));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn order_children(&mut self) {
        let game = self.oracle.game;
        let frame = self.thread.path.top();
        let (earlier, children) = self.children.split_at_mut(frame.first_child);

        let position = position_of(frame.own, earlier, self.test.root);
        let table_move = self.table.probe(frame.key).and_then(|entry| entry.move_id);
        let evaluator = &mut self.thread.evaluator;

        let are_few = children.len() <= FEW_CHILDREN;
        for index in 0..children.len() {
            let child = &mut children[index];
            child.priority = if table_move == Some(game.move_id(child.mv)) {
                i32::MAX
            } else {
                let estimate = estimate_for_mover(evaluator, position, child, self.oracle.budget);
                estimate.saturating_add(game.promise(position, child.mv))
            };
            if are_few {
                insert_last(&mut children[..=index]);
            }
        }
        if !are_few {
            children.sort_by_key(|child| Reverse(child.priority));
        }
    }

    /// Takes the top frame off the path and stores its answer. Returns its index among its parent's
    /// children, unless it was the root.
    #[inline(always)]
    fn close(&mut self, answer: Answer) -> Option<usize> {
        let was_shared = self.shares_work();
        let frame = self.thread.path.pop()?;
        self.children.truncate(frame.first_child);
        if was_shared {
            self.table.mark_busy(frame.key, false);
        }

        let reaches_target = answer.bound >= frame.target;
        self.contradicted |= frame.recurred && reaches_target == is_attacker(frame.target);

        let key = if answer.assumed {
            self.salted(frame.key)
        } else {
            frame.key
        };
        let entry = Entry {
            bounds: frame.known.with_bound(answer.bound, frame.target),
            move_id: answer.move_id,
            effort: (self.nodes - frame.nodes_before).ilog2() as u8 + 1,
        };
        self.table.store(key, entry);

        frame.own.inspect(|_| self.thread.evaluator.pop())
    }

    /// Goes on with the top frame: opens its next child, or has the frame's answer.
    #[inline(always)]
    fn visit_next_child(&mut self) -> Option<Answer> {
        if self.shares_work() {
            self.defer_busy_child();
        }

        let frame = self.thread.path.top();
        let index = frame.next_child;
        let Some(child) = self.children.get(index) else {
            // Every move is refuted.
            return Some(Answer {
                bound: frame.ceiling.max(frame.known.least),
                assumed: frame.assumed,
                move_id: None,
            });
        };
        frame.next_child += 1;

        let parent = frame.own;
        let target = target_after(frame.target, child.turn_passed);
        let key = child.key;
        let known = child.known;
        if let Some(answer) = self.answer_without_search(index, target) {
            return self.back_up(index, answer);
        }

        let before = match parent {
            Some(parent) => &self.children[parent].position,
            None => self.test.root,
        };
        let child = &self.children[index];
        let evaluator = &mut self.thread.evaluator;
        evaluator.push(before, Some(child.mv), &child.position);
        self.open(Some(index), key, known, target)
    }

    /// Gives the top frame the answer of one of its children. Returns the frame's own, if that
    /// settles it.
    #[inline(always)]
    fn back_up(&mut self, index: usize, answer: Answer) -> Option<Answer> {
        let child = &self.children[index];
        let score = if child.turn_passed {
            -answer.bound
        } else {
            answer.bound
        };

        let frame = self.thread.path.top();
        if score >= frame.target {
            return Some(Answer {
                bound: score,
                assumed: answer.assumed,
                move_id: Some(self.oracle.game.move_id(child.mv)),
            });
        }

        frame.ceiling = frame.ceiling.max(score);
        frame.assumed |= answer.assumed;
        None
    }

    /// The answer for a child of the top frame, if the table has one or it must be assumed.
    #[inline(always)]
    fn answer_without_search(&mut self, index: usize, target: i32) -> Option<Answer> {
        if self.children_are_at_depth_limit() {
            return Some(self.answer_at_depth_limit(index, target));
        }
        let key = self.children[index].key;

        // The search of an earlier sibling may have solved it since it was listed.
        if let Some(bound) = self.look_up(key, target) {
            return Some(Answer::proved(bound));
        }

        if let Some(frame) = self.thread.path.find(key, target) {
            frame.recurred = true;
            self.table.note_cycle();
            return Some(Answer::assumption(target));
        }

        if self.salt.is_some() {
            let salted = self.salted(key);
            let bound = self.look_up(salted, target)?;
            // The entry may be for the same position with the attacker in the other seat.
            if (bound >= target) != is_attacker(target) {
                return Some(Answer::assumption(target));
            }
        }
        None
    }

    #[inline(always)]
    fn children_are_at_depth_limit(&self) -> bool {
        self.thread.path.plies() >= self.test.horizon.plies.unwrap_or(MAX_PLIES)
    }

    /// The child is not searched, but the game may have ended there by having no move.
    #[inline(always)]
    fn answer_at_depth_limit(&mut self, index: usize, target: i32) -> Answer {
        let position = &self.children[index].position;
        if is_stuck(self.oracle.game, position, &mut self.thread.moves) {
            return Answer::proved(self.oracle.stuck(position));
        }

        self.reached_depth_limit = true;
        Answer::assumption(target)
    }

    #[inline(always)]
    fn look_up(&self, key: u64, target: i32) -> Option<i32> {
        self.table.probe(key)?.bounds.answer(target)
    }

    /// The key under which to keep an assumed answer for a child of the top frame.
    fn salted(&mut self, key: u64) -> u64 {
        let salt = *self.salt.get_or_insert_with(|| self.table.fresh_salt());

        // What is out of reach from one ply may be within it from another.
        let ply = match self.test.horizon.plies {
            Some(_) => self.thread.path.plies() as u64,
            None => 0,
        };
        spread(key) ^ spread(salt.wrapping_add(ply))
    }

    #[inline(always)]
    fn shares_work(&self) -> bool {
        self.test.is_shared && self.thread.path.plies() <= SHARED_PLIES
    }

    /// Once the first child has failed, all will probably be needed. So one that another thread is
    /// searching can wait until last, when its answer may be in the table.
    fn defer_busy_child(&mut self) {
        let frame = self.thread.path.top();
        if frame.next_child == frame.first_child {
            return;
        }

        let waiting = &mut self.children[frame.next_child..];
        let first_free = waiting
            .iter()
            .position(|child| !self.table.is_busy(child.key));
        waiting.rotate_left(first_free.unwrap_or(0));
    }
}

struct Child<G: Game> {
    position: G::Position,
    mv: G::Move,
    key: u64,
    /// What the game knows of its value, for its own side to move.
    known: Bounds,
    turn_passed: bool,
    priority: i32,
}

#[inline(always)]
fn position_of<'a, G: Game>(
    index: Option<usize>,
    children: &'a [Child<G>],
    root: &'a G::Position,
) -> &'a G::Position {
    match index {
        Some(index) => &children[index].position,
        None => root,
    }
}

#[inline(always)]
fn reached<G: Game>(game: &G, mv: G::Move, score: i32) -> Answer {
    Answer {
        move_id: Some(game.move_id(mv)),
        ..Answer::proved(score)
    }
}

#[inline(always)]
fn estimate_for_mover<G: Game>(
    evaluator: &mut impl Evaluator<G>,
    position: &G::Position,
    child: &Child<G>,
    budget: &Budget,
) -> i32 {
    evaluator.push(position, Some(child.mv), &child.position);
    let estimate = evaluator
        .try_evaluate(&child.position)
        .unwrap_or_else(|error| {
            budget.fail(error);
            0
        });
    evaluator.pop();

    if child.turn_passed {
        estimate.saturating_neg()
    } else {
        estimate
    }
}

/// Moves the last child up to its place among the others, which are in order. Equals keep the
/// game's own order.
#[inline(always)]
fn insert_last<G: Game>(children: &mut [Child<G>]) {
    let mut index = children.len() - 1;
    while index > 0 && children[index - 1].priority < children[index].priority {
        children.swap(index - 1, index);
        index -= 1;
    }
}

/// A position on the line, which asks: can its side to move score at least `target`?
struct Frame {
    key: u64,
    target: i32,
    /// What the game knows of its value.
    known: Bounds,
    /// Its own index among the children, unless it is the root.
    own: Option<usize>,
    /// Its children start here, and those still to be searched at `next_child`.
    first_child: usize,
    next_child: usize,
    /// The most that any move refuted so far can score.
    ceiling: i32,
    /// One of those refutations rests on an assumption.
    assumed: bool,
    /// A line below it has come back to it.
    recurred: bool,
    nodes_before: u64,
}

/// The line from the root to the position being searched, with an index from keys to its frames. It
/// is kept here and not on the call stack, because a game can be thousands of plies long.
struct Path {
    frames: Vec<Frame>,
    /// By slot, the deepest frame with a key there.
    newest: Vec<Option<u32>>,
    /// By frame, the next one above it in the same slot.
    older: Vec<Option<u32>>,
}

impl Path {
    fn new() -> Path {
        Path {
            frames: Vec::new(),
            newest: vec![None; PATH_SLOTS],
            older: Vec::new(),
        }
    }

    #[inline(always)]
    fn plies(&self) -> usize {
        self.frames.len()
    }

    #[inline(always)]
    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the root is on the path")
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) {
        let index = self.frames.len() as u32;
        let newest = &mut self.newest[slot(frame.key, PATH_SLOTS)];
        self.older.push(newest.replace(index));
        self.frames.push(frame);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.newest[slot(frame.key, PATH_SLOTS)] = self.older.pop()?;
        Some(frame)
    }

    /// The frame that has this very test, if there is one.
    #[inline(always)]
    fn find(&mut self, key: u64, target: i32) -> Option<&mut Frame> {
        let mut index = self.newest[slot(key, PATH_SLOTS)]? as usize;
        while self.frames[index].key != key || self.frames[index].target != target {
            index = self.older[index]? as usize;
        }
        Some(&mut self.frames[index])
    }
}

/// The game, with its answers checked and its history's draws added.
///
/// Where a method takes `within`, that is the plies in which a win must come, if it matters.
pub struct Oracle<'a, G> {
    pub game: &'a G,
    pub history: &'a History,
    pub budget: &'a Budget<'a>,
}

impl<G> Clone for Oracle<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Oracle<'_, G> {}

impl<G: Game> Oracle<'_, G> {
    /// The position's key in the table. A win in so many plies is another fact than a win.
    #[inline(always)]
    pub fn key(&self, position: &G::Position, within: Option<usize>) -> u64 {
        let key = value_key(self.game, position);
        match within {
            Some(plies) => tagged(key, plies as u64),
            None => key,
        }
    }

    /// Replaces `moves` with those that must be tried. The sensible ones need not include the
    /// fastest win, or the one that avoids a repetition.
    #[inline(always)]
    pub fn moves(&self, position: &G::Position, within: Option<usize>, moves: &mut Vec<G::Move>) {
        if within.is_none() && !self.has_draws() {
            list_sensible(self.game, position, moves);
        } else {
            moves.clear();
            self.game.moves(position, moves);
        }
    }

    /// The final score of a position that has just been reached, if an outcome or a repetition ends
    /// the game there.
    #[inline(always)]
    pub fn ending(&self, position: &G::Position) -> Option<i32> {
        if let Some(outcome) = self.game.outcome(position) {
            let value = ending_value(self.game, position, outcome);
            return Some(self.budget.checked_score(self.game, "final_score", value));
        }
        (self.has_draws() && self.history.draws(self.game.key(position))).then_some(0)
    }

    /// The final score of a position with no outcome and no move.
    pub fn stuck(&self, position: &G::Position) -> i32 {
        let value = stuck_value(self.game, position);
        self.budget.checked_score(self.game, "final_score", value)
    }

    /// The values that a position may have, if play goes on there.
    #[inline(always)]
    pub fn of_unfinished(&self, position: &G::Position, within: Option<usize>) -> Bounds {
        let exact = self.game.exact(position);
        let bounds = match exact {
            Some(exact) => {
                Bounds::point(self.budget.checked_score(self.game, "exact", exact.value))
            }
            None => Bounds::of_position(self.game, position),
        };

        let distance = exact.and_then(|exact| exact.plies);
        let is_in_time = |most| distance.is_some_and(|plies| plies as usize <= most);
        if within.is_none_or(is_in_time) && !self.has_draws() {
            bounds
        } else {
            bounds.or_draw()
        }
    }

    /// The values that a position that has just been reached may have.
    #[inline(always)]
    pub fn of(&self, position: &G::Position, within: Option<usize>) -> Bounds {
        match self.ending(position) {
            Some(value) => Bounds::point(value),
            None => self.of_unfinished(position, within),
        }
    }

    /// For most games the compiler knows the answer.
    #[inline(always)]
    fn has_draws(&self) -> bool {
        self.game.repetitions_to_draw().is_some() && self.history.has_draws()
    }
}
