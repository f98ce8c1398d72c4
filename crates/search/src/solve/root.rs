//! The root: which tests to make, and by which method, to pin a value down with the least search.
//!
//! A depth-first search is the fastest way to a far ending, but can wander for ever past a near or
//! a narrow one. So it takes turns with iterative deepening and with proof-number search, unless
//! the game's knowledge guides it.

use bytemuck::{Pod, Zeroable};

use super::driver::Driver;
use super::ordering::{self, ShallowSearch, UNBOUNDED};
use super::proof_numbers::ProofSearch;
use super::test::{Answer, Horizon, TestResult};
use crate::bounds::Bounds;
use crate::{Evaluator, Game};

/// The nodes of the first depth-first turn. Each round of turns has twice those of the one before.
const FIRST_TURN: u64 = 512;
/// Deepening gets turns as long as that up to this many nodes. After it a near ending is unlikely,
/// and it gets a share.
const EQUAL_TURNS_UP_TO: u64 = 1 << 15;
const LATER_SHARE: u64 = 4;

/// Proof-number search counts every child, so a turn of its own is like one with this many times
/// the nodes. It gets that where it looks promising, and otherwise a share.
const NARROW_FACTOR: u64 = 8;
const WIDE_SHARE: u64 = 4;

/// The search for a first guess is up to this much deeper than the one that orders the root's moves.
const GUESS_DEPTH: u32 = 7;
/// A small solve cannot pay for that, and gets about this many times the depth.
const GUESS_FACTOR: u32 = 3;

/// A test just beyond the value costs as much as one at it, so this many go a step at a time.
const SHORT_STRIDES: u32 = 8;

/// The two sides, as the root sees them.
const MOVER: usize = 0;
const OPPONENT: usize = 1;

/// In the order of their turns.
const METHODS: [Method; 4] = [
    Method::DepthFirst,
    Method::Deepening,
    Method::ProofNumbers { side: MOVER },
    Method::ProofNumbers { side: OPPONENT },
];

#[derive(Clone, Copy)]
enum Method {
    DepthFirst,
    Deepening,
    /// For a win of this side.
    ProofNumbers {
        side: usize,
    },
}

/// How far the solve of one position has come. A solve's file holds it as it is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Schedule {
    /// The position's key in the table.
    pub root: u64,
    pub proved: Bounds,
    /// The values still worth asking about. A depth limit can rule out more than it proves.
    open: Bounds,
    guess: i32,
    answers: u32,

    turns: u32,
    /// The next depth of iterative deepening.
    plies: u32,
    nodes_of_turn: u64,

    /// It marks the notes of proof-number search.
    salt: u64,
    /// By side, the nodes that it has had, and the root's latest proof number.
    proof_nodes: [u64; 2],
    proof_numbers: [u32; 2],

    /// The proved win takes no fewer plies than this.
    pub shortest: u64,
}

impl Schedule {
    pub fn is_done(&self) -> bool {
        self.open.is_point()
    }

    fn rule_out(&mut self, bound: i32, target: i32) {
        self.open = self.open.with_bound(bound, target);
        self.answers += 1;
    }

    /// The question whether a side can win by more than it is known to, unless it cannot.
    fn target_of_win(&self, side: usize) -> Option<i32> {
        match side {
            MOVER => (self.open.most > 0).then_some(self.open.least.max(0) + 1),
            _ => (self.open.least < 0).then_some(self.open.most.min(0)),
        }
    }

    fn method(&self) -> Method {
        METHODS[self.turns as usize % METHODS.len()]
    }

    /// The nodes that the present turn may take.
    fn allowance(&self) -> u64 {
        const MOST_DOUBLINGS: u32 = 48;

        let nodes = FIRST_TURN << (self.turns / METHODS.len() as u32).min(MOST_DOUBLINGS);
        match self.method() {
            Method::DepthFirst => nodes,
            Method::Deepening => nodes.min(EQUAL_TURNS_UP_TO).max(nodes / LATER_SHARE),
            Method::ProofNumbers { side } if self.looks_narrow(side) => nodes * NARROW_FACTOR,
            Method::ProofNumbers { .. } => nodes / WIDE_SHARE,
        }
    }

    /// Where there are forcing lines, the proof number stays small however long they are followed.
    fn looks_narrow(&self, side: usize) -> bool {
        const NODES_PER_SQUARE: u64 = 64;

        let number = u64::from(self.proof_numbers[side]);
        number.pow(2) < self.proof_nodes[side] / NODES_PER_SQUARE
    }
}

