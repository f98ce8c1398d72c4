//! Playing the entries of one game.
//!
//! Sites write almost anything in the place of a player who gives up: a bare roll, `???`, half a
//! play or nonsense. So the *tail* of a game, after which nothing moves, is read more leniently
//! than the rest.

use oihan_backgammon::{Dice, Player};

use super::entry::{Amount, Entry, is_hidden, is_marked_illegal};
use super::gather::{Content, Item, Written};
use super::result::{Claim, Resignation};
use super::row::{Cell, Column};
use super::set_position::SetPosition;
use super::snowie;
use crate::backgammon::{Action, Game, Match, action_reaching};
use crate::error::{Error, Fault};

struct Replay<'a> {
    written: &'a Written<'a>,
    game: &'a mut Game,
    record: &'a mut Match,
    claim: Claim,
    /// The last item that moves a checker or the cube, or sets them up.
    last_move: Option<usize>,
    /// Something other than the moves says how the game ended.
    has_result: bool,
    /// The item being replayed.
    index: usize,
    line: usize,
    /// The checkers were set up since the last turn, so either player may be next.
    is_set_up: bool,
}

/// Plays a game's entries, and returns what they say of its result.
pub fn replay(
    written: &Written,
    has_next_game: bool,
    game: &mut Game,
    record: &mut Match,
) -> Result<Claim, Error> {
    let is_result = |entry: &Entry| matches!(entry, Entry::Wins(_) | Entry::GivesUp { .. });
    let mut replay = Replay {
        written,
        game,
        record,
        claim: Claim::default(),
        last_move: written.items.iter().rposition(is_move),
        has_result: has_next_game || written.entries().any(is_result),
        index: 0,
        line: written.line,
        is_set_up: false,
    };

    for (index, item) in written.items.iter().enumerate() {
        replay.index = index;
        replay.line = item.line;
        replay.add(item).map_err(|why| Error::at(item.line, why))?;
    }
    Ok(replay.claim)
}

fn is_move(item: &Item) -> bool {
    match &item.content {
        Content::Cell(cell) => cell.entry.shows_move(),
        Content::SetPosition(_) => true,
        Content::Comment(_) => false,
    }
}

impl<'a> Replay<'a> {
    fn add(&mut self, item: &Item) -> Result<(), Fault> {
        match &item.content {
            Content::Comment(text) => self.game.add_comment(text),
            Content::SetPosition(position) => self.set_up(**position)?,
            Content::Cell(cell) => self.add_cell(cell)?,
        }
        Ok(())
    }

    fn is_in_tail(&self) -> bool {
        self.last_move.is_none_or(|last| self.index >= last)
    }

