//! What the person is asked, and how the terminal puts it.

use oihan::backgammon::{Phase, Player, Redouble};

use super::BackgammonGame;
use super::partial::Partial;
use super::pause::Pause;

/// What the game waits for.
pub enum Question {
    /// The game is over, with this result.
    Over {
        result: String,
        has_next: bool,
    },
    /// The dice or the computer, and no person.
    Nothing,
    Pause(Pause),
    Redouble(Redouble),
    Play(Partial),
    Double {
        may_beaver: bool,
    },
    RollOrDouble,
}

impl BackgammonGame {
    pub fn question(&self) -> Question {
        if let Some(result) = self.result() {
            let has_next = self.record.next_game().is_some();
            return Question::Over { result, has_next };
        }
        if let Some(pause) = self.pause {
            return Question::Pause(pause);
        }
        if self.is_before_opening_roll() || self.skill_of(self.asked()).is_some() {
            return Question::Nothing;
        }

        if let Some(redouble) = self.game().redouble() {
            return Question::Redouble(redouble);
        }
        match (self.partial(), self.phase()) {
            (Some(partial), _) => Question::Play(partial),
            (None, Phase::Answer) => Question::Double {
                may_beaver: self.position().may_beaver(),
            },
            (None, Phase::Roll) => Question::Nothing,
            (None, _) => Question::RollOrDouble,
        }
    }

    /// Who is to answer the question.
    pub fn asked(&self) -> Player {
        match (self.pause, self.game().redouble()) {
            (Some(Pause::Resignation(offer)), _) => offer.loser.other(),
            (_, Some(redouble)) => redouble.answerer,
            _ => self.position().to_act(),
        }
    }

    pub(super) fn question_in_words(&self) -> String {
        let name = self.name(self.asked());
        match self.question() {
            Question::Over {
                result,
                has_next: true,
            } => {
                format!("{result} Type next for another game, or quit.")
            }
            Question::Over { result, .. } => format!("{result} Type undo or quit."),
            Question::Nothing => "Thinking…".into(),
            Question::Pause(Pause::AfterBlunder) => {
                "Type undo to take it back, or press Enter to play on.".into()
            }
            Question::Pause(Pause::BeforeRoll) => {
                "Type double, or press Enter to roll all the same.".into()
            }
            Question::Pause(Pause::Resignation(_)) => {
                format!("{name} is offered a resignation: type accept or reject.")
            }
            Question::Redouble(redouble) => {
                format!(
                    "{name} is redoubled: type {}.",
                    super::entry::answers_to(redouble)
                )
            }
            Question::Play(partial) => ask_for_play(&name, &partial),
            Question::Double { may_beaver: true } => {
                format!("{name} is doubled: type take, beaver or pass.")
            }
            Question::Double { .. } => format!("{name} is doubled: type take or pass."),
            Question::RollOrDouble => format!("{name} to roll: press Enter, or type double."),
        }
    }
}

fn ask_for_play(name: &str, partial: &Partial) -> String {
    if partial.is_blocked() {
        let high = partial.roll.high();
        let low = partial.roll.low();
        return format!("{name} cannot move {high}-{low}. Press Enter to pass.");
    }

    let dice = partial.dice_left();
    format!("{name} to play {dice}: a point's letter and a die, or a play such as 8/5 6/5.")
}
