//! What the solver asks of the game.

use crate::Game;
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::game::{ending_value, list_sensible, stuck_value, value_key};
use crate::hashing::tagged;
use crate::repetition::History;

/// The game, with its answers checked and its history's draws added.
///
/// Where a method takes `within`, that is the plies in which a win must come, if it matters.
pub struct Oracle<'a, G> {
    pub game: &'a G,
    pub history: &'a History,
    pub budget: &'a Budget<'a>,
}

impl<G> Clone for Oracle<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Oracle<'_, G> {}

impl<G: Game> Oracle<'_, G> {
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
            let value = ending_value(self.game, position, outcome);
            return Some(self.budget.checked_score(self.game, "final_score", value));
        }
        (self.has_draws() && self.history.draws(self.game.key(position))).then_some(0)
    }

    /// The final score of a position with no outcome and no move.
    pub fn stuck(&self, position: &G::Position) -> i32 {
        let value = stuck_value(self.game, position);
        self.budget.checked_score(self.game, "final_score", value)
    }

    /// The values that any position may have.
    pub fn any(&self) -> Bounds {
        Bounds::within(self.game.max_score())
    }

    /// The values that a position may have, if play goes on there.
    #[inline(always)]
    pub fn of_unfinished(&self, position: &G::Position, within: Option<usize>) -> Bounds {
        let exact = self.game.exact(position);
        let bounds = match exact {
            Some(exact) => {
                Bounds::point(self.budget.checked_score(self.game, "exact", exact.value))
            }
            None => Bounds::of_position(self.game, position),
        };

        let distance = exact.and_then(|exact| exact.plies);
        let is_in_time = |most| distance.is_some_and(|plies| plies as usize <= most);
        if within.is_none_or(is_in_time) && !self.has_draws() {
            bounds
        } else {
            bounds.or_draw()
        }
    }

    /// The values that a position that has just been reached may have.
    #[inline(always)]
    pub fn of(&self, position: &G::Position, within: Option<usize>) -> Bounds {
        match self.ending(position) {
            Some(value) => Bounds::point(value),
            None => self.of_unfinished(position, within),
        }
    }

    /// The bound with which the game answers a test of an unfinished position.
    #[inline(always)]
    pub fn cutoff(
        &self,
        position: &G::Position,
        target: i32,
        within: Option<usize>,
    ) -> Option<i32> {
        if within.is_some() || self.has_draws() {
            return None;
        }
        let bound = self.game.cutoff(position, target)?;
        Some(self.budget.checked_score(self.game, "cutoff", bound))
    }

    /// All that the game knows of a test of a position that has just been reached.
    #[inline(always)]
    pub fn answer(
        &self,
        position: &G::Position,
        target: i32,
        within: Option<usize>,
    ) -> Option<i32> {
        let bound = self.of(position, within).answer(target);
        if bound.is_some() {
            return bound;
        }
        self.cutoff(position, target, within)
    }

    /// For most games the compiler knows the answer.
    #[inline(always)]
    fn has_draws(&self) -> bool {
        self.game.repetitions_to_draw().is_some() && self.history.has_draws()
    }
}