    /// The items after this one, without the comments.
    fn upcoming(&self) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
        let items = self.written.items[self.index + 1..].iter();
        items.filter(|item| !matches!(item.content, Content::Comment(_)))
    }

    fn set_up(&mut self, mut position: SetPosition) -> Result<(), Fault> {
        if self.written.left == Player::One {
            position = position.mirrored();
        }

        self.game.play_roll_to(position.board)?;
        let now = self.game.position;
        if position.board != now.board_seen_by(Player::Zero) || position.cube != now.stakes().cube()
        {
            self.game
                .set_up(position.board, position.cube, now.turn())?;
        }
        self.is_set_up = true;
        Ok(())
    }

    fn player_in(&self, column: Column) -> Player {
        match column {
            Column::Left => self.written.left,
            Column::Right => self.written.left.other(),
        }
    }

    fn sure_player_of(&self, cell: &Cell) -> Option<Player> {
        let column = self.written.sure_column(cell)?;
        Some(self.player_in(column))
    }

    /// Whose a cell is: by the rules where they leave no doubt, and otherwise by its column.
    fn player_of(&self, cell: &Cell) -> Player {
        let by_column = cell.column.map(|column| self.player_in(column));
        let Some(last) = self.game.turns.last() else {
            return if self.opens_alone(cell) {
                self.player_in(Column::Right)
            } else {
                by_column.unwrap_or(self.written.left)
            };
        };

        let is_roll = matches!(cell.entry, Entry::Roll { .. });
        let has_cube_settled = last.action == Action::Take || last.action.is_redouble();
        if is_roll && has_cube_settled && !self.is_set_up {
            self.game.position.turn()
        } else {
            by_column.unwrap_or(last.player.other())
        }
    }

    /// Alone on the first row with more rows to come, an action is the right-hand player's, however
    /// it is spaced.
    fn opens_alone(&self, cell: &Cell) -> bool {
        let Some(next) = self.upcoming().next() else {
            return false;
        };
        let starts_row = |cell: &Cell| cell.entry.is_action() && cell.column != Some(Column::Right);
        cell.entry.is_action() && next.line > self.line && next.cell().is_some_and(starts_row)
    }

    fn add_cell(&mut self, cell: &Cell) -> Result<(), Fault> {
        let player = self.player_of(cell);
        let is_below_result = self.claim.has_wins_line && self.line > self.claim.line;
        if is_below_result && cell.entry.shows_move() {
            return Err(
                "these moves come after the game's result; is a `Game` line missing?".into(),
            );
        }

        match &cell.entry {
            Entry::Wins(amount) => {
                self.claim.line = self.line;
                self.claim.amount = amount.or(self.claim.amount);
                self.claim.has_wins_line = true;
                self.claim.by_column = self.sure_player_of(cell);
            }
            Entry::GivesUp {
                amount,
                marks_loser,
            } => self.give_up(cell, *amount, *marks_loser),
            Entry::NoRoll => self.miss_roll(player),
            Entry::Cube { action, value } => self.add_cube(player, action, *value)?,
            Entry::Roll { dice, play } if cell.entry.shows_move() => {
                self.add_play(player, dice, play)?;
            }
            Entry::Roll { dice, play } if self.is_in_tail() => {
                self.add_last_roll(player, dice, is_hidden(play))?;
            }
            Entry::Roll { dice, play } => {
                self.add_bare_roll(player, dice.parse()?, is_hidden(play))?
            }
        }
        self.is_set_up &= !cell.entry.is_action();
        Ok(())
    }

    fn give_up(&mut self, cell: &Cell, amount: Amount, marks_loser: bool) {
        if !self.claim.has_wins_line {
            self.claim.line = self.line;
        }
        self.claim.amount = self.claim.amount.or(amount);
        self.claim.resignation = Some(Resignation {
            column_of: self.sure_player_of(cell),
            marks_loser,
        });
    }

    /// Play goes on, so any resignation was refused.
    fn play_on(&mut self) {
        if !self.claim.has_wins_line {
            self.claim = Claim::default();
        }
    }

    fn miss_roll(&mut self, player: Player) {
        // In a position that was only set up, this is all that shows whose turn it is.
        if self.is_set_up && self.game.position.offer().is_none() {
            self.game.position = self.game.on_roll(player);
        }
    }

    fn add_cube(
        &mut self,
        player: Player,
        action: &Action,
        value: Option<u32>,
    ) -> Result<(), Fault> {
        let is_doubled = self.game.position.offer().is_some() || self.game.is_just_redoubled();
        let answers_resignation = self.claim.resignation.is_some() && !is_doubled;
        if answers_resignation && *action == Action::Take {
            return Ok(());
        }

        self.play_on();
        if answers_resignation && *action == Action::Pass {
            return Ok(());
        }
        self.game.push_cube(player, action.clone(), self.line)?;

        let position = self.game.position;
        let reached = position.stakes().cube().value() << u8::from(position.offer().is_some());
        if let Some(value) = value.filter(|&value| value != reached) {
            let what = format!("the cube is said to go to {value}, but it goes to {reached}");
            self.record.warn(self.line, what);
        }
        Ok(())
    }

    fn add_play(&mut self, player: Player, dice: &str, play: &str) -> Result<(), Fault> {
        self.play_on();
        self.check_order(player);

        let Err(fault) = self.push_play(player, dice, play) else {
            return Ok(());
        };
        let is_open = self.game.winner.is_none() && self.game.position.offer().is_none();
        if !(self.is_in_tail() && self.has_result && is_open) {
            return Err(fault);
        }

        let what = format!("the last play is left out, since the game ends there: {fault}");
        self.record.warn(self.line, what);
        self.stop_at_roll(player, dice)
    }

    fn push_play(&mut self, player: Player, dice: &str, play: &str) -> Result<(), Fault> {
        let dice: Dice = dice.parse()?;
        if !is_marked_illegal(play) {
            return Ok(self.game.push_written(player, dice, play, self.line)?);
        }

        let board = self.game.position.board_seen_by(player);
        let result = snowie::parse(play, &board)
            .ok_or("the position after `Illegal play` cannot be read")?;
        let reason = "illegal play, as the file itself says".into();
        let action = action_reaching(&board, dice, result, None, reason);
        Ok(self.game.push_at(player, Some(dice), action, self.line)?)
    }

    /// A file may leave out the turns of a player who is on the bar, but no others.
    fn check_order(&mut self, player: Player) {
        let position = self.game.position;
        let is_out_of_turn = position.turn() != player && position.dice().is_none();
        let is_free = self.is_set_up || self.game.turns.is_empty();

        if is_out_of_turn && !is_free && position.board().mover().bar() == 0 {
            self.record
                .warn(self.line, "the same player moves twice running");
        }
    }

    /// A roll before the tail whose play is blank, or `is_hidden`.
    fn add_bare_roll(&mut self, player: Player, dice: Dice, is_hidden: bool) -> Result<(), Fault> {
        let position = self.game.on_roll(player).with_dice(Some(dice));
        let has_choice = position.forced_play().is_none();

        if has_choice && self.is_before_set_up() {
            Ok(self.game.push_roll(player, dice, self.line)?)
        } else if has_choice && is_hidden {
            Err(format!("the play of {dice} is not given, and the game goes on").into())
        } else {
            Ok(self.game.push_written(player, dice, "", self.line)?)
        }
    }

    /// A roll in the tail whose play is blank, or `is_hidden`.
    fn add_last_roll(&mut self, player: Player, dice: &str, is_hidden: bool) -> Result<(), Fault> {
        let has_stopped = self.game.winner.is_some()
            || self.game.unplayed_roll().is_some()
            || self.claim.has_wins_line;
        if has_stopped {
            return Ok(());
        }
        if is_hidden {
            self.claim.resignation.get_or_insert(Resignation {
                column_of: Some(player),
                marks_loser: true,
            });
        }

        let roll: Dice = match dice.parse() {
            Ok(roll) => roll,
            Err(_) if self.has_result => return self.stop_at_roll(player, dice),
            Err(error) => return Err(Box::new(error)),
        };
        let position = self.game.on_roll(player).with_dice(Some(roll));
        let Some(forced) = position.forced_play().filter(|_| !is_hidden) else {
            return self.stop_at_roll(player, dice);
        };

        // Whether a play that would win was made is for the result to say.
        let would_win = position
            .after(&forced)
            .is_ok_and(|after| after.board().is_over());
        if would_win && self.has_result {
            return self.stop_at_roll(player, dice);
        }
        Ok(self.game.push_written(player, roll, "", self.line)?)
    }

    fn is_before_set_up(&self) -> bool {
        let next = self.upcoming().next();
        next.is_some_and(|item| matches!(item.content, Content::SetPosition(_)))
    }

    /// Ends the moves with a roll that was not played, if it is a roll at all.
    fn stop_at_roll(&mut self, player: Player, dice: &str) -> Result<(), Fault> {
        self.claim.last_roller = Some(player);
        if let Ok(dice) = dice.parse() {
            self.game.push_roll(player, dice, self.line)?;
        }
        Ok(())
    }
}
