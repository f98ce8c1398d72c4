//! Ordering a node's moves by looking at where they lead.
//!
//! Statistics on moves need many moves to tell apart, and pruning to act on them. A full-width
//! search of a node with few does better to evaluate each: in Connect Four that halves the tree.

use super::score::{INFINITE, of_ending};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::game::ending_value;
use crate::machine::Instructions;
use crate::passes_turn;

/// A node with more quiet moves than this relies on statistics alone.
pub const FEW_MOVES: usize = 12;
/// At depth 1, evaluating every move is the whole search.
pub const PREVIEW_DEPTH: i32 = 2;

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// Ranks the few quiet moves that the picker at `ply` has listed.
    #[inline(always)]
    pub fn preview(&mut self, position: &G::Position, ply: usize) {
        self.instructions.run(
            #[inline(always)]
            move || self.rank_by_evaluation(position, ply),
        );
    }

    #[inline(always)]
    fn rank_by_evaluation(&mut self, position: &G::Position, ply: usize) {
        let game = self.game;
        let will_probe = self.uses_table(self.memory.frames[ply].picker.full_width_depth - 1);
        let ideal = of_ending(game.max_score(), 0);

        let mut scores = [-INFINITE; FEW_MOVES];
        for (index, slot) in scores.iter_mut().enumerate() {
            let Some(&mv) = self.memory.frames[ply].picker.quiet.moves.get(index) else {
                break;
            };
            let child = game.play(position, mv);
            if will_probe {
                self.table.prefetch(game.key(&child));
            }

            let score = self.glance(position, mv, &child);
            *slot = score.saturating_add(game.promise(position, mv));
            if score == ideal {
                break;
            }
        }

        let mut scores = scores.into_iter();
        let quiet = &mut self.memory.frames[ply].picker.quiet;
        quiet.rank(|_| scores.next().unwrap_or(-INFINITE));
    }

    /// The static score of a move for the side that makes it.
    #[inline(always)]
    fn glance(&mut self, position: &G::Position, mv: G::Move, child: &G::Position) -> i32 {
        let game = self.game;
        let score = if let Some(outcome) = game.outcome(child) {
            let most = game.max_score();
            of_ending(ending_value(game, child, outcome).clamp(-most, most), 0)
        } else {
            self.memory.evaluator.push(position, Some(mv), child);
            let estimate = self.evaluate(child);
            self.memory.evaluator.pop();
            estimate
        };

        if passes_turn(game, position, child) {
            -score
        } else {
            score
        }
    }
}
