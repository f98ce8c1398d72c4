//! What is known about a position's value without a search.

use crate::Game;
use crate::budget::Budget;
use crate::game::{ending_value, stuck_value};
use crate::span::Span;

/// The game, with its answers checked and its history's draws added.
pub struct Knowledge<'a, G> {
    pub game: &'a G,
    /// The sorted keys of the positions that draw if they occur once more.
    pub brink: &'a [u64],
    pub budget: &'a Budget<'a>,
}

impl<G> Clone for Knowledge<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Knowledge<'_, G> {}

impl<G: Game> Knowledge<'_, G> {
    /// The final score of a position that has just been reached, if an outcome or a repetition ends
    /// the game there.
    #[inline(always)]
    pub fn ending(&self, position: &G::Position) -> Option<i32> {
        if let Some(outcome) = self.game.outcome(position) {
            return Some(self.checked("final_score", ending_value(self.game, position, outcome)));
        }

        let repeats = self.game.repetitions_to_draw().is_some()
            && self.brink.binary_search(&self.game.key(position)).is_ok();
        repeats.then_some(0)
    }

    /// The final score of a position with no outcome and no move.
    pub fn stuck(&self, position: &G::Position) -> i32 {
        self.checked("final_score", stuck_value(self.game, position))
    }

    /// The values that a position may have, if play goes on there.
    #[inline(always)]
    pub fn of_unfinished(&self, position: &G::Position) -> Span {
        if let Some(exact) = self.game.exact(position) {
            return Span::point(self.checked("exact", exact.value));
        }
        Span::from_bounds(self.game, position)
    }

    /// The values that a position that has just been reached may have.
    #[inline(always)]
    pub fn of(&self, position: &G::Position) -> Span {
        match self.ending(position) {
            Some(value) => Span::point(value),
            None => self.of_unfinished(position),
        }
    }

    #[inline(always)]
    fn checked(&self, method: &str, value: i32) -> i32 {
        self.budget
            .checked_score(method, value, self.game.max_score())
    }
}
