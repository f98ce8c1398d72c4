//! One thread's depth-first search for one [test](super::test).
//!
//! The attacker's successes are always proofs. When a line comes back to a position that is still
//! being searched, or passes the depth limit, the attacker is *assumed* to fail there. What follows
//! from an assumption goes into the table under a salted key, so that it lasts for this search
//! alone. If the attacker then wins one of the repeated positions after all, the assumptions were
//! wrong and the test must be made again, with that win now in the table. Otherwise they form a
//! closed set that the attacker cannot leave, and so are true.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::endgame::{self, ENDGAME_PLIES};
use super::oracle::Oracle;
use super::ordering::{self, Aim, Ply, ShallowSearch, UNBOUNDED};
use super::path::{Frame, Path};
use super::pause::{Assumptions, Pause, PausedFrame, Pauses, Question};
use super::table::{Entry, Table};
use super::test::{Answer, Horizon, TestResult, is_attacker, target_after};
use crate::bounds::Bounds;
use crate::game::{for_mover, is_stuck};
use crate::hashing::spread;
use crate::{Evaluator, Game, machine, passes_turn};

/// No line is followed farther, so that a game with no end cannot take all the memory.
pub const MAX_PLIES: usize = 100_000;
/// Room for the children of a short line, so that an easy test allocates only once.
const FIRST_CHILDREN: usize = 64;
/// Threads keep out of each other's way this near the root. Deeper subtrees are too small for that
/// to pay.
const SHARED_PLIES: usize = 20;
/// The same, where the game tells the plies that are left.
const FEWEST_SHARED_PLIES_LEFT: u32 = 12;

/// What a thread keeps between tests. It is aligned so that no two share a cache line.
#[repr(align(128))]
pub struct ThreadData<G: Game, E> {
    pub evaluator: E,
    pub pauses: Pauses,
    /// For the endgame and for shallow searches.
    pub plies: [Ply<G::Move>; endgame::MOST_PLIES],
    cache: endgame::Cache,
    path: Path,
    moves: Vec<G::Move>,
}

impl<G: Game, E> ThreadData<G, E> {
    pub fn new(evaluator: E) -> Self {
        ThreadData {
            evaluator,
            pauses: Pauses::default(),
            plies: Default::default(),
            cache: endgame::Cache::default(),
            path: Path::new(),
            moves: Vec::new(),
        }
    }

