//! Holding the game for a moment. Taking a blunder back is fair only until the next dice are seen.

use oihan::backgammon::{Action, Phase};

use super::resignation::Resignation;
use super::{BackgammonGame, advice, entry};
use crate::Result;
use crate::play::log::{Log, Tone};

/// Why the game waits for a person, though the rules would let it go on.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    /// A blunder has been made, and the opponent has not yet rolled or answered.
    AfterBlunder,
    /// A person wants to roll, and it is a blunder not to double.
    BeforeRoll,
    /// A person has to accept or reject this offer.
    Resignation(Resignation),
}

impl BackgammonGame {
    /// Carries out a person's choice. If it is a blunder, it gets a warning and no dice are thrown.
    pub(super) fn act_with_advice(&mut self, action: Action, log: &mut Log) -> Result {
        let position = self.position();
        let Some(warning) = advice::warning(&mut self.engine, &position, &action)? else {
            return self.act(action, log);
        };

        if action == Action::Roll {
            self.pause = Some(Pause::BeforeRoll);
        } else {
            self.act(action, log)?;
            self.pause = self.goes_on_by_itself().then_some(Pause::AfterBlunder);
        }
        log.add(Tone::Warning, warning);
        Ok(())
    }

    fn goes_on_by_itself(&self) -> bool {
        match self.phase() {
            Phase::Over => false,
            Phase::Roll => true,
            _ => self.skill_of(self.position().to_act()).is_some(),
        }
    }

    /// Carries out what a person types during a pause.
    pub(super) fn answer_pause(&mut self, pause: Pause, text: &str, log: &mut Log) -> Result {
        match pause {
            Pause::AfterBlunder if text.is_empty() => self.end_pause(log),
            Pause::AfterBlunder => Err("press Enter to play on, or type undo".into()),
            Pause::BeforeRoll => {
                let action = entry::read_roll_or_double(text)?;
                self.pause = None;
                self.act(action, log)
            }
            Pause::Resignation(offer) => {
                self.answer_resignation(offer, entry::read_acceptance(text)?, log)
            }
        }
    }

    /// Lets the game go on as it would have without the pause.
    pub(super) fn end_pause(&mut self, log: &mut Log) -> Result {
        match self.pause.take() {
            Some(Pause::BeforeRoll) => self.act(Action::Roll, log),
            Some(Pause::Resignation(offer)) => self.answer_resignation(offer, false, log),
            Some(Pause::AfterBlunder) | None => Ok(()),
        }
    }
}
