//! Beyond the depth limit: noisy moves only, until the evaluation can be trusted.

use super::score::{INFINITE, is_decided, of_outcome};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;

/// Where a node stands beyond the depth limit.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ply: usize,
    pub alpha: i32,
    pub beta: i32,
    /// How many more times along this line a threatened side gets all its moves. Without such a bound, answers that
    /// threaten back could go on for ever.
    pub threats: u8,
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    #[inline(always)]
    pub fn quiesce<const PV: bool>(&mut self, position: &G::Position, leaf: Leaf) -> i32 {
        self.instructions.run(
            #[inline(always)]
            move || {
                if let Some(score) = self.settled::<PV>(position, leaf.ply) {
                    score
                } else if leaf.threats > 0 && self.game.is_threatened(position) {
                    self.answer_threat::<PV>(
                        position,
                        Leaf {
                            threats: leaf.threats - 1,
                            ..leaf
                        },
                    )
                } else {
                    self.stand_or_strike::<PV>(position, leaf)
                }
            },
        )
    }

    #[inline(always)]
    fn stand_or_strike<const PV: bool>(&mut self, position: &G::Position, mut leaf: Leaf) -> i32 {
        let (pruning, estimate) = (self.options.pruning, self.evaluate(position));
        if estimate >= leaf.beta {
            return estimate;
        }
        let (mut best, least_gain) = (estimate, if pruning.late_moves { 0 } else { i32::MIN });
        leaf.alpha = leaf.alpha.max(best);
        self.memory.frames[leaf.ply]
            .picker
            .generate_noisy(self.game, position);
        while let Some((mv, gain)) = self.memory.frames[leaf.ply]
            .picker
            .noisy
            .take_best(self.instructions, least_gain)
        {
            if let Some(margin) = pruning.futility {
                let hope = estimate + gain + 2 * margin;
                if hope <= leaf.alpha && !is_decided(leaf.alpha) {
                    return best.max(hope);
                }
            }
            best = best.max(self.follow::<PV>(position, mv, &mut leaf));
            if best >= leaf.beta || self.aborted {
                break;
            }
        }
        best
    }

    fn answer_threat<const PV: bool>(&mut self, position: &G::Position, mut leaf: Leaf) -> i32 {
        let (game, ply, setting, mut best) =
            (self.game, leaf.ply, self.setting(leaf.ply), -INFINITE);
        self.memory.frames[ply].picker.start(None, true);
        while let Some(picked) = self.memory.frames[ply].picker.next(
            self.instructions,
            game,
            position,
            &mut self.memory.history,
            &setting,
        ) {
            best = best.max(self.follow::<PV>(position, picked.mv, &mut leaf));
            let escaped = self.options.pruning.late_moves && picked.quiet && !is_decided(best);
            if best >= leaf.beta || escaped || self.aborted {
                break;
            }
        }
        if best == -INFINITE {
            of_outcome(game.outcome_without_moves(position), ply)
        } else {
            best
        }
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
        let score = -self.quiesce::<PV>(
            &child,
            Leaf {
                ply: leaf.ply + 1,
                alpha: -leaf.beta,
                beta: -leaf.alpha,
                ..*leaf
            },
        );
        self.ascend(&child);
        if PV && score > leaf.alpha {
            leaf.alpha = score;
            self.extend_pv(mv, leaf.ply);
        }
        score
    }
}
