//! Which questions to ask, to pin a value down with the least search.

use super::question::Verdict;
use super::session::Session;
use crate::span::Span;
use crate::{Evaluator, Game};

impl<G: Game, E: Evaluator<G>> Session<'_, G, E> {
    /// Narrows the root's value until it is known or a limit is reached.
    pub fn narrow(&mut self, root: &G::Position, progress: &mut dyn FnMut(Span)) -> Span {
        let mut proved = self.knowledge.of_unfinished(root);
        let has_bounds = self.knowledge.game.bounds(root).is_some();

        // The values still worth asking about. A depth limit can rule out more than it proves.
        let mut open = proved;
        let mut step = 0;

        while !open.is_point() && self.knowledge.budget.may_go_on() {
            let target = if has_bounds {
                from_the_outside(open)
            } else {
                from_the_middle(open, step)
            };
            step += 1;

            match self.ask(root, 0, target) {
                Verdict::Proved(bound) => {
                    open = open.with_bound(bound, target);
                    proved = proved.with_bound(bound, target);
                    progress(proved);
                }
                Verdict::OutOfDepth(bound) => open = open.with_bound(bound, target),
                Verdict::Stopped => break,
            }
        }
        proved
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
/// stride doubles every other step, so that a far value is still reached in few.
fn from_the_middle(open: Span, step: u32) -> i32 {
    let stride = (1 << (step / 2).min(16)).min((open.most - open.least + 1) / 2);
    if open.least > 0 {
        open.least + stride
    } else if open.most < 0 {
        open.most + 1 - stride
    } else {
        open.most.min(1)
    }
}
