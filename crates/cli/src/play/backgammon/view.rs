//! The backgammon game as the interfaces see it.

use oihan::Record;
use oihan::backgammon::{Action, BAR, Board, Format, OFF, Phase, Player, Position};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::MouseButton;
use ratatui::layout::Position as Cell;

use super::entry::{self, Entry};
use super::partial::{Partial, QuickStep};
use super::pause::Pause;
use super::picture::{self, Picture};
use super::{BackgammonGame, advice};
use crate::Result;
use crate::play::game::Game;
use crate::play::log::Log;

/// The letters of quick entry, spaced to stand over and under the points of the plain diagram.
const TOP_LETTERS: &str = "  m  n  o  p  q  r   y   s  t  u  v  w  x";
const BOTTOM_LETTERS: &str = "  l  k  j  i  h  g       f  e  d  c  b  a";

impl BackgammonGame {
    /// A lone person always has the bottom. Two people take turns there.
    pub fn seen_by(&self) -> Player {
        match self.computer {
            None => self.position().turn(),
            Some(_) if self.skill_of(Player::Zero).is_some() => Player::One,
            Some(_) => Player::Zero,
        }
    }

    /// The position with the steps that have been entered so far.
    pub fn shown_position(&self) -> Position {
        let position = self.position();
        match &self.entered {
            Some(partial) => Position::new(partial.board, position.turn(), *position.stakes())
                .with_dice(position.dice()),
            None => position,
        }
    }

    /// The board as it would be with `player` on roll.
    fn board_of(&self, player: Player) -> Board {
        let position = self.position();
        if player == position.turn() {
            *position.board()
        } else {
            position.board().flipped()
        }
    }

    /// The points that the last play left or reached, as `seen_by` numbers them.
    pub fn touched_points(&self, seen_by: Player) -> Vec<u8> {
        for turn in self.game().turns.iter().rev() {
            let Action::Play(play) = &turn.action else {
                continue;
            };

            let ends = play.steps().iter().flat_map(|step| [step.from, step.to]);
            let points = ends.filter(|&point| point != OFF && point != BAR);
            return if turn.player == seen_by {
                points.collect()
            } else {
                points.map(|point| BAR - point).collect()
            };
        }
        Vec::new()
    }

    fn status_of(&self, player: Player) -> String {
        format!(
            "{} {}: {} pips, score {}",
            picture::symbol(player),
            self.name(player),
            self.board_of(player).mover().pips(),
            self.record.score()[player.index()]
        )
    }

    fn carry_out(&mut self, text: &str, log: &mut Log) -> Result {
        if self.phase() == Phase::Over {
            return self.start_next_game(text);
        }
        if let Some(pause) = self.pause {
            return self.answer_pause(pause, text, log);
        }
        if let Some(redouble) = self.game().redouble() {
            return self.act(entry::read_redouble_answer(text, redouble)?, log);
        }
        if let Some(size) = text.strip_prefix("resign") {
            return self.resign(size, log);
        }

        match entry::read(text, &self.position(), self.partial())? {
            Entry::Unfinished(partial) => self.entered = Some(partial),
            Entry::Action(action) => self.act_with_advice(action, log)?,
        }
        Ok(())
    }

    fn start_next_game(&mut self, text: &str) -> Result {
        match self.record.next_game() {
            Some(game) if matches!(text, "n" | "next") => {
                self.record.games.push(game);
                self.has_offered_resignation = false;
                Ok(())
            }
            _ => Err("the game is over".into()),
        }
    }
}

/// Shows the steps so far, what can move next, and where the checker whose letter is typed can go.
fn show_choices(picture: &mut Picture, partial: &Partial, typed: &str) {
    picture.board = partial.board;
    picture.sources = (1..=BAR)
        .filter(|&point| !partial.dice_from(point).is_empty())
        .collect();

    if let &[key] = typed.as_bytes()
        && let Some(from) = entry::point(key)
    {
        // A die that is larger than the point bears off, and `OFF` is 0.
        let dice = partial.dice_from(from).into_iter();
        picture.targets = dice.map(|die| from.saturating_sub(die)).collect();
    }
}

impl Game for BackgammonGame {
    fn diagram(&self) -> String {
        let position = self.shown_position();
        let id = self.id();
        format!("{TOP_LETTERS}\n{position}\n{BOTTOM_LETTERS}\n{id}")
    }

