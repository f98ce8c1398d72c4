//! The root: which null-window tests to make, to pin a value down with the least search.
//!
//! A depth-first search is the fastest way to a far ending, but can wander for ever past a near
//! one. So it takes turns with iterative deepening, unless the game's bounds do that job.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::search::{Answer, Horizon, Oracle, Test, TestResult, ThreadData, Worker};
use super::table::Table;
use crate::bounds::Bounds;
use crate::budget::EndOnDrop;
use crate::threads::with_helpers;
use crate::{Evaluator, Game, final_value};

/// The nodes of the first depth-first turn. Each turn has twice those of the one before.
const FIRST_TURN: u64 = 512;
/// Deepening gets turns as long as that up to this many nodes. After it a near ending is unlikely,
/// and it gets a share.
const EQUAL_TURNS_UP_TO: u64 = 1 << 15;
const LATER_SHARE: u64 = 4;

/// What is proved of the root's value.
#[derive(Clone, Copy)]
pub struct Proof {
    pub bounds: Bounds,
    /// A move that scores the least value, if the search has shown one.
    pub move_id: Option<u16>,
    /// Under a depth limit, the plies within which the winner was shown to win.
    pub win_within: Option<usize>,
}

/// What is known of the root's value so far.
struct Narrowing<'a> {
    proof: Proof,
    /// The values still worth asking about. A depth limit can rule out more than it proves.
    open: Bounds,
    answers: u32,
    progress: &'a mut dyn FnMut(&Proof),
}

impl Narrowing<'_> {
    fn prove(&mut self, answer: Answer, target: i32, horizon: Horizon) {
        self.rule_out(answer.bound, target);

        let proof = &mut self.proof;
        proof.bounds = proof.bounds.with_bound(answer.bound, target);
        let is_reached = answer.bound >= target;
        if is_reached {
            proof.move_id = answer.move_id;
        }
        if is_reached && answer.bound > 0 || !is_reached && answer.bound < 0 {
            proof.win_within = horizon.within(0);
        }
        (self.progress)(proof);
    }

    fn rule_out(&mut self, bound: i32, target: i32) {
        self.open = self.open.with_bound(bound, target);
        self.answers += 1;
    }
}

/// The next depth of iterative deepening.
struct Deepening {
    plies: usize,
    salt: u64,
}

impl Deepening {
    /// A better win for the side to move at odd depths, and for the opponent at even ones, which is
    /// where they lie when turns alternate.
    fn target(&self, open: Bounds) -> Option<i32> {
        if self.plies % 2 == 1 {
            (open.most > 0).then_some(open.least.max(0) + 1)
        } else {
            (open.least < 0).then_some(open.most.min(0))
        }
    }
}

