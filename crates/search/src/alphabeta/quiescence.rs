//! Beyond the depth limit: noisy moves only, until the evaluation can be trusted.

use super::basis::Basis;
use super::node::Node;
use super::score::{INFINITE, is_decided};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;
use crate::passes_turn;

/// How many times along a line a threatened side gets all its moves. Without such a bound, answers
/// that threaten back could go on for ever.
const THREATS_ANSWERED: u8 = 2;
/// A noisy move is futile if its gain and this many futility margins still fall short of alpha.
const FUTILITY_MARGINS: i32 = 2;

/// The nodes allowed beyond the depth limit: some to start with, and more for each one within it.
/// The usual game of Baso Xake hardly ever needs so many.
const FREE_NODES: u64 = 300;
const NODES_PER_NODE: u64 = 4;

/// Where a node stands beyond the depth limit.
#[derive(Clone, Copy)]
pub struct Leaf {
    ply: usize,
    alpha: i32,
    beta: i32,
    /// What is left of [`THREATS_ANSWERED`].
    threats: u8,
}

impl Leaf {
    #[inline(always)]
    pub fn at(node: &Node) -> Leaf {
        Leaf {
            ply: node.ply,
            alpha: node.alpha,
            beta: node.beta,
            threats: THREATS_ANSWERED,
        }
    }
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    #[inline(always)]
    pub fn quiesce<const PV: bool>(&mut self, position: &G::Position, leaf: Leaf) -> i32 {
        self.instructions.run(
            #[inline(always)]
            move || self.quiesce_within_range::<PV>(position, leaf),
        )
    }

    #[inline(always)]
    pub fn quiesce_within_range<const PV: bool>(
        &mut self,
        position: &G::Position,
        leaf: Leaf,
    ) -> i32 {
        if let Some(score) = self.settled::<PV>(position, leaf.ply) {
            return score;
        }

        let range = self.range(position, leaf.ply);
        if let Some(score) = range.and_then(|range| range.settles(leaf.alpha, leaf.beta)) {
            self.basis = Basis::RULES;
            return score;
        }
        if self.is_stuck(position, leaf.ply) {
            return self.stuck_score(position, leaf.ply);
        }

        let score = if leaf.threats > 0 && self.game.is_threatened(position) {
            self.answer_threat::<PV>(position, leaf)
        } else {
            self.stand_or_strike::<PV>(position, leaf)
        };
        self.basis = Basis::ESTIMATE;
        range.map_or(score, |range| range.clamp(score))
    }

    /// The better of the evaluation and the noisy moves.
    #[inline(always)]
    fn stand_or_strike<const PV: bool>(&mut self, position: &G::Position, mut leaf: Leaf) -> i32 {
        let estimate = self.evaluate(position);
        if estimate >= leaf.beta {
            return estimate;
        }
        leaf.alpha = leaf.alpha.max(estimate);

        let pruning = self.options.pruning;
        let least_gain = if pruning.late_moves { 0 } else { i32::MIN };
        let picker = &mut self.memory.frames[leaf.ply].picker;
        picker.generate_noisy(self.game, position);

        let mut best = estimate;
        loop {
            let noisy = &mut self.memory.frames[leaf.ply].picker.noisy;
            let Some(ranked) = noisy.take_best(self.instructions, least_gain) else {
                return best;
            };

            // The moves come in order of gain, so the rest are futile too.
            if let Some(margin) = pruning.futility {
                let hope = estimate + ranked.priority + FUTILITY_MARGINS * margin;
                if hope <= leaf.alpha && !is_decided(leaf.alpha) {
                    return best.max(hope);
                }
            }

            best = best.max(self.follow::<PV>(position, ranked.mv, &mut leaf));
            if best >= leaf.beta || self.aborted || (pruning.late_moves && self.has_overspent()) {
                return best;
            }
        }
    }

    /// Whether so much has been searched beyond the depth limit that only the best noisy move of a
    /// node is followed. Where many even trades are open, their orders would have no end.
    #[inline(always)]
    fn has_overspent(&self) -> bool {
        let beyond_limit = self.reported_quiescence_nodes + self.quiescence_nodes;
        beyond_limit > FREE_NODES + NODES_PER_NODE * (self.nodes - beyond_limit)
    }

    /// The best of all moves, since a threatened side cannot rest on its evaluation.
    fn answer_threat<const PV: bool>(&mut self, position: &G::Position, mut leaf: Leaf) -> i32 {
        leaf.threats -= 1;
        let setting = self.setting(position, leaf.ply);
        self.memory.frames[leaf.ply].picker.start(None, true);

        let mut best = -INFINITE;
        while let Some(picked) = self.next_move(position, &setting, leaf.ply) {
            best = best.max(self.follow::<PV>(position, picked.mv, &mut leaf));

            let has_escaped = self.options.pruning.late_moves && picked.quiet && !is_decided(best);
            if best >= leaf.beta || has_escaped || self.aborted {
                break;
            }
        }

        if best == -INFINITE {
            return self.stuck_score(position, leaf.ply);
        }
        best
    }

    /// The score of one move, which raises alpha if it is better.
    #[inline(always)]
    fn follow<const PV: bool>(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        leaf: &mut Leaf,
    ) -> i32 {
        let child = self.game.play(position, mv);
        self.quiescence_nodes += 1;
        self.descend(position, Some(mv), &child, leaf.ply);

        let mut below = Leaf {
            ply: leaf.ply + 1,
            ..*leaf
        };
        let score = if passes_turn(self.game, position, &child) {
            below.alpha = -leaf.beta;
            below.beta = -leaf.alpha;
            -self.quiesce::<PV>(&child, below)
        } else {
            self.quiesce::<PV>(&child, below)
        };
        self.ascend(&child);

        if PV && score > leaf.alpha {
            leaf.alpha = score;
            self.extend_pv(mv, leaf.ply);
        }
        score
    }
}
