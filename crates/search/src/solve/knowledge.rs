//! What is known about a position without a search.

use crate::Game;
use crate::budget::Budget;
use crate::game::{ending_value, list_sensible, stuck_value, value_key};
use crate::hashing::tagged;
use crate::repetition::History;
use crate::span::Span;

/// The game, with its answers checked and its history's draws added.
///
/// Where a method takes `within`, that is the plies in which a win must come, if it matters.
pub struct Knowledge<'a, G> {
    pub game: &'a G,
    pub history: &'a History,
    pub budget: &'a Budget<'a>,
}

impl<G> Clone for Knowledge<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Knowledge<'_, G> {}

impl<G: Game> Knowledge<'_, G> {
    /// The position's key in the table. A win in so many plies is another fact than a win.
    #[inline(always)]
    pub fn key(&self, position: &G::Position, within: Option<usize>) -> u64 {
        let key = value_key(self.game, position);
        match within {
            Some(plies) => tagged(key, plies as u64),
            None => key,
        }
    }

    /// Replaces `moves` with those that must be tried. The sensible ones need not include the
    /// fastest win, or the one that avoids a repetition.
    #[inline(always)]
    pub fn moves(&self, position: &G::Position, within: Option<usize>, moves: &mut Vec<G::Move>) {
        if within.is_none() && !self.has_draws() {
            list_sensible(self.game, position, moves);
        } else {
            moves.clear();
            self.game.moves(position, moves);
        }
    }

    /// The final score of a position that has just been reached, if an outcome or a repetition ends
    /// the game there.
    #[inline(always)]
    pub fn ending(&self, position: &G::Position) -> Option<i32> {
        if let Some(outcome) = self.game.outcome(position) {
            return Some(self.checked("final_score", ending_value(self.game, position, outcome)));
        }
        (self.has_draws() && self.history.draws(self.game.key(position))).then_some(0)
    }

    /// The final score of a position with no outcome and no move.
    pub fn stuck(&self, position: &G::Position) -> i32 {
        self.checked("final_score", stuck_value(self.game, position))
    }

    /// The values that a position may have, if play goes on there.
    #[inline(always)]
    pub fn of_unfinished(&self, position: &G::Position, within: Option<usize>) -> Span {
        let exact = self.game.exact(position);
        let span = match exact {
            Some(exact) => Span::point(self.checked("exact", exact.value)),
            None => Span::from_bounds(self.game, position),
        };

        let distance = exact.and_then(|exact| exact.plies);
        let is_in_time = |most| distance.is_some_and(|plies| plies as usize <= most);
        if within.is_none_or(is_in_time) && !self.has_draws() {
            span
        } else {
            span.or_draw()
        }
    }

    /// The values that a position that has just been reached may have.
    #[inline(always)]
    pub fn of(&self, position: &G::Position, within: Option<usize>) -> Span {
        match self.ending(position) {
            Some(value) => Span::point(value),
            None => self.of_unfinished(position, within),
        }
    }

    /// For most games the compiler knows the answer.
    #[inline(always)]
    fn has_draws(&self) -> bool {
        self.game.repetitions_to_draw().is_some() && self.history.has_draws()
    }

    #[inline(always)]
    fn checked(&self, method: &str, value: i32) -> i32 {
        self.budget
            .checked_score(method, value, self.game.max_score())
    }
}
