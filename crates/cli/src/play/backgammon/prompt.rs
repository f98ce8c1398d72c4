//! What the person at the keyboard is asked.

use oihan::backgammon::Phase;

use super::BackgammonGame;
use super::partial::Partial;
use super::pause::Pause;

impl BackgammonGame {
    pub(super) fn question(&self) -> String {
        if let Some(result) = self.result() {
            return match self.record.next_game() {
                Some(_) => format!("{result} Type next for another game, or quit."),
                None => format!("{result} Type undo or quit."),
            };
        }
        if let Some(pause) = self.pause {
            return self.question_in(pause);
        }

        let position = self.position();
        let redouble = self.game().redouble();
        let player = redouble.map_or(position.to_act(), |redouble| redouble.answerer);
        if self.skill_of(player).is_some() {
            return "Thinking…".into();
        }

        let name = self.name(player);
        if let Some(redouble) = redouble {
            format!(
                "{name} is redoubled: type {}.",
                super::entry::answers_to(redouble)
            )
        } else if let Some(partial) = self.partial() {
            ask_for_play(&name, &partial)
        } else if position.may_beaver() {
            format!("{name} is doubled: type take, beaver or pass.")
        } else if self.phase() == Phase::Answer {
            format!("{name} is doubled: type take or pass.")
        } else {
            format!("{name} to roll: press Enter, or type double.")
        }
    }

    fn question_in(&self, pause: Pause) -> String {
        match pause {
            Pause::AfterBlunder => "Type undo to take it back, or press Enter to play on.".into(),
            Pause::BeforeRoll => "Type double, or press Enter to roll all the same.".into(),
            Pause::Resignation(offer) => {
                let name = self.name(offer.loser.other());
                format!("{name} is offered a resignation: type accept or reject.")
            }
        }
    }
}

fn ask_for_play(name: &str, partial: &Partial) -> String {
    if partial.is_blocked() {
        let high = partial.roll.high();
        let low = partial.roll.low();
        return format!("{name} cannot move {high}-{low}. Press Enter to pass.");
    }

    let dice: Vec<String> = partial.dice.iter().map(u8::to_string).collect();
    let dice = dice.join("-");
    format!("{name} to play {dice}: a point's letter and a die, or a play such as 8/5 6/5.")
}
