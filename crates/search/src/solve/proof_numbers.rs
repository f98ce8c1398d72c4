//! Depth-first proof-number search (df-pn), which finds deep wins that leave the defender few moves.
//!
//! A position's *proof number* is how many leaves must yet be won to prove the attacker's success,
//! and its *disproof number* how many must be lost to refute it. The search works where the fewest
//! are needed. The numbers are notes in the solver's table, which bounds the memory.
//!
//! A repetition counts against the attacker, and the notes forget by which line it came. That can
//! hide a win but never make one up, so only the attacker's successes are believed.

use super::oracle::Oracle;
use super::table::{Entry, Table};
use super::test::{Horizon, is_attacker, target_after};
use crate::{Game, passes_turn};

/// No line is followed farther, since each ply takes some of the call stack.
const MOST_PLIES: usize = 200;

/// Two numbers fit a note.
const BITS: u32 = 28;
const INFINITE: u32 = (1 << BITS) - 1;

/// A child is searched until it is worse than its best sibling by one part in so many. Without
/// that, the search would go to and fro between two of them.
const PATIENCE: u32 = 4;

#[derive(Clone, Copy)]
pub struct Numbers {
    pub proof: u32,
    disproof: u32,
}

impl Numbers {
    const PROVED: Numbers = Numbers {
        proof: 0,
        disproof: INFINITE,
    };
    const REFUTED: Numbers = Numbers {
        proof: INFINITE,
        disproof: 0,
    };

    fn of_bound(bound: i32, target: i32) -> Numbers {
        match (bound >= target) == is_attacker(target) {
            true => Numbers::PROVED,
            false => Numbers::REFUTED,
        }
    }

    /// From the number that the side to move needs of one child, and the one that its opponent
    /// needs of all.
    fn of_mover([own, opponents]: [u32; 2], target: i32) -> Numbers {
        let [proof, disproof] = match is_attacker(target) {
            true => [own, opponents],
            false => [opponents, own],
        };
        Numbers { proof, disproof }
    }

    /// The inverse of [`Numbers::of_mover`].
    fn for_mover(self, target: i32) -> [u32; 2] {
        match is_attacker(target) {
            true => [self.proof, self.disproof],
            false => [self.disproof, self.proof],
        }
    }

    pub fn is_refuted(self) -> bool {
        self.disproof == 0
    }
}

struct Child<G: Game> {
    position: G::Position,
    mv: G::Move,
    target: i32,
    numbers: Numbers,
}

pub struct ProofSearch<'a, G: Game> {
    oracle: Oracle<'a, G>,
    table: &'a Table,
    horizon: Horizon,
    /// It marks the notes of this test.
    salt: u64,
    /// The note keys of the line.
    path: Vec<u64>,
    /// Spare lists, so that a node allocates none.
    lists: Vec<Vec<Child<G>>>,
    moves: [Vec<G::Move>; 2],
    next_check: u64,
    is_stopped: bool,
}

impl<'a, G: Game> ProofSearch<'a, G> {
    pub fn new(oracle: Oracle<'a, G>, table: &'a Table, horizon: Horizon, salt: u64) -> Self {
        ProofSearch {
            oracle,
            table,
            horizon,
            salt,
            path: Vec::new(),
            lists: Vec::new(),
            moves: Default::default(),
            next_check: 0,
            is_stopped: false,
        }
    }

    /// Works on a test until it is answered, a limit is reached or the table should grow. A proof
    /// is left in the table.
    pub fn run(mut self, root: &G::Position, target: i32) -> Numbers {
        self.explore(root, target, Numbers::of_mover([INFINITE; 2], target))
    }

