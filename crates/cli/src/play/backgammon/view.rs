//! The backgammon game as the interfaces see it.

use std::path::Path;

use oihan::backgammon::record::{Action, Game};
use oihan::backgammon::{BAR, Format, OFF, Player, Settings};
use ratatui::buffer::Buffer;

use super::picture::{Picture, point_at};
use super::{BLUNDER, BackgammonTable, Choice, Phase, entry};
use crate::Result;
use crate::play::Table;
use crate::play::session::{Log, Tone};

impl BackgammonTable {
    /// A lone person always has the bottom. Two people take turns there.
    fn seen_by(&self) -> Player {
        self.computer.map_or(self.position().turn(), |(seat, _)| {
            [Player::One, Player::Zero][seat]
        })
    }

    fn touched(&self) -> Vec<u8> {
        let last = self.game().turns.iter().rev().find_map(|turn| {
            if let Action::Play(play) = &turn.action {
                Some((turn.player, play))
            } else {
                None
            }
        });
        let Some((player, play)) = last else {
            return Vec::new();
        };
        let points = play
            .steps()
            .iter()
            .flat_map(|step| [step.from, step.to])
            .filter(|point| ![OFF, BAR].contains(point));
        points
            .map(|point| {
                if player == self.seen_by() {
                    point
                } else {
                    BAR - point
                }
            })
            .collect()
    }
}

impl Table for BackgammonTable {
    fn diagram(&self) -> String {
        let mut position = self.position();
        if let Some(partial) = &self.entered {
            position = oihan::backgammon::Position::new(
                partial.board,
                position.turn(),
                *position.stakes(),
            )
            .with_dice(position.dice());
        }
        format!(
            "  m  n  o  p  q  r   y   s  t  u  v  w  x\n{position}\n  l  k  j  i  h  g       f  e  d  c  b  a"
        )
    }

    fn draw(&self, buffer: &mut Buffer, typed: &str) {
        let (position, seen_by) = (self.position(), self.seen_by());
        let partial = self.partial().filter(|_| position.turn() == seen_by);
        let dice_from = |point| {
            partial
                .as_ref()
                .map(|partial| partial.dice_from(point))
                .unwrap_or_default()
        };
        let chosen = if let &[letter] = typed.as_bytes() {
            entry::point(letter)
        } else {
            None
        };
        let board = if position.turn() == seen_by {
            *position.board()
        } else {
            position.board().flipped()
        };
        let picture = Picture {
            board: partial.as_ref().map_or(board, |partial| partial.board),
            seen_by,
            sources: (1..=BAR)
                .filter(|&point| !dice_from(point).is_empty())
                .collect(),
            targets: chosen
                .into_iter()
                .flat_map(|from| {
                    dice_from(from)
                        .into_iter()
                        .map(move |die| from.saturating_sub(die))
                })
                .collect(),
            touched: self.touched(),
            dice: self
                .partial()
                .map(|partial| partial.dice)
                .unwrap_or_default(),
            cube: (position.stakes().cube_limit() > 1).then(|| {
                (
                    position.stakes().cube().value(),
                    position.stakes().cube().owner(),
                )
            }),
        };
        picture.draw(buffer);
    }

    fn status(&self) -> Vec<String> {
        let (position, score) = (self.position(), self.record.score());
        let line = |player: Player| {
            let side = if player == position.turn() {
                position.board().mover()
            } else {
                position.board().opponent()
            };
            format!(
                "{} {}: {} pips, score {}",
                ["X", "O"][player.index()],
                self.name(player),
                side.pips(),
                score[player.index()]
            )
        };
        let format = match position.stakes().format() {
            Format::Match { length, crawford } => {
                format!(
                    "Match to {length}{}",
                    if crawford { ", Crawford game" } else { "" }
                )
            }
            Format::Money { .. } => format!("Game {}", self.record.games.len()),
        };
        vec![format, line(Player::Zero), line(Player::One)]
    }

    fn prompt(&self) -> String {
        let (name, result) = (self.name(self.to_act()), self.result().unwrap_or_default());
        let beaver = if matches!(
            self.position().stakes().format(),
            Format::Money { beavers: true, .. }
        ) {
            ", beaver"
        } else {
            ""
        };
        match (self.phase(), self.partial()) {
            (Phase::Over, _) if self.next_stakes().is_some() => {
                format!("{result} Type next for another game, or quit.")
            }
            (Phase::Over, _) => format!("{result} Type undo or quit."),
            _ if self.level_of(self.to_act()).is_some() => "Thinking…".into(),
            (Phase::Answer, _) => format!("{name} is doubled: type take{beaver} or pass."),
            (_, Some(partial)) if partial.is_blocked() => {
                format!(
                    "{name} cannot move {}-{}. Press Enter to pass.",
                    partial.dice[0], partial.dice[1]
                )
            }
            (_, Some(partial)) => {
                let dice: Vec<String> = partial.dice.iter().map(u8::to_string).collect();
                format!(
                    "{name} to play {}: a point's letter and a die, or a play such as 8/5 6/5.",
                    dice.join("-")
                )
            }
            _ => format!("{name} to roll: press Enter, or type double."),
        }
    }

