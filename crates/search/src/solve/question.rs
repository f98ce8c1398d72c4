//! One thread's search for the answer to one question: can the side to move score at least
//! `target`?
//!
//! Endless play is a draw, so in each question one side, the *attacker*, needs more than a draw and
//! must reach an ending. Its successes are always proofs. When a line comes back to a position that
//! is still being searched, or passes the depth limit, the attacker is *assumed* to fail there.
//! What follows from an assumption goes into the table under a salted key, so that it lasts for
//! this search alone. If the attacker then wins one of the repeated positions after all, the
//! assumptions were wrong and the question must be asked again, with that win now in the table.
//! Otherwise they form a closed set that the attacker cannot leave, and so are true.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::expand::Child;
use super::knowledge::Knowledge;
use super::path::{Frame, Path};
use super::table::{Entry, Table};
use crate::game::is_stuck;
use crate::hashing::spread;
use crate::machine;
use crate::span::Span;
use crate::{Evaluator, Game};

/// No line is followed farther, so that a game with no end cannot take all the memory.
pub const MAX_PLIES: usize = 100_000;
/// Room for the children of a short line, so that an easy question allocates only once.
const FIRST_CHILDREN: usize = 64;
/// Threads keep out of each other's way this near the root. Deeper subtrees are too small for that
/// to pay.
const SHARED_PLIES: usize = 20;

/// What a thread keeps between questions. The alignment keeps two threads' memories off one cache
/// line.
#[repr(align(128))]
pub struct Memory<G: Game, E> {
    pub evaluator: E,
    pub path: Path,
    pub moves: Vec<G::Move>,
}

impl<G: Game, E> Memory<G, E> {
    pub fn new(evaluator: E) -> Self {
        Memory {
            evaluator,
            path: Path::new(),
            moves: Vec::new(),
        }
    }
}

/// How far one question is pursued.
#[derive(Clone, Copy)]
pub struct Reach {
    pub plies: Option<usize>,
    /// A win counts only if it comes within `plies`. Otherwise one that is known serves too.
    pub is_strict: bool,
    /// The search pauses when the node count gets here.
    pub last_node: u64,
    /// With this, a search to a depth takes up the assumed entries of one that was paused. They may
    /// hide a win, but can never make up a proof.
    pub salt: Option<u64>,
}

impl Reach {
    /// The whole game.
    pub const UNLIMITED: Reach = Reach {
        plies: None,
        is_strict: false,
        last_node: u64::MAX,
        salt: None,
    };

    /// Only what is forced within `plies`, if there is such a limit.
    pub fn strict(plies: Option<usize>) -> Reach {
        Reach {
            plies,
            is_strict: plies.is_some(),
            ..Reach::UNLIMITED
        }
    }

    /// The plies in which a win must come, for a position `ply` plies below the question's root.
    #[inline(always)]
    pub fn within(&self, ply: usize) -> Option<usize> {
        let plies = self.plies.filter(|_| self.is_strict)?;
        Some(plies - ply)
    }
}

/// What all threads that work on a question share.
pub struct Question<'a, G: Game> {
    pub knowledge: Knowledge<'a, G>,
    pub table: &'a Table,
    pub root: &'a G::Position,
    pub target: i32,
    pub reach: Reach,
    pub is_shared: bool,
    /// Some thread has the answer.
    pub answered: AtomicBool,
}

