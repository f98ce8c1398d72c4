//! Which questions to ask, to pin a value down with the least search.
//!
//! A depth-first search is the fastest way to a far ending, but can wander for ever past a near
//! one. So it takes turns with *look-aheads* to a growing depth, unless the game's bounds do that
//! job.

use super::question::{Answer, Reach, Verdict};
use super::session::Session;
use crate::span::Span;
use crate::{Evaluator, Game};

/// The nodes of the first depth-first turn. Each turn has twice those of the one before.
const FIRST_TURN: u64 = 512;
/// Look-aheads get turns as long as that up to this many nodes. After it a near ending is unlikely,
/// and they get a share.
const EQUAL_TURNS_UP_TO: u64 = 1 << 15;
const LATER_SHARE: u64 = 4;

/// What is proved of the root's value.
#[derive(Clone, Copy)]
pub struct Proof {
    pub span: Span,
    /// A move that scores the least value, if the search has shown one.
    pub move_id: Option<u16>,
    /// Under a depth limit, the plies within which the winner was shown to win.
    pub win_within: Option<usize>,
}

/// What is known of the root's value so far.
struct Narrowing<'a> {
    proof: Proof,
    /// The values still worth asking about. A depth limit can rule out more than it proves.
    open: Span,
    answers: u32,
    progress: &'a mut dyn FnMut(&Proof),
}

impl Narrowing<'_> {
    fn prove(&mut self, answer: Answer, target: i32, reach: Reach) {
        self.rule_out(answer.bound, target);

        let proof = &mut self.proof;
        proof.span = proof.span.with_bound(answer.bound, target);
        let is_reached = answer.bound >= target;
        if is_reached {
            proof.move_id = answer.move_id;
        }
        if is_reached && answer.bound > 0 || !is_reached && answer.bound < 0 {
            proof.win_within = reach.within(0);
        }
        (self.progress)(proof);
    }

    fn rule_out(&mut self, bound: i32, target: i32) {
        self.open = self.open.with_bound(bound, target);
        self.answers += 1;
    }
}

/// The next look-ahead.
struct LookAhead {
    plies: usize,
    salt: u64,
}

impl LookAhead {
    /// A better win for the side to move at odd depths, and for the opponent at even ones, which is
    /// where they lie when turns alternate.
    fn target(&self, open: Span) -> Option<i32> {
        if self.plies % 2 == 1 {
            (open.most > 0).then_some(open.least.max(0) + 1)
        } else {
            (open.least < 0).then_some(open.most.min(0))
        }
    }
}

impl<G: Game, E: Evaluator<G>> Session<'_, G, E> {
    /// Narrows the root's value until it is known or a limit is reached.
    pub fn narrow(&mut self, root: &G::Position, progress: &mut dyn FnMut(&Proof)) -> Proof {
        let within = self.full_reach().within(0);
        let known = self.knowledge.of_unfinished(root, within);
        let mut narrowing = Narrowing {
            proof: Proof {
                span: known,
                move_id: None,
                win_within: within,
            },
            open: known,
            answers: 0,
            progress,
        };

        if within.is_none() && self.knowledge.game.bounds(root).is_some() {
            let target = |narrowing: &Narrowing| from_the_outside(narrowing.open);
            self.go_deep(root, &mut narrowing, target, u64::MAX);
        } else {
            self.take_turns(root, &mut narrowing);
        }
        narrowing.proof
    }

    /// As far as the depth limit allows.
    pub fn full_reach(&self) -> Reach {
        let depth_limit = self.knowledge.budget.depth_limit;
        Reach::strict(depth_limit.map(|depth| depth as usize))
    }

    fn take_turns(&mut self, root: &G::Position, narrowing: &mut Narrowing) {
        let target = |narrowing: &Narrowing| from_the_middle(narrowing.open, narrowing.answers);
        let mut look_ahead = LookAhead {
            plies: 1,
            salt: self.table.fresh_salt(),
        };
        let mut nodes = FIRST_TURN;

        while self.is_worth_asking(narrowing) {
            self.go_deep(root, narrowing, target, nodes);

            let share = nodes.min(EQUAL_TURNS_UP_TO).max(nodes / LATER_SHARE);
            self.look_ahead(root, narrowing, &mut look_ahead, share);
            nodes = nodes.saturating_mul(2);
        }
    }

    fn is_worth_asking(&self, narrowing: &Narrowing) -> bool {
        !narrowing.open.is_point() && self.knowledge.budget.may_go_on()
    }

    /// Asks questions to the full depth, for up to `nodes`.
    fn go_deep(
        &mut self,
        root: &G::Position,
        narrowing: &mut Narrowing,
        next_target: impl Fn(&Narrowing) -> i32,
        nodes: u64,
    ) {
        let reach = Reach {
            last_node: self.knowledge.budget.nodes().saturating_add(nodes),
            ..self.full_reach()
        };

        while self.is_worth_asking(narrowing) {
            let target = next_target(narrowing);
            match self.ask(root, target, reach) {
                Verdict::Proved(answer) => narrowing.prove(answer, target, reach),
                Verdict::OutOfDepth(bound) => narrowing.rule_out(bound, target),
                Verdict::Stopped => return,
            }
        }
    }

    /// Asks for wins ever farther away, for up to `nodes`.
    fn look_ahead(
        &mut self,
        root: &G::Position,
        narrowing: &mut Narrowing,
        next: &mut LookAhead,
        nodes: u64,
    ) {
        let last_node = self.knowledge.budget.nodes().saturating_add(nodes);
        let deepest = self.knowledge.budget.last_depth() as usize;

        while next.plies < deepest && self.is_worth_asking(narrowing) {
            if let Some(target) = next.target(narrowing.open) {
                let reach = Reach {
                    plies: Some(next.plies),
                    last_node,
                    salt: Some(next.salt),
                    ..self.full_reach()
                };
                match self.ask(root, target, reach) {
                    Verdict::Proved(answer) => narrowing.prove(answer, target, reach),
                    Verdict::OutOfDepth(_) => {}
                    Verdict::Stopped => return,
                }
            }

            next.plies += 1;
            next.salt = self.table.fresh_salt();
        }
    }
}

/// A target halfway from zero to the farther bound, or else between the bounds.
///
/// When the game has bounds, they cut off a search for an extreme score within a few plies. So
/// those questions are cheap, and fill the table for the harder ones, as iterative deepening does.
fn from_the_outside(open: Span) -> i32 {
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
/// Without bounds no question is much cheaper than another, and most values are near zero. The
/// stride doubles every other answer, so that a far value is still reached in few.
fn from_the_middle(open: Span, answers: u32) -> i32 {
    let stride = (1 << (answers / 2).min(16)).min((open.most - open.least + 1) / 2);
    if open.least > 0 {
        open.least + stride
    } else if open.most < 0 {
        open.most + 1 - stride
    } else {
        open.most.min(1)
    }
}