/// What is proved of the root's value.
#[derive(Clone, Copy)]
pub struct Proof {
    pub bounds: Bounds,
    /// A move that scores the least value, if the search has shown one.
    pub move_id: Option<u16>,
    /// Under a depth limit, the plies within which the winner was shown to win.
    pub win_within: Option<usize>,
}

/// The root in one call of the solver.
pub struct Narrowing<'a, P> {
    pub root: &'a P,
    pub schedule: &'a mut Schedule,
    pub proof: Proof,
    pub progress: &'a mut dyn FnMut(&Proof),
}

impl<P> Narrowing<'_, P> {
    fn prove(&mut self, answer: Answer, target: i32, horizon: Horizon) {
        self.schedule.rule_out(answer.bound, target);

        let proof = &mut self.proof;
        proof.bounds = proof.bounds.with_bound(answer.bound, target);
        self.schedule.proved = proof.bounds;

        let is_reached = answer.bound >= target;
        if is_reached {
            proof.move_id = answer.move_id;
        }
        if is_reached && answer.bound > 0 || !is_reached && answer.bound < 0 {
            proof.win_within = horizon.within(0);
        }
        (self.progress)(proof);
    }
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// The plan for a position that no earlier call has left one for.
    pub fn schedule(&mut self, root: &G::Position) -> Schedule {
        let within = self.full_horizon().within(0);
        let known = self.oracle.of_unfinished(root, within);
        Schedule {
            root: self.oracle.key(root, within),
            proved: known,
            open: known,
            guess: self.guess(root).unwrap_or(0),
            plies: 1,
            salt: self.table.fresh_salt(),
            ..Schedule::zeroed()
        }
    }

    /// What the evaluator expects, if it can say that as a score.
    fn guess(&mut self, root: &G::Position) -> Option<i32> {
        let thread = &mut self.threads[0];
        thread.evaluator.expected_score(0)?;
        thread.evaluator.reset(root);

        let mut shallow = ShallowSearch {
            oracle: self.oracle,
            evaluator: &mut thread.evaluator,
        };
        let plies_left = self.oracle.game.plies_left(root);
        let wanted = plies_left.and(ordering::lookahead(plies_left));
        let wanted = wanted.map_or(0, |depth| {
            (depth + GUESS_DEPTH).min(GUESS_FACTOR * depth + 2)
        });
        let estimate = match ordering::affordable(wanted, self.oracle.budget) {
            0 => shallow.evaluate(root),
            depth => shallow.value(root, depth, [-UNBOUNDED, UNBOUNDED], &mut thread.plies),
        };

        let most = f64::from(self.oracle.game.max_score());
        let score = thread.evaluator.expected_score(estimate)?;
        Some(score.clamp(-most, most).round() as i32)
    }

    /// What the schedule has of the root, with the table's move.
    pub fn proof(&self, schedule: &Schedule) -> Proof {
        let entry = self.table.probe(schedule.root);
        let entry = entry.filter(|entry| entry.bounds.least == schedule.proved.least);
        Proof {
            bounds: schedule.proved,
            move_id: entry.and_then(|entry| entry.move_id),
            win_within: self.full_horizon().within(0),
        }
    }

    /// Narrows the root's value until it is known, a limit is reached or the nodes get to
    /// `last_node`.
    pub fn narrow(&mut self, narrowing: &mut Narrowing<G::Position>, last_node: u64) {
        let game = self.oracle.game;
        let budget = self.oracle.budget;
        let root = narrowing.root;

        if budget.depth_limit.is_none()
            && game.bounds(root).is_some()
            && game.plies_left(root).is_none()
        {
            return self.test_to_full_depth(narrowing, from_the_outside, last_node);
        }
        if budget.depth_limit.is_none() && game.plies_left(root).is_some() {
            return self.test_to_full_depth(narrowing, from_the_guess, last_node);
        }

        while self.is_worth_testing(narrowing) && budget.nodes() < last_node {
            let first_node = budget.nodes();
            let method = narrowing.schedule.method();
            let tasks = self.executor.map_or(1, |it| it.tasks().max(1));
            let allowed = match method {
                Method::DepthFirst => narrowing.schedule.allowance(),
                _ => narrowing.schedule.allowance() / tasks as u64,
            };
            let turns_end = first_node + allowed.saturating_sub(narrowing.schedule.nodes_of_turn);
            let until = last_node.min(turns_end);

            match method {
                Method::DepthFirst => self.test_to_full_depth(narrowing, from_the_guess, until),
                Method::Deepening => self.test_ever_deeper(narrowing, until),
                Method::ProofNumbers { side } => self.test_narrow_lines(narrowing, side, until),
            }

            let schedule = &mut narrowing.schedule;
            schedule.nodes_of_turn += budget.nodes() - first_node;
            let was_cut_short = budget.nodes() >= last_node || !budget.may_go_on();
            if budget.nodes() >= turns_end || !was_cut_short {
                schedule.turns += 1;
                schedule.nodes_of_turn = 0;
            }
        }
    }

    fn is_worth_testing(&self, narrowing: &Narrowing<G::Position>) -> bool {
        !narrowing.schedule.is_done() && self.oracle.budget.may_go_on()
    }

    fn test_to_full_depth(
        &mut self,
        narrowing: &mut Narrowing<G::Position>,
        next_target: fn(&Schedule) -> i32,
        last_node: u64,
    ) {
        let horizon = Horizon {
            last_node,
            ..self.full_horizon()
        };

        while self.is_worth_testing(narrowing) {
            let target = next_target(narrowing.schedule);
            match self.test(narrowing.root, target, horizon) {
                TestResult::Proved(answer) => narrowing.prove(answer, target, horizon),
                TestResult::OutOfDepth(bound) => narrowing.schedule.rule_out(bound, target),
                TestResult::Stopped => return,
            }
        }
    }

    /// Asks for wins ever farther away: of the side to move at odd depths, and of the opponent at
    /// even ones, which is where they lie when turns alternate.
    fn test_ever_deeper(&mut self, narrowing: &mut Narrowing<G::Position>, last_node: u64) {
        let deepest = self.oracle.budget.last_depth();

        while narrowing.schedule.plies < deepest && self.is_worth_testing(narrowing) {
            let plies = narrowing.schedule.plies as usize;
            let side = if plies % 2 == 1 { MOVER } else { OPPONENT };
            if let Some(target) = narrowing.schedule.target_of_win(side) {
                let horizon = Horizon {
                    plies: Some(plies),
                    last_node,
                    ..self.full_horizon()
                };
                match self.test(narrowing.root, target, horizon) {
                    TestResult::Proved(answer) => narrowing.prove(answer, target, horizon),
                    TestResult::OutOfDepth(_) => {}
                    TestResult::Stopped => return,
                }
            }
            narrowing.schedule.plies += 1;
        }
    }

    fn test_narrow_lines(
        &mut self,
        narrowing: &mut Narrowing<G::Position>,
        side: usize,
        last_node: u64,
    ) {
        let budget = self.oracle.budget;
        let horizon = Horizon {
            last_node,
            ..self.full_horizon()
        };

        while budget.nodes() < last_node
            && self.is_worth_testing(narrowing)
            && let Some(target) = narrowing.schedule.target_of_win(side)
        {
            let first_node = budget.nodes();
            let search =
                ProofSearch::new(self.oracle, self.table, horizon, narrowing.schedule.salt);
            let numbers = search.run(narrowing.root, target);
            self.table.make_room();
            narrowing.schedule.proof_nodes[side] += budget.nodes() - first_node;
            narrowing.schedule.proof_numbers[side] = numbers.proof;

            if numbers.is_refuted() {
                return;
            }
            if numbers.proof == 0
                && let TestResult::Proved(answer) = self.test(narrowing.root, target, horizon)
            {
                narrowing.prove(answer, target, horizon);
            }
        }
    }
}

/// A target halfway from zero to the farther bound, or else between the bounds.
///
/// When the game has bounds, they cut off a search for an extreme score within a few plies. So
/// those tests are cheap, and fill the table for the harder ones, as iterative deepening does.
fn from_the_outside(&Schedule { open, .. }: &Schedule) -> i32 {
    let middle = open.least + (open.most - open.least) / 2;
    let beaten = if middle <= 0 {
        middle.min(open.least / 2)
    } else {
        middle.max(open.most / 2)
    };
    beaten + 1
}

/// First whether the guess can be beaten, and then a target just beyond the bound that is nearer it.
///
/// Tests near the value cost the most, and it takes two of them to prove it. With no better guess
/// than zero, the first asks who wins. Later the stride doubles every other answer, so that a far value
/// is still reached in few.
fn from_the_guess(
    &Schedule {
        open,
        guess,
        answers,
        ..
    }: &Schedule,
) -> i32 {
    let stride = (1 << (answers.saturating_sub(SHORT_STRIDES) / 2).min(16))
        .min((open.most - open.least + 1) / 2);
    if open.least > guess {
        open.least + stride
    } else if open.most < guess {
        open.most + 1 - stride
    } else {
        open.most.min(guess + 1)
    }
}