/// How a question ended.
#[derive(Clone, Copy)]
pub enum Verdict {
    Proved(Answer),
    /// The attacker cannot succeed within the depth limit, which would give this bound.
    OutOfDepth(i32),
    /// A limit or the question's last node was reached, or another thread was faster.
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

pub struct Prover<'a, G: Game, E> {
    pub question: &'a Question<'a, G>,
    pub knowledge: Knowledge<'a, G>,
    pub table: &'a Table,
    pub memory: &'a mut Memory<G, E>,
    /// The children of every frame on the path, each frame's after its parent's.
    pub children: Vec<Child<G>>,
    /// It marks this search's assumed entries, and is drawn at the first assumption.
    salt: Option<u64>,
    /// An assumption has turned out wrong.
    contradicted: bool,
    reached_depth_limit: bool,
    nodes: u64,
    reported_nodes: u64,
    next_check: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Prover<'a, G, E> {
    pub fn new(question: &'a Question<'a, G>, memory: &'a mut Memory<G, E>) -> Self {
        Prover {
            question,
            knowledge: question.knowledge,
            table: question.table,
            memory,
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
    pub fn run(mut self) -> Verdict {
        let mut old_salt = self.question.reach.salt;
        let verdict = loop {
            self.salt = old_salt.take();
            self.contradicted = false;
            self.reached_depth_limit = self.salt.is_some();

            let answer = machine::run_fastest(
                #[inline(always)]
                || self.search(),
            );
            match answer {
                None => break Verdict::Stopped,
                Some(answer) if !answer.assumed => break Verdict::Proved(answer),
                Some(_) if self.contradicted => continue,
                Some(answer) if self.reached_depth_limit => {
                    break Verdict::OutOfDepth(answer.bound);
                }
                Some(answer) => break Verdict::Proved(answer),
            }
        };

        self.may_go_on();
        verdict
    }

    /// One depth-first search from the root, or `None` if it was stopped.
    #[inline(always)]
    fn search(&mut self) -> Option<Answer> {
        let root = self.question.root;
        self.memory.evaluator.reset(root);
        self.children.clear();
        while self.memory.path.pop().is_some() {}

        let within = self.question.reach.within(0);
        let key = self.knowledge.key(root, within);
        let known = self.knowledge.of_unfinished(root, within);
        let mut answer = self.open(None, key, known, self.question.target);

        loop {
            if self.nodes >= self.next_check && !self.may_go_on() {
                return None;
            }

            // `answer` is the top frame's, or `None` while that has children to search.
            answer = match answer {
                None => self.visit_next_child(),
                Some(found) => match self.close(found) {
                    Some(child) => self.take_in(child, found),
                    None => return Some(found),
                },
            };
        }
    }

    /// Adds this thread's nodes to the shared count, and says whether the search may go on.
    fn may_go_on(&mut self) -> bool {
        let budget = self.knowledge.budget;
        budget.poll(self.knowledge.game.failure());
        let within_budget = budget.spend(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
        self.next_check = self.nodes + budget.nodes_until_check();

        let is_paused = budget.nodes() >= self.question.reach.last_node;
        within_budget && !is_paused && !self.question.answered.load(Relaxed)
    }

    /// Puts a position on the path and lists its children, which may answer its question at once.
    #[inline(always)]
    fn open(&mut self, own: Option<usize>, key: u64, known: Span, target: i32) -> Option<Answer> {
        self.memory.path.push(Frame {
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

    /// Takes the top frame off the path and stores its answer. Returns its index among its parent's
    /// children, unless it was the root.
    #[inline(always)]
    fn close(&mut self, answer: Answer) -> Option<usize> {
        let was_shared = self.shares_work();
        let frame = self.memory.path.pop()?;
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
            span: frame.known.with_bound(answer.bound, frame.target),
            move_id: answer.move_id,
            effort: (self.nodes - frame.nodes_before).ilog2() as u8 + 1,
        };
        self.table.store(key, entry);

        frame.own.inspect(|_| self.memory.evaluator.pop())
    }

    /// Goes on with the top frame: opens its next child, or has the frame's answer.
    #[inline(always)]
    fn visit_next_child(&mut self) -> Option<Answer> {
        if self.shares_work() {
            self.defer_busy_child();
        }

        let frame = self.memory.path.top();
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
            return self.take_in(index, answer);
        }

        let before = match parent {
            Some(parent) => &self.children[parent].position,
            None => self.question.root,
        };
        let child = &self.children[index];
        let evaluator = &mut self.memory.evaluator;
        evaluator.push(before, Some(child.mv), &child.position);
        self.open(Some(index), key, known, target)
    }

    /// Gives the top frame the answer of one of its children. Returns the frame's own, if that
    /// settles it.
    #[inline(always)]
    fn take_in(&mut self, index: usize, answer: Answer) -> Option<Answer> {
        let child = &self.children[index];
        let score = if child.turn_passed {
            -answer.bound
        } else {
            answer.bound
        };

        let frame = self.memory.path.top();
        if score >= frame.target {
            return Some(Answer {
                bound: score,
                assumed: answer.assumed,
                move_id: Some(self.knowledge.game.move_id(child.mv)),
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

        if let Some(frame) = self.memory.path.find(key, target) {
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
    pub fn children_are_at_depth_limit(&self) -> bool {
        self.memory.path.plies() >= self.question.reach.plies.unwrap_or(MAX_PLIES)
    }

    /// The child is not searched, but the game may have ended there by having no move.
    #[inline(always)]
    fn answer_at_depth_limit(&mut self, index: usize, target: i32) -> Answer {
        let position = &self.children[index].position;
        if is_stuck(self.knowledge.game, position, &mut self.memory.moves) {
            return Answer::proved(self.knowledge.stuck(position));
        }

        self.reached_depth_limit = true;
        Answer::assumption(target)
    }

    #[inline(always)]
    fn look_up(&self, key: u64, target: i32) -> Option<i32> {
        self.table.probe(key)?.span.answer(target)
    }

    /// The key under which to keep an assumed answer for a child of the top frame.
    fn salted(&mut self, key: u64) -> u64 {
        let salt = *self.salt.get_or_insert_with(|| self.table.fresh_salt());

        // What is out of reach from one ply may be within it from another.
        let ply = match self.question.reach.plies {
            Some(_) => self.memory.path.plies() as u64,
            None => 0,
        };
        spread(key) ^ spread(salt.wrapping_add(ply))
    }

    #[inline(always)]
    fn shares_work(&self) -> bool {
        self.question.is_shared && self.memory.path.plies() <= SHARED_PLIES
    }

    /// Once the first child has failed, all will probably be needed. So one that another thread is
    /// searching can wait until last, when its answer may be in the table.
    fn defer_busy_child(&mut self) {
        let frame = self.memory.path.top();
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