    /// Forgets what rests on the table, or on the history.
    pub fn clear(&mut self) {
        self.pauses = Pauses::default();
        self.cache = endgame::Cache::default();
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

/// One thread in one test.
pub struct Worker<'a, G: Game, E> {
    test: &'a Test<'a, G>,
    oracle: Oracle<'a, G>,
    table: &'a Table,
    thread: &'a mut ThreadData<G, E>,
    /// The children of every frame on the path, each frame's after its parent's.
    children: Vec<Child<G>>,
    /// For the root's side, and for its opponent.
    aims: [Aim; 2],
    assumptions: Assumptions,
    /// What is left of the way back to where the test was paused, the next position last.
    way_back: Vec<PausedFrame>,
    nodes: u64,
    reported_nodes: u64,
    unreported_entries: u64,
    next_check: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Worker<'a, G, E> {
    pub fn new(test: &'a Test<'a, G>, thread: &'a mut ThreadData<G, E>) -> Self {
        let aim = |target| Aim::new(test.oracle.game, &thread.evaluator, target);
        Worker {
            aims: [test.target, target_after(test.target, true)].map(aim),
            test,
            oracle: test.oracle,
            table: test.table,
            thread,
            children: Vec::with_capacity(FIRST_CHILDREN),
            assumptions: Assumptions::default(),
            way_back: Vec::new(),
            nodes: 0,
            reported_nodes: 0,
            unreported_entries: 0,
            next_check: 0,
        }
    }

    /// Searches until there is an answer whose assumptions have held.
    pub fn run(mut self) -> TestResult {
        let Test {
            root,
            target,
            horizon,
            ..
        } = *self.test;
        let question = Question {
            key: self.oracle.key(root, horizon.within(0)),
            target,
            plies: horizon.plies,
        };
        if let Some(pause) = self.thread.pauses.take(question) {
            self.assumptions = pause.assumptions;
            self.way_back = pause.line;
            self.way_back.reverse();
        }

        let result = loop {
            let answer = machine::run_fastest(
                #[inline(always)]
                || self.search(question.key),
            );
            match answer {
                None => break self.pause(question),
                Some(answer) if !answer.assumed => break TestResult::Proved(answer),
                Some(_) if self.assumptions.contradicted => self.assumptions = Default::default(),
                Some(answer) if self.assumptions.reached_depth_limit => {
                    break TestResult::OutOfDepth(answer.bound);
                }
                Some(answer) => break TestResult::Proved(answer),
            }
        };

        self.may_go_on();
        result
    }

    fn pause(&mut self, question: Question) -> TestResult {
        let mut line = Vec::new();
        while let Some(frame) = self.thread.path.pop() {
            self.table.mark_busy(frame.key, false);
            line.push(PausedFrame {
                key: frame.key,
                nodes: self.nodes.wrapping_sub(frame.nodes_before),
                recurred: frame.recurred,
            });
        }
        line.reverse();
        line.extend(self.way_back.iter().rev());

        self.thread.pauses.keep(Pause {
            question,
            assumptions: self.assumptions,
            line,
        });
        TestResult::Stopped
    }

    /// One depth-first search from the root, or `None` if it was stopped.
    #[inline(always)]
    fn search(&mut self, key: u64) -> Option<Answer> {
        let root = self.test.root;
        self.thread.evaluator.reset(root);
        self.children.clear();
        while self.thread.path.pop().is_some() {}

        let known = self.oracle.of_unfinished(root, self.test.horizon.within(0));
        let mut answer = self.open(None, key, known, self.test.target);

        loop {
            if answer.is_some() && !self.way_back.is_empty() {
                self.leave_way_back();
            }
            if answer.is_none() && self.nodes >= self.next_check && !self.may_go_on() {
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
        (self.table).count_entries(std::mem::take(&mut self.unreported_entries));

        let is_paused = budget.nodes() >= self.test.horizon.last_node || self.table.should_grow();
        within_budget && !is_paused && !self.test.answered.load(Relaxed)
    }

    /// The table has led the search off the line at which it was paused. What was assumed of the
    /// rest of that line will never be checked.
    #[cold]
    fn leave_way_back(&mut self) {
        self.assumptions.contradicted |= self.way_back.drain(..).any(|it| it.recurred);
    }

    /// Puts a position on the path and lists its children, which may answer its test at once.
    #[inline(always)]
    fn open(&mut self, own: Option<usize>, key: u64, known: Bounds, target: i32) -> Option<Answer> {
        // A position on the way back has been counted before.
        let earlier = self.way_back.pop_if(|frame| frame.key == key);
        if earlier.is_none() && !self.way_back.is_empty() {
            self.leave_way_back();
        }
        self.nodes += u64::from(earlier.is_none());

        let position = position_of(own, &self.children, self.test.root);
        let plies_left = self.oracle.game.plies_left(position);
        let is_large = match plies_left {
            Some(plies) => plies >= FEWEST_SHARED_PLIES_LEFT,
            None => self.thread.path.plies() < SHARED_PLIES,
        };
        let is_shared = self.test.is_shared && is_large;
        if is_shared {
            self.table.mark_busy(key, true);
        }

        self.thread.path.push(Frame {
            key,
            target,
            known,
            own,
            first_child: self.children.len(),
            next_child: self.children.len(),
            ceiling: i32::MIN,
            assumed: false,
            recurred: earlier.is_some_and(|it| it.recurred),
            is_shared,
            is_unordered: false,
            nodes_before: self.nodes.wrapping_sub(earlier.map_or(1, |it| it.nodes)),
        });
        self.expand(plies_left)
    }

    /// Appends the top frame's children that need a search, best first, or answers its test.
    ///
    /// A proof reads nearly every child sooner or later, so all are made at once. One that wins
    /// outright, or is already in the table, then saves the search of the others.
    #[inline(always)]
    fn expand(&mut self, plies_left: Option<u32>) -> Option<Answer> {
        // The endgame's positions are not in the table.
        let will_probe = !self.children_are_at_depth_limit()
            && plies_left.is_none_or(|plies| plies > ENDGAME_PLIES + 1);
        if let Some(answer) = self.list_children(will_probe) {
            return Some(answer);
        }
        let listed = self.children.len() - self.thread.path.top().first_child;
        if listed < 2 || self.children_are_at_depth_limit() {
            return None;
        }

        // A cheap ordering gives the children's entries time to arrive from memory.
        let lookahead = ordering::lookahead(plies_left);
        let is_cheap = plies_left.is_none() || lookahead.is_none();
        if is_cheap {
            self.order_children(lookahead);
        }
        if will_probe && let Some(answer) = self.answer_from_children_in_table() {
            return Some(answer);
        }

        if !self.put_favourite_first() && !is_cheap {
            self.order_children_at_leisure();
        } else {
            self.thread.path.top().is_unordered = !is_cheap;
        }
        None
    }

    #[inline(always)]
    fn list_children(&mut self, will_probe: bool) -> Option<Answer> {
        let oracle = self.oracle;
        let game = oracle.game;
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

    /// Starts with the child that the search was paused in, or else with the table's move. It says
    /// whether there is one.
    #[inline(always)]
    fn put_favourite_first(&mut self) -> bool {
        let frame = self.thread.path.top();
        let children = &mut self.children[frame.first_child..];
        let table_move = self.table.probe(frame.key).and_then(|entry| entry.move_id);

        let found = match (self.way_back.last(), table_move) {
            (Some(next), _) => children.iter().position(|it| it.key == next.key),
            (_, Some(id)) => children
                .iter()
                .position(|it| self.oracle.game.move_id(it.mv) == id),
            _ => None,
        };
        found
            .inspect(|&index| children[..=index].rotate_right(1))
            .is_some()
    }

    /// Orders children by an evaluation that few nodes can afford.
    #[inline(never)]
    fn order_children_at_leisure(&mut self) {
        let frame = self.thread.path.top();
        frame.is_unordered = false;
        let position = position_of(frame.own, &self.children, self.test.root);
        let wanted = ordering::lookahead(self.oracle.game.plies_left(position));

        // A search to a depth never gets near the end.
        let depth = wanted.filter(|_| self.test.horizon.plies.is_none());
        self.order_children(Some(ordering::affordable(
            depth.unwrap_or(0),
            self.oracle.budget,
        )));
    }

    /// Orders the top frame's children that are still to be searched.
    #[inline(always)]
    fn order_children(&mut self, lookahead: Option<u32>) {
        let frame = self.thread.path.top();
        let (earlier, children) = self.children.split_at_mut(frame.next_child);
        let position = position_of(frame.own, earlier, self.test.root);
        let aim = self.aims[usize::from(frame.target != self.test.target)];
        let mut shallow = ShallowSearch {
            oracle: self.oracle,
            evaluator: &mut self.thread.evaluator,
        };

        let mut best = -UNBOUNDED;
        for child in children.iter_mut() {
            child.priority =
                ordering::promise(self.oracle.game, position, child.mv, &child.position);
            if let Some(depth) = lookahead {
                let least = best.saturating_sub(child.priority);
                let window = aim.window(least.saturating_sub(ordering::SLACK));
                let step = (position, child.mv, &child.position);
                let value = shallow.value_of_move(step, depth, window, &mut self.thread.plies);
                child.priority = child.priority.saturating_add(aim.priority(value));
                best = best.max(child.priority);
            }
        }
        ordering::sort(children, |child| child.priority);
    }

    /// Takes the top frame off the path and stores its answer. Returns its index among its parent's
    /// children, unless it was the root.
    #[inline(always)]
    fn close(&mut self, answer: Answer) -> Option<usize> {
        let frame = self.thread.path.pop()?;
        self.children.truncate(frame.first_child);
        if frame.is_shared {
            self.table.mark_busy(frame.key, false);
        }

        let reaches_target = answer.bound >= frame.target;
        self.assumptions.contradicted |=
            frame.recurred && reaches_target == is_attacker(frame.target);

        let key = if answer.assumed {
            self.salted(frame.key)
        } else {
            frame.key
        };
        let entry = Entry {
            bounds: frame.known.with_bound(answer.bound, frame.target),
            move_id: answer.move_id,
            effort: Entry::effort_of(self.nodes.wrapping_sub(frame.nodes_before)),
        };
        self.unreported_entries += 1;
        self.table.store(key, entry);

        frame.own.inspect(|_| self.thread.evaluator.pop())
    }

    /// Goes on with the top frame: opens its next child, or has the frame's answer.
    #[inline(always)]
    fn visit_next_child(&mut self) -> Option<Answer> {
        let frame = self.thread.path.top();
        let is_shared = frame.is_shared;
        if frame.next_child > frame.first_child {
            if frame.is_unordered {
                self.order_children_at_leisure();
            }
            if is_shared {
                self.defer_busy_child();
            }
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
        let score = for_mover(answer.bound, child.turn_passed);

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
        if let Some(bound) = self.answer_without_table(index, target) {
            return Some(Answer::proved(bound));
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

        if self.assumptions.salt.is_some() {
            let salted = self.salted(key);
            let bound = self.look_up(salted, target)?;
            // The entry may be for the same position with the attacker in the other seat.
            if (bound >= target) != is_attacker(target) {
                return Some(Answer::assumption(target));
            }
        }
        None
    }

    /// The game may know the answer, or be so near its end that a table would not pay.
    #[inline(always)]
    fn answer_without_table(&mut self, index: usize, target: i32) -> Option<i32> {
        let position = &self.children[index].position;
        let within = self.test.horizon.within(self.thread.path.plies());
        let bound = self.oracle.cutoff(position, target, within);
        if bound.is_some()
            || within.is_some()
            || self.oracle.game.plies_left(position)? > ENDGAME_PLIES
        {
            return bound;
        }

        // An endgame cannot be paused, so it must not run into the limit.
        let unreported = self.nodes - self.reported_nodes;
        if self.oracle.budget.nodes_left() <= unreported + endgame::MOST_NODES
            || !self.way_back.is_empty()
        {
            return None;
        }
        let (bound, nodes) = endgame::test(
            self.oracle,
            position,
            target,
            &mut self.thread.plies,
            &mut self.thread.cache,
        );
        self.nodes += nodes;
        bound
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

        self.assumptions.reached_depth_limit = true;
        Answer::assumption(target)
    }

    #[inline(always)]
    fn look_up(&self, key: u64, target: i32) -> Option<i32> {
        self.table.probe(key)?.bounds.answer(target)
    }

    /// The key under which to keep an assumed answer for a child of the top frame.
    fn salted(&mut self, key: u64) -> u64 {
        let salt = *self
            .assumptions
            .salt
            .get_or_insert_with(|| self.table.fresh_salt());

        // What is out of reach from one ply may be within it from another.
        let ply = match self.test.horizon.plies {
            Some(_) => self.thread.path.plies() as u64,
            None => 0,
        };
        spread(key) ^ spread(salt.wrapping_add(ply))
    }

    /// Once the first child has failed, all will probably be needed. So one that another thread is
    /// searching can wait until last, when its answer may be in the table.
    fn defer_busy_child(&mut self) {
        let frame = self.thread.path.top();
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