/// One call of the solver.
pub struct Driver<'a, G: Game, E> {
    pub oracle: Oracle<'a, G>,
    pub table: &'a mut Table,
    pub threads: &'a mut [ThreadData<G, E>],
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// Narrows the root's value until it is known or a limit is reached.
    pub fn narrow(&mut self, root: &G::Position, progress: &mut dyn FnMut(&Proof)) -> Proof {
        let within = self.full_horizon().within(0);
        let known = self.oracle.of_unfinished(root, within);
        let mut narrowing = Narrowing {
            proof: Proof {
                bounds: known,
                move_id: None,
                win_within: within,
            },
            open: known,
            answers: 0,
            progress,
        };

        if within.is_none() && self.oracle.game.bounds(root).is_some() {
            let target = |narrowing: &Narrowing| from_the_outside(narrowing.open);
            self.test_to_full_depth(root, &mut narrowing, target, u64::MAX);
        } else {
            self.take_turns(root, &mut narrowing);
        }
        narrowing.proof
    }

    /// As far as the depth limit allows.
    pub fn full_horizon(&self) -> Horizon {
        let depth_limit = self.oracle.budget.depth_limit;
        Horizon::strict(depth_limit.map(|depth| depth as usize))
    }

    fn take_turns(&mut self, root: &G::Position, narrowing: &mut Narrowing) {
        let target = |narrowing: &Narrowing| from_the_middle(narrowing.open, narrowing.answers);
        let mut deepening = Deepening {
            plies: 1,
            salt: self.table.fresh_salt(),
        };
        let mut nodes = FIRST_TURN;

        while self.is_worth_testing(narrowing) {
            self.test_to_full_depth(root, narrowing, target, nodes);

            let share = nodes.min(EQUAL_TURNS_UP_TO).max(nodes / LATER_SHARE);
            self.test_ever_deeper(root, narrowing, &mut deepening, share);
            nodes = nodes.saturating_mul(2);
        }
    }

    fn is_worth_testing(&self, narrowing: &Narrowing) -> bool {
        !narrowing.open.is_point() && self.oracle.budget.may_go_on()
    }

    /// Makes tests to the full depth, for up to `nodes`.
    fn test_to_full_depth(
        &mut self,
        root: &G::Position,
        narrowing: &mut Narrowing,
        next_target: impl Fn(&Narrowing) -> i32,
        nodes: u64,
    ) {
        let horizon = Horizon {
            last_node: self.oracle.budget.nodes().saturating_add(nodes),
            ..self.full_horizon()
        };

        while self.is_worth_testing(narrowing) {
            let target = next_target(narrowing);
            match self.test(root, target, horizon) {
                TestResult::Proved(answer) => narrowing.prove(answer, target, horizon),
                TestResult::OutOfDepth(bound) => narrowing.rule_out(bound, target),
                TestResult::Stopped => return,
            }
        }
    }

    /// Asks for wins ever farther away, for up to `nodes`.
    fn test_ever_deeper(
        &mut self,
        root: &G::Position,
        narrowing: &mut Narrowing,
        next: &mut Deepening,
        nodes: u64,
    ) {
        let last_node = self.oracle.budget.nodes().saturating_add(nodes);
        let deepest = self.oracle.budget.last_depth() as usize;

        while next.plies < deepest && self.is_worth_testing(narrowing) {
            if let Some(target) = next.target(narrowing.open) {
                let horizon = Horizon {
                    plies: Some(next.plies),
                    last_node,
                    salt: Some(next.salt),
                    ..self.full_horizon()
                };
                match self.test(root, target, horizon) {
                    TestResult::Proved(answer) => narrowing.prove(answer, target, horizon),
                    TestResult::OutOfDepth(_) => {}
                    TestResult::Stopped => return,
                }
            }

            next.plies += 1;
            next.salt = self.table.fresh_salt();
        }
    }

    /// Can the side to move in `position` score at least `target`?
    pub fn test(&mut self, position: &G::Position, target: i32, horizon: Horizon) -> TestResult {
        let oracle = self.oracle;
        oracle.budget.poll(oracle.game.failure());
        if oracle.budget.check_fault().is_err() {
            return TestResult::Stopped;
        }

        let within = horizon.within(0);
        let known = oracle.of_unfinished(position, within);

        let stored = self.table.probe(oracle.key(position, within));
        let bounds = stored.map_or(known, |entry| entry.bounds.and(known));
        if let Some(bound) = bounds.answer(target) {
            let shown = stored.filter(|entry| entry.bounds.least >= bound);
            return TestResult::Proved(Answer {
                move_id: shown.and_then(|entry| entry.move_id),
                ..Answer::proved(bound)
            });
        }

        if within == Some(0) {
            return match final_value(oracle.game, position) {
                Some(score) => TestResult::Proved(Answer::proved(score)),
                None => TestResult::OutOfDepth(Answer::assumption(target).bound),
            };
        }

        let budget = self.oracle.budget;
        loop {
            let nodes_before = budget.nodes();
            let table_full_at = nodes_before.saturating_add(self.table.room());
            let last_node = horizon.last_node.min(table_full_at);
            let until_full = Horizon {
                last_node,
                ..horizon
            };

            let result = self.search(position, target, until_full);
            self.table.make_room_after(budget.nodes() - nodes_before);

            // After a pause for the table to grow, its proofs lead straight back to where it was.
            let may_resume = budget.nodes() < horizon.last_node && budget.is_within_limits();
            if !(matches!(result, TestResult::Stopped) && may_resume) {
                return result;
            }
        }
    }

    /// All threads search from the root, sharing the table, and the first answer ends the others.
    fn search(&mut self, position: &G::Position, target: i32, horizon: Horizon) -> TestResult {
        let test = Test {
            oracle: self.oracle,
            table: self.table,
            root: position,
            target,
            horizon,
            is_shared: self.threads.len() > 1,
            answered: AtomicBool::new(false),
        };

        let first = OnceLock::new();
        let run = |thread: &mut ThreadData<G, E>| {
            let _ends_the_others = EndOnDrop(&test.answered);
            let result = Worker::new(&test, thread).run();
            if !matches!(result, TestResult::Stopped) {
                first.get_or_init(|| result);
            }
        };
        with_helpers(self.threads, |thread, _| run(thread), run);
        first.into_inner().unwrap_or(TestResult::Stopped)
    }
}

/// A target halfway from zero to the farther bound, or else between the bounds.
///
/// When the game has bounds, they cut off a search for an extreme score within a few plies. So
/// those tests are cheap, and fill the table for the harder ones, as iterative deepening does.
fn from_the_outside(open: Bounds) -> i32 {
    let middle = open.least + (open.most - open.least) / 2;
    let beaten = if middle <= 0 {
        middle.min(open.least / 2)
    } else {
        middle.max(open.most / 2)
    };
    beaten + 1
}

/// First "who wins?", and then a target just beyond the bound that is nearer zero.
///
/// Without bounds no test is much cheaper than another, and most values are near zero. The
/// stride doubles every other answer, so that a far value is still reached in few.
fn from_the_middle(open: Bounds, answers: u32) -> i32 {
    let stride = (1 << (answers / 2).min(16)).min((open.most - open.least + 1) / 2);
    if open.least > 0 {
        open.least + stride
    } else if open.most < 0 {
        open.most + 1 - stride
    } else {
        open.most.min(1)
    }
}
