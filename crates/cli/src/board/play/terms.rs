//! What the next game is to be, and the form that asks for it.

use maud::{Markup, html};
use oihan::any::Level;
use oihan::arena::backgammon::MatchOptions;
use oihan::backgammon::{Skill, Stakes};
use serde::{Deserialize, Serialize};

use super::Command;
use crate::Result;
use crate::board::subject::{LONGEST_MATCH, games, stakes_name};
use crate::board::view::{button, menu, tick_box};
use crate::play::GameName;
use crate::play::seats::{Seating, fresh_seed};

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    /// As it is typed after `oihan play`.
    pub game: String,
    /// The computer's level, or 0 for two people.
    level: u32,
    pub is_second: bool,
    /// The match's length, or 0 for money.
    length: u16,
    has_cube: bool,
    jacoby: bool,
    beavers: bool,
}

fn highest_level(game: &str) -> u32 {
    match game {
        "backgammon" => Skill::MAX,
        _ => Level::MAX.number(),
    }
}

impl Terms {
    pub fn new(game: &GameName) -> Terms {
        Terms {
            game: game.word(),
            level: Level::default().number(),
            is_second: false,
            length: 0,
            has_cube: true,
            jacoby: false,
            beavers: false,
        }
    }

    pub fn stakes(&self) -> Result<Stakes> {
        let is_money = self.length == 0;
        let mut options = MatchOptions::default();
        options.length = self.length;
        options.cube = self.has_cube || !is_money;
        options.jacoby = self.jacoby && is_money && self.has_cube;
        options.beavers = self.beavers && is_money && self.has_cube;
        Ok(options.stakes()?)
    }

    pub fn seating(&self, game: &GameName, persons_seat: usize) -> Seating {
        Seating {
            level: Some(self.level.min(highest_level(&game.word()))),
            two_players: self.level == 0,
            persons_seat,
            is_resumed: false,
            seed: fresh_seed(),
        }
    }

    /// The command that makes one change to these terms.
    fn changed(&self, change: impl FnOnce(&mut Terms)) -> Command {
        let mut terms = self.clone();
        change(&mut terms);
        Command::Agree { terms }
    }

    pub fn form(&self) -> Markup {
        let game = |(word, title): (String, String)| {
            (
                title,
                word == self.game,
                self.changed(|it| it.game = word).into(),
            )
        };
        let highest = highest_level(&self.game);
        let level = |level: u32| {
            let text = match level {
                0 => "Another person".into(),
                _ => format!("oihan level {level}"),
            };
            (
                text,
                level == self.level.min(highest),
                self.changed(|it| it.level = level).into(),
            )
        };

        html! {
            fieldset {
                legend { "The next game" }
                (menu("Game", games().into_iter().map(game)))
                (menu("Against", (0..=highest).map(level)))
                @if self.game == "backgammon" {
                    (self.stakes_form())
                } @else {
                    (tick_box("I move second", self.is_second, self.changed(|it| it.is_second ^= true)))
                }
                (button("Start", Command::NewGame))
            }
        }
    }

    fn stakes_form(&self) -> Markup {
        let length = |length: u16| {
            (
                stakes_name(length),
                length == self.length,
                self.changed(|it| it.length = length).into(),
            )
        };
        html! {
            (menu("For", (0..=LONGEST_MATCH).map(length)))
            @if self.length == 0 {
                (tick_box("Cube", self.has_cube, self.changed(|it| it.has_cube ^= true)))
                @if self.has_cube {
                    (tick_box("Jacoby", self.jacoby, self.changed(|it| it.jacoby ^= true)))
                    (tick_box("Beavers", self.beavers, self.changed(|it| it.beavers ^= true)))
                }
            }
        }
    }
}
