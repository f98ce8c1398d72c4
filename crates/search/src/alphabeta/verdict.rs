//! What the rules and the game's knowledge say about a node, with no search.

use super::basis::Basis;
use super::score::{FAR, MAX_PLY, of_ending, of_exact};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::game::{ending_value, is_stuck, stuck_value};
use crate::machine::Instructions;

/// The scores that the game's bounds allow a node.
#[derive(Clone, Copy)]
pub struct Range {
    least: i32,
    most: i32,
}

impl Range {
    #[inline(always)]
    pub fn clamp(self, score: i32) -> i32 {
        score.min(self.most).max(self.least)
    }

    /// The score to return, if no search could bring the node inside the window.
    #[inline(always)]
    pub fn settles(self, alpha: i32, beta: i32) -> Option<i32> {
        if self.least >= beta || self.least == self.most {
            Some(self.least)
        } else {
            (self.most <= alpha).then_some(self.most)
        }
    }
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The score of a node that needs no search: the game is over, drawn by repetition, in a table,
    /// or as deep as can be.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settled<const PV: bool>(&mut self, position: &G::Position, ply: usize) -> Option<i32> {
        if PV {
            self.memory.frames[ply].pv.clear();
        }

        if let Some(outcome) = self.game.outcome(position) {
            return Some(self.ending_score(ending_value(self.game, position, outcome), ply));
        }

        if let Some(needed) = self.game.repetitions_to_draw()
            && self.memory.on_path.count(self.game.key(position)) > 1
            && let Some(first_ply) = self.repeated_ply(position, ply, needed)
        {
            self.basis = Basis::repetition_of(first_ply);
            return Some(0);
        }

        if let Some(mut exact) = self.game.exact(position)
            && (exact.value == 0 || !self.doubts_known_wins)
        {
            exact.value = self.checked_score("exact", exact.value);
            self.basis = Basis::RULES;
            return Some(of_exact(exact, ply));
        }

        (ply >= MAX_PLY).then(|| self.evaluate_rarely(position))
    }

    /// The score of a node that has no outcome and no move.
    #[inline(always)]
    pub fn stuck_score(&mut self, position: &G::Position, ply: usize) -> i32 {
        self.ending_score(stuck_value(self.game, position), ply)
    }

    /// Whether a node with no outcome has no move either.
    #[inline(always)]
    pub fn is_stuck(&mut self, position: &G::Position, ply: usize) -> bool {
        let buffer = &mut self.memory.frames[ply].picker.quiet.moves;
        is_stuck(self.game, position, buffer)
    }

    #[inline(always)]
    pub fn range(&self, position: &G::Position, ply: usize) -> Option<Range> {
        let bounds = self.game.bounds(position)?;
        let max_score = self.game.max_score();
        let mut least = (*bounds.start()).clamp(-max_score, max_score);
        let mut most = (*bounds.end()).clamp(-max_score, max_score);
        if self.doubts_known_wins {
            least = least.min(0);
            most = most.max(0);
        }

        // The end may come at once or much later, so each bound takes the cautious distance.
        Some(Range {
            least: of_ending(least, if least > 0 { ply + FAR } else { ply }),
            most: of_ending(most, if most < 0 { ply + FAR } else { ply }),
        })
    }

    #[inline(always)]
    fn ending_score(&mut self, value: i32, ply: usize) -> i32 {
        self.basis = Basis::RULES;
        of_ending(self.checked_score("final_score", value), ply)
    }

    #[inline(always)]
    fn checked_score(&self, method: &str, value: i32) -> i32 {
        self.budget
            .checked_score(method, value, self.game.max_score())
    }

    /// If the node is a draw by repetition, the ply of the position that it repeats; that is 0 when
    /// the game's history counts too.
    ///
    /// A position first seen inside the tree draws when it recurs, since it could be repeated
    /// again. An older one draws at its `needed` occurrence.
    fn repeated_ply(&self, position: &G::Position, ply: usize, needed: u32) -> Option<usize> {
        let keys = &self.memory.keys;
        let here = self.root + ply;
        let since_pass = self.memory.frames[ply].since_pass;
        let reach = self
            .game
            .reversible_plies(position)
            .min(since_pass)
            .min(here);

        // A key may leave out the side to move, so an odd distance counts too.
        let mut occurrences = 1;
        for back in 1..=reach {
            if keys[here - back] == keys[here] {
                occurrences += 1;
                if back < ply || occurrences >= needed {
                    return Some(ply.saturating_sub(back));
                }
            }
        }
        None
    }
}
