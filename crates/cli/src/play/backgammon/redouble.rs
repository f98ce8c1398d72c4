//! Answering a beaver or a raccoon. A record counts either as taken unless it says otherwise, so to
//! take is simply to throw the dice.

use oihan::backgammon::{Action, CubeResponse, Player, Settings, record};

use super::BackgammonGame;
use crate::Result;
use crate::play::log::{Log, Tone};

/// A redouble that waits for its answer.
#[derive(Clone, Copy)]
pub struct Redouble {
    pub answerer: Player,
    /// The doubler may redouble a beaver, if the cube has room. There the redoubling ends.
    may_raccoon: bool,
}

impl Redouble {
    pub fn choices(self) -> &'static str {
        if self.may_raccoon {
            "take, raccoon or pass"
        } else {
            "take or pass"
        }
    }

    /// Reads a person's answer, which is in lower case.
    pub fn read(self, text: &str) -> Result<CubeResponse> {
        match text {
            "" | "t" | "take" => Ok(CubeResponse::Take),
            "p" | "pass" | "drop" => Ok(CubeResponse::Pass),
            "raccoon" if self.may_raccoon => Ok(CubeResponse::Beaver),
            _ => Err(format!("the redouble needs an answer: {}", self.choices()).into()),
        }
    }
}

impl BackgammonGame {
    pub(super) fn redouble(&self) -> Option<Redouble> {
        let game = self.game();
        let last = game.turns.last().filter(|_| game.winner.is_none())?;

        let stakes = game.position.stakes();
        let may_raccoon = match last.action {
            record::Action::Beaver => stakes.cube().value() < stakes.cube_limit(),
            record::Action::Raccoon => false,
            _ => return None,
        };
        Some(Redouble {
            answerer: last.player.other(),
            may_raccoon,
        })
    }

    /// The engine's answer, as far as the rules allow it.
    pub(super) fn best_answer(&mut self, redouble: Redouble) -> Result<CubeResponse> {
        let position = self.position();
        let settings = Settings::default();
        let engine = &mut self.engine;

        match engine.answer_redouble(&position, redouble.answerer, &settings)? {
            CubeResponse::Beaver if !redouble.may_raccoon => Ok(CubeResponse::Take),
            answer => Ok(answer),
        }
    }

    pub(super) fn answer_redouble(
        &mut self,
        redouble: Redouble,
        answer: CubeResponse,
        log: &mut Log,
    ) -> Result {
        let player = redouble.answerer;
        let words = match answer {
            CubeResponse::Pass => {
                self.push(player, record::Action::Pass)?;
                "passes".into()
            }
            CubeResponse::Beaver => {
                self.push(player, record::Action::Raccoon)?;
                format!("raccoons to {}", self.position().stakes().cube().value())
            }
            _ => {
                self.act(Action::Roll, log)?;
                "takes".into()
            }
        };

        log.add(Tone::Plain, format!("{} {words}", self.name(player)));
        self.announce_result(log)
    }

    pub(super) fn hint_for(&mut self, redouble: Redouble) -> Result<String> {
        Ok(match self.best_answer(redouble)? {
            CubeResponse::Beaver => "Hint: raccoon".into(),
            answer => format!("Hint: {answer}"),
        })
    }
}
