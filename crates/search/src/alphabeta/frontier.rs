//! The last ply of a full-width search, where a node has a few quiet moves and no others.
//!
//! Most nodes are of this kind, and each of their moves costs one evaluation. Keeping statistics
//! and ranking by them would cost more than that, so only the ply's last refutation goes first.

use super::node::{Node, Tally};
use super::preview::FEW_MOVES;
use super::quiescence::Leaf;
use super::score::INFINITE;
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;
use crate::passes_turn;

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The score of a node at depth 1, or `None` if its moves are worth ranking.
    #[inline(always)]
    pub fn search_frontier<const PV: bool>(
        &mut self,
        position: &G::Position,
        mut node: Node,
    ) -> Option<i32> {
        let ply = node.ply;
        let count = self.list_few_quiets(position, ply)?;
        if count == 0 {
            return Some(self.stuck_score(position, ply));
        }

        let mut tally = Tally::new(-INFINITE);
        for index in 0..count {
            let mv = self.memory.frames[ply].picker.quiet.moves[index];
            let score = self.search_last_move::<PV>(position, mv, &node);
            if self.aborted {
                return Some(0);
            }

            if self.count_score::<PV>(mv, score, &mut node, &mut tally) {
                let picker = &mut self.memory.frames[ply].picker;
                picker.killers[0] = tally.best_move;
                break;
            }
        }

        self.basis = tally.basis.seen_from(ply);
        Some(tally.best)
    }

    /// Lists the moves in the picker at `ply`, the killer first, and counts them. It gives up
    /// if they are many, or if the game knows something of their order.
    #[inline(always)]
    fn list_few_quiets(&mut self, position: &G::Position, ply: usize) -> Option<usize> {
        let game = self.game;
        let picker = &mut self.memory.frames[ply].picker;

        // What earlier nodes have shown spares most games from listing their moves twice.
        if self.has_promises || !picker.had_few_quiets() {
            return None;
        }

        let moves = &mut picker.quiet.moves;
        moves.clear();
        game.noisy_moves(position, moves);
        if !moves.is_empty() {
            return None;
        }

        game.moves(position, moves);
        if moves.iter().any(|&mv| game.promise(position, mv) != 0) {
            self.has_promises = true;
            return None;
        }

        let is_killer = |&mv: &G::Move| Some(game.move_id(mv)) == picker.killers[0];
        if let Some(index) = moves.iter().position(is_killer) {
            moves.swap(0, index);
        }
        (moves.len() <= FEW_MOVES).then_some(moves.len())
    }

    #[inline(always)]
    fn search_last_move<const PV: bool>(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        node: &Node,
    ) -> i32 {
        let child = self.game.play(position, mv);
        let turn_passed = passes_turn(self.game, position, &child);
        let mut below = node.child(0);
        if !turn_passed {
            below.alpha = node.alpha;
            below.beta = node.beta;
        }

        self.descend(position, Some(mv), &child, node.ply);
        let score = self.quiesce_within_range::<PV>(&child, Leaf::at(&below));
        self.ascend(&child);

        if turn_passed { -score } else { score }
    }
}
