//! Ordering a node's moves by looking at where they lead.
//!
//! Statistics on moves need many moves to tell apart, and pruning to act on them. An exact search
//! of a node with few does better to evaluate each: in Connect Four that halves the tree.

use smallvec::SmallVec;

use super::history::Tag;
use super::score::of_ending;
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::game::ending_value;
use crate::machine::Instructions;
use crate::passes_turn;

/// A node with more quiet moves than this relies on statistics alone.
pub const FEW_MOVES: usize = 12;
/// At depth 1, evaluating every move is the whole search.
pub const PREVIEW_DEPTH: i32 = 2;

/// One place in the order of evaluations outweighs any statistics, which only break ties.
const PLACE: i32 = 1 << 18;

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
        let mut scores = SmallVec::<[i32; FEW_MOVES]>::new();
        while let Some(&mv) = self.memory.frames[ply].picker.quiet.moves.get(scores.len()) {
            let promise = self.game.promise(position, mv);
            scores.push(self.glance(position, mv).saturating_add(promise));
        }

        let setting = self.setting(position, ply);
        let picker = &mut self.memory.frames[ply].picker;
        let statistics = self.memory.history.scores(&setting, picker.killers);
        let mut own_scores = scores.iter();

        picker.quiet.rank(
            #[inline(always)]
            |mv| {
                let own = own_scores.next().copied().unwrap_or_default();
                let beaten = scores.iter().filter(|&&other| other < own).count();
                beaten as i32 * PLACE + statistics.of(Tag::of(self.game, position, mv))
            },
        );
    }

    /// The static score of a move for the side that makes it.
    #[inline(always)]
    fn glance(&mut self, position: &G::Position, mv: G::Move) -> i32 {
        let game = self.game;
        let child = game.play(position, mv);

        let score = if let Some(outcome) = game.outcome(&child) {
            of_ending(ending_value(game, &child, outcome).signum(), 0)
        } else {
            self.memory.evaluator.push(position, Some(mv), &child);
            let estimate = self.evaluate(&child);
            self.memory.evaluator.pop();
            estimate
        };

        if passes_turn(game, position, &child) {
            -score
        } else {
            score
        }
    }
}