    fn id(&self) -> String {
        self.position().xgid()
    }

    fn draw(&self, buffer: &mut Buffer, typed: &str) {
        let position = self.position();
        let seen_by = self.seen_by();
        let has_cube = position.stakes().cube_limit() > 1;

        let mut picture = Picture {
            board: self.board_of(seen_by),
            seen_by,
            sources: Vec::new(),
            targets: Vec::new(),
            touched: self.touched_points(seen_by),
            dice: Vec::new(),
            cube: has_cube.then_some(position.stakes().cube()),
        };
        if let Some(partial) = self.partial() {
            if position.turn() == seen_by {
                show_choices(&mut picture, &partial, typed);
            }
            picture.dice = partial.dice;
        }
        picture.draw(buffer);
    }

    fn status(&self) -> Vec<String> {
        let heading = match self.position().stakes().format() {
            Format::Match { length, crawford } if crawford => {
                format!("Match to {length}, Crawford game")
            }
            Format::Match { length, .. } => format!("Match to {length}"),
            Format::Money { .. } => format!("Game {}", self.record.games.len()),
        };
        vec![
            heading,
            self.status_of(Player::Zero),
            self.status_of(Player::One),
        ]
    }

    fn prompt(&self) -> String {
        self.question_in_words()
    }

    fn help(&self) -> &'static str {
        "Press a point's letter and then a die, or type a whole play and Enter. A click plays the \
         higher die, a right click the lower. To give up, type resign [gammon|backgammon]."
    }

    fn advance(&mut self, log: &mut Log) -> Result<bool> {
        if self.pause.is_some() || self.phase() == Phase::Over {
            return Ok(false);
        }
        if self.is_before_opening_roll() {
            self.throw_opening_roll(log)?;
            return Ok(true);
        }
        if let Some(redouble) = self.game().redouble() {
            let is_computers_answer = self.skill_of(redouble.answerer).is_some();
            if is_computers_answer {
                let answer = self.best_answer(redouble)?;
                self.act(answer, log)?;
            }
            return Ok(is_computers_answer);
        }
        if self.resign_if_lost(log)? {
            return Ok(true);
        }

        let position = self.position();
        let action = match (self.phase(), self.skill_of(position.to_act())) {
            // With no double to think about, nobody need be asked to roll.
            (Phase::Roll, _) => Action::Roll,
            (_, None) => return Ok(false),
            (_, Some(skill)) => skill.decide(&mut self.engine, &position, self.seed)?,
        };
        self.act(action, log)?;
        Ok(true)
    }

    fn enter(&mut self, text: &str, log: &mut Log) -> Result {
        self.carry_out(&text.to_lowercase(), log)?;
        self.untouched = None;
        Ok(())
    }

    fn play_on(&mut self, log: &mut Log) -> Result {
        self.end_pause(log)
    }

    fn is_complete(&self, typed: &str) -> bool {
        self.phase() == Phase::Move && entry::quick_steps(typed).is_some()
    }

    fn click(&mut self, cell: Cell, button: MouseButton, _: &str) -> Option<String> {
        let point = picture::point_at(cell)?;
        let partial = self.partial()?;

        // With no playable die any die will do, to bring up the reason.
        let mut dice = partial.dice_from(point);
        if dice.is_empty() {
            dice = partial.dice;
        }

        let die = match button {
            MouseButton::Right => dice.last()?,
            _ => dice.first()?,
        };
        Some(entry::quick_entry(&[QuickStep {
            from: point,
            die: *die,
        }]))
    }

    fn hint(&mut self) -> Result<String> {
        if self.phase() == Phase::Over {
            return Err("the game is over".into());
        }
        if self.pause == Some(Pause::AfterBlunder) {
            return Err("it is the opponent's turn; undo first".into());
        }
        if let Some(redouble) = self.game().redouble() {
            return Ok(format!("Hint: {}", self.best_answer(redouble)?.name()));
        }

        let position = self.position();
        advice::hint(&mut self.engine, &position)
    }

    fn undo(&mut self) -> Result {
        self.take_back()?;
        self.untouched = None;
        Ok(())
    }

    fn record(&self) -> Record {
        Record::Backgammon(self.untouched.as_ref().unwrap_or(&self.record).clone())
    }
}