    /// Searches below a position until one of its numbers reaches that of `limits`.
    fn explore(&mut self, position: &G::Position, target: i32, limits: Numbers) -> Numbers {
        let nodes_before = self.oracle.budget.nodes();
        let key = self
            .oracle
            .key(position, self.horizon.within(self.path.len()));
        let note_key = Table::note_key(key, target, self.salt);
        self.path.push(note_key);

        let mut children = self.children_of(position, target);
        let [own_limit, opponents_limit] = limits.for_mover(target);
        let mut has_searched = false;

        let (numbers, best_move) = loop {
            let Some((best, [own, opponents], runner_up)) = survey(&children, target) else {
                break (Numbers::of_bound(self.oracle.stuck(position), target), None);
            };
            let child = &mut children[best];

            // Every call gets to a leaf, or short ones would never get anywhere.
            let is_stopped = has_searched && !self.may_go_on() || self.is_stopped;
            if own >= own_limit || opponents >= opponents_limit || is_stopped {
                break (Numbers::of_mover([own, opponents], target), Some(child.mv));
            }

            let of_siblings = opponents - child.numbers.for_mover(target)[1];
            let its_limits = [
                own_limit.min(runner_up + runner_up / PATIENCE + 1),
                opponents_limit - of_siblings,
            ];
            let its_limits = Numbers::of_mover(its_limits, target);
            child.numbers = self.explore(&child.position, child.target, its_limits);
            has_searched = true;
        };

        children.clear();
        self.lists.push(children);
        self.path.pop();

        let effort = Entry::effort_of(self.oracle.budget.nodes() - nodes_before);
        self.table.count_entries(1);
        if numbers.proof == 0 {
            let mv = best_move.filter(|_| is_attacker(target));
            let move_id = mv.map(|mv| self.oracle.game.move_id(mv));
            self.table
                .store_success(key, self.oracle.any(), target, move_id, effort);
        } else {
            let note = u64::from(numbers.proof) << BITS | u64::from(numbers.disproof);
            self.table.store_note(note_key, note, effort);
        }
        numbers
    }

    /// Lists the children, up to one that settles the test.
    fn children_of(&mut self, position: &G::Position, target: i32) -> Vec<Child<G>> {
        let game = self.oracle.game;
        let mut moves = std::mem::take(&mut self.moves[0]);
        let within = self.horizon.within(self.path.len() - 1);
        self.oracle.moves(position, within, &mut moves);

        let mut children = self.lists.pop().unwrap_or_default();
        for &mv in &moves {
            let child = game.play(position, mv);
            let its_target = target_after(target, passes_turn(game, position, &child));
            let numbers = self.numbers_of(&child, its_target);
            children.push(Child {
                position: child,
                mv,
                target: its_target,
                numbers,
            });
            if numbers.for_mover(target)[0] == 0 {
                break;
            }
        }

        self.oracle.budget.count(children.len() as u64 + 1);
        self.moves[0] = moves;
        children
    }

    /// What is known of a child of the line's last position. A new one is judged by its moves: the
    /// side to move needs one of them, and its opponent all.
    fn numbers_of(&mut self, position: &G::Position, target: i32) -> Numbers {
        let within = self.horizon.within(self.path.len());
        let key = self.oracle.key(position, within);
        let stored = || self.table.probe(key)?.bounds.answer(target);
        if let Some(bound) = self.oracle.answer(position, target, within).or_else(stored) {
            return Numbers::of_bound(bound, target);
        }

        let note_key = Table::note_key(key, target, self.salt);
        if self.path.contains(&note_key) {
            self.table.note_cycle();
            return Numbers::REFUTED;
        }

        let is_too_deep = within == Some(0) || self.path.len() >= MOST_PLIES;
        if !is_too_deep && let Some(note) = self.table.note(note_key) {
            return Numbers {
                proof: (note >> BITS) as u32,
                disproof: note as u32 & INFINITE,
            };
        }

        self.oracle.moves(position, within, &mut self.moves[1]);
        match self.moves[1].len() {
            0 => Numbers::of_bound(self.oracle.stuck(position), target),
            _ if is_too_deep => Numbers::REFUTED,
            count => Numbers::of_mover([1, count.min(INFINITE as usize - 1) as u32], target),
        }
    }

    fn may_go_on(&mut self) -> bool {
        let budget = self.oracle.budget;
        if budget.nodes() >= self.next_check {
            budget.poll(self.oracle.game.failure());
            self.next_check = budget.nodes() + budget.nodes_until_check();
            self.is_stopped |= !budget.is_within_limits()
                || budget.nodes() >= self.horizon.last_node
                || self.table.should_grow();
        }
        !self.is_stopped
    }
}

/// The mover's most promising child, the numbers as [`Numbers::for_mover`] gives them, and the
/// mover's number of the next best child.
fn survey<G: Game>(children: &[Child<G>], target: i32) -> Option<(usize, [u32; 2], u32)> {
    let mut best = None;
    let mut least = INFINITE;
    let mut runner_up = INFINITE;
    let mut total = 0;

    for (index, child) in children.iter().enumerate() {
        let [own, opponents] = child.numbers.for_mover(target);
        runner_up = runner_up.min(own.max(least));
        if own < least || best.is_none() {
            best = Some(index);
            least = own;
        }
        total = (total + opponents).min(INFINITE - 1);
    }
    let total = if least == 0 { INFINITE } else { total };
    Some((best?, [least, total], runner_up))
}
