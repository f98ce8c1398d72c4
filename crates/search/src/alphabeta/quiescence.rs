//! Beyond the depth limit: noisy moves only, until the evaluation can be trusted.

use super::score::{INFINITE, is_decided, of_outcome};
use super::worker::Worker;
use super::{Evaluator, Game};

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// `threats` is how many more times along this line a threatened side gets all its moves. Without such a bound,
    /// answers that threaten back could go on for ever.
    pub fn quiesce<const PV: bool>(
        &mut self,
        position: &G::Position,
        ply: usize,
        mut alpha: i32,
        beta: i32,
        threats: u8,
    ) -> i32 {
        if let Some(score) = self.settled(position, ply) {
            return score;
        }
        let (game, pruning) = (self.game, self.options.pruning);
        let threatened = threats > 0 && game.is_threatened(position);
        let estimate = if threatened { -INFINITE } else { self.evaluate(position) };
        if estimate >= beta {
            return estimate;
        }
        let (mut best, setting) = (estimate, self.setting(ply));
        alpha = alpha.max(best);
        self.memory.frames[ply].picker.start(None, threatened);
        while let Some(picked) = self.memory.frames[ply].picker.next(game, position, &self.memory.history, &setting) {
            if pruning.late_moves && !threatened && picked.priority < 0 {
                break;
            }
            if let Some(margin) = pruning.futility.filter(|_| !threatened) {
                let hope = estimate.saturating_add(picked.priority).saturating_add(2 * margin);
                if hope <= alpha && !is_decided(alpha) {
                    best = best.max(hope);
                    break;
                }
            }
            let child = game.play(position, picked.mv);
            self.descend(position, Some(picked.mv), &child, ply);
            let score = -self.quiesce::<PV>(&child, ply + 1, -beta, -alpha, threats - u8::from(threatened));
            self.memory.evaluator.pop();
            if self.aborted {
                return 0;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                if PV {
                    self.extend_pv(picked.mv, ply);
                }
                if score >= beta {
                    break;
                }
            }
            if pruning.late_moves && picked.quiet && !is_decided(best) {
                break;
            }
        }
        if best == -INFINITE { of_outcome(game.outcome_without_moves(position), ply) } else { best }
    }
}
