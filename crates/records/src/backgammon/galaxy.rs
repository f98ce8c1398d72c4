//! Backgammon Galaxy's money games. The site writes each as the one game of a match, whose length
//! is the most that the game may cost. That limit is even, and its real matches' lengths are odd.

use oihan_backgammon::{Changes, Position, Win};

use super::agreement::{BEAVER_TAG, JACOBY_TAG, is_switched_on};
use super::{Action, Game, Match};
use crate::{Error, tags};

const SITE: &str = "BackgammonGalaxy";

impl Match {
    pub(super) fn is_from_galaxy(&self) -> bool {
        let site = tags::find(&self.tags, "Site").unwrap_or_default();
        site.replace(' ', "").eq_ignore_ascii_case(SITE)
    }

    /// This match, or the money game that it stands for.
    pub(super) fn with_galaxy_money_restored(mut self) -> Result<Match, Error> {
        let has_even_length = self.length.is_multiple_of(2);
        let is_disguised = self.is_from_galaxy() && has_even_length && self.has_crawford_rule();
        let [game] = &mut self.games[..] else {
            return Ok(self);
        };
        if !is_disguised || game.score_before != [0, 0] {
            return Ok(self);
        }

        let is_on = |name| is_switched_on(&self.tags, name);
        let has_beaver = game.turns.iter().any(|turn| turn.action == Action::Beaver);

        let mut money = Changes::default();
        money.length = Some(0);
        money.jacoby = Some(is_on(JACOBY_TAG) || shows_jacoby_rule(game));
        money.beavers = Some(is_on(BEAVER_TAG) || has_beaver);

        for position in positions_of(game) {
            let changed = position.changed(&money);
            *position = changed.map_err(|error| Error::InvalidRecord(error.to_string()))?;
        }
        self.length = 0;
        Ok(self)
    }
}

/// Whether a gammon was borne off with the cube in the centre, and scored only one point.
fn shows_jacoby_rule(game: &Game) -> bool {
    let end = &game.position;
    let is_gammon = end.winner().is_some_and(|(_, win)| win != Win::Single);
    is_gammon && end.stakes().cube().owner().is_none() && game.points == 1
}

fn positions_of(game: &mut Game) -> impl Iterator<Item = &mut Position> {
    let before_turns = game.turns.iter_mut().map(|turn| &mut turn.position);
    before_turns.chain([&mut game.position])
}
