//! Giving a game up. A resignation is an offer, which the opponent may reject to play on for more.

use oihan::backgammon::record::Ending;
use oihan::backgammon::{Player, Settings, Win};

use super::BackgammonGame;
use super::pause::Pause;
use crate::Result;
use crate::output::counted;
use crate::play::log::{Log, Tone};

#[derive(Clone, Copy, PartialEq)]
pub struct Resignation {
    pub loser: Player,
    size: Win,
}

impl BackgammonGame {
    /// A person's offer. `size` is what was typed after `resign`.
    pub(super) fn resign(&mut self, size: &str, log: &mut Log) -> Result {
        let position = self.position();
        let loser = position.to_act();
        let size = read_size(size)?;
        let offer = Resignation { loser, size };
        self.offer(offer, log);

        if self.skill_of(loser.other()).is_some() {
            let settings = Settings::default();
            let engine = &mut self.engine;
            let accepted = engine.accepts_resignation(&position, loser, size, &settings)?;
            self.answer_resignation(offer, accepted, log)?;
        }
        Ok(())
    }

    /// Offers the computer's resignation if it is on roll and has lost, and says whether it did.
    pub(super) fn resign_if_lost(&mut self, log: &mut Log) -> Result<bool> {
        let position = self.position();
        let loser = position.turn();
        let is_computers_move = self.skill_of(loser).is_some() && position.offer().is_none();
        if self.has_offered_resignation || !is_computers_move {
            return Ok(false);
        }

        if let Some(size) = self.engine.resignation(&position, &Settings::default())? {
            self.offer(Resignation { loser, size }, log);
            self.has_offered_resignation = true;
        }
        Ok(self.has_offered_resignation)
    }

    fn offer(&mut self, offer: Resignation, log: &mut Log) {
        let points = self.position().stakes().points(offer.size);
        let message = format!(
            "{} offers to resign {}, for {}.",
            self.name(offer.loser),
            size_name(offer.size),
            counted(points as usize, "point")
        );
        log.add(Tone::Plain, message);
        self.pause = Some(Pause::Resignation(offer));
    }

    pub(super) fn answer_resignation(
        &mut self,
        offer: Resignation,
        accepted: bool,
        log: &mut Log,
    ) -> Result {
        self.pause = None;
        let name = self.name(offer.loser.other());
        if !accepted {
            log.add(Tone::Plain, format!("{name} rejects it, and plays on."));
            return Ok(());
        }

        log.add(Tone::Plain, format!("{name} accepts."));
        self.entered = None;
        self.game_mut().resign(offer.loser, offer.size)?;
        self.announce_result(log)
    }

    /// Reopens a game that was resigned, and says whether it was.
    pub(super) fn take_back_resignation(&mut self) -> bool {
        let game = self.game_mut();
        let was_resigned = game.ending == Ending::Resigned;
        if was_resigned {
            game.winner = None;
            game.points = 0;
            game.ending = Ending::Unfinished;
        }
        was_resigned
    }
}

fn read_size(text: &str) -> Result<Win> {
    match text.trim() {
        "" | "1" | "single" | "normal" => Ok(Win::Single),
        "2" | "gammon" => Ok(Win::Gammon),
        "3" | "backgammon" => Ok(Win::Backgammon),
        _ => Err("type resign, resign gammon or resign backgammon".into()),
    }
}

fn size_name(size: Win) -> &'static str {
    match size {
        Win::Single => "a single game",
        Win::Gammon => "a gammon",
        Win::Backgammon => "a backgammon",
    }
}