    fn help(&self) -> &'static str {
        "Press a point's letter and then a die, or type a whole play and Enter. A click plays the higher die, a right click the lower."
    }

    fn advance(&mut self, log: &mut Log) -> Result<bool> {
        let position = self.position();
        match (self.phase(), self.level_of(self.to_act())) {
            (Phase::Opening, _) => {
                let (starter, dice) = self.dice().opening_roll();
                let (first, second) = (self.name(starter), self.name(starter.other()));
                log.add(
                    Tone::Plain,
                    format!(
                        "Opening roll: {first} {}, {second} {}. {first} starts.",
                        dice.high(),
                        dice.low()
                    ),
                );
                self.push(starter, Action::Roll(dice))?;
            }
            (Phase::Roll, _) => self.act(Choice::Roll, log)?,
            (Phase::Over, _) | (_, None) => return Ok(false),
            (_, Some(level)) => {
                let choice = level.decide(&mut self.engine, &position, self.seed)?;
                self.act(choice, log)?;
            }
        }
        Ok(true)
    }

    fn enter(&mut self, text: &str, log: &mut Log) -> Result {
        if self.phase() == Phase::Over {
            let stakes = self
                .next_stakes()
                .filter(|_| ["n", "next"].contains(&&*text.to_lowercase()))
                .ok_or("the game is over")?;
            self.record.games.push(Game::new(stakes));
        } else if let Some(choice) = self.read_choice(text)? {
            let (loss, better) = self.judge(choice)?;
            self.act(choice, log)?;
            if loss >= BLUNDER {
                log.add(
                    Tone::Warning,
                    format!(
                        "Blunder: that loses {loss:.3}. Better was {better}; undo takes it back."
                    ),
                );
            }
        }
        Ok(())
    }

    fn is_complete(&self, typed: &str) -> bool {
        self.phase() == Phase::Move && entry::parse(typed).is_some()
    }

    fn click(&mut self, column: u16, row: u16, right_button: bool, _: &str) -> Option<String> {
        let (point, partial) = (point_at(column, row)?, self.partial()?);
        // With no playable die any die will do, to bring up the reason.
        let dice = Some(partial.dice_from(point))
            .filter(|dice| !dice.is_empty())
            .unwrap_or(partial.dice);
        Some(format!(
            "{}{}",
            entry::letter(point),
            if right_button {
                dice.last()
            } else {
                dice.first()
            }?
        ))
    }

    fn hint(&mut self) -> Result<String> {
        let (position, settings) = (self.position(), Settings::default().candidates(3));
        match self.phase() {
            Phase::Over => Err("the game is over".into()),
            Phase::Move => {
                let ranked = self.engine.analyse(&position, &settings)?;
                let plays: Vec<_> = ranked
                    .iter()
                    .take(3)
                    .map(|ranked| format!("{} ({:+.3})", ranked.play, ranked.evaluation.equity))
                    .collect();
                Ok(format!(
                    "Hint: {}",
                    if plays.is_empty() {
                        "nothing can move".into()
                    } else {
                        plays.join(", ")
                    }
                ))
            }
            _ => Ok(format!("Hint: {}", self.engine.cube(&position, &settings)?)),
        }
    }

    fn undo(&mut self) -> Result {
        if self.entered.take().is_some() {
            return Ok(());
        }
        let by_person = |turn: &oihan::backgammon::record::Turn| {
            self.level_of(turn.player).is_none() && !matches!(turn.action, Action::Roll(_))
        };
        let index = self
            .game()
            .turns
            .iter()
            .rposition(by_person)
            .ok_or("there is nothing to undo in this game")?;
        let game = self.record.games.last_mut().ok_or("there is no game")?;
        game.turns.truncate(index + 1);
        let undone = game
            .pop()
            .and_then(|turn| Some((turn.player, turn.position.dice()?)));
        undone.map_or(Ok(()), |(player, dice)| {
            self.push(player, Action::Roll(dice))
        })
    }

    fn save(&self, path: &Path) -> Result {
        Ok(self.record.save(path)?)
    }
}
