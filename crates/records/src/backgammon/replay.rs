//! Adding to a game what a file says, which may be loosely written or against the rules. The
//! readers of all three formats share this.

use oihan_backgammon::{self as rules, Board, Cube, Dice, Player, Position, Win};

use super::{Action, Ending, Game, action_reaching};

impl Game {
    /// Adds a play as a file wrote it, legal or not. A blank means the play if there is no choice.
    pub(super) fn push_written(
        &mut self,
        player: Player,
        dice: Dice,
        text: &str,
        line: usize,
    ) -> Result<(), rules::Error> {
        let position = self.on_roll(player).with_dice(Some(dice));
        let board = position.board();

        let read = match text.is_empty().then(|| position.forced_play()) {
            Some(Some(forced)) => Ok(forced),
            _ => board.parse_play(text, Some(dice)),
        };
        let action = match read {
            Ok(play) => Action::Play(play),
            Err(error @ (rules::Error::IllegalPlay(_) | rules::Error::AmbiguousPlay(_))) => {
                let result = board.after_unchecked(text)?;
                action_reaching(board, dice, result, Some(text), error.to_string())
            }
            Err(error) => return Err(error),
        };
        self.push_at(player, Some(dice), action, line)
    }

    /// Adds a play of which a file gives only the `result`, seen by the other player.
    pub(super) fn push_reaching(
        &mut self,
        player: Player,
        dice: Dice,
        result: Board,
        line: usize,
    ) -> Result<(), rules::Error> {
        let board = self.position.board_seen_by(player);
        let reason = format!("illegal play: {dice} cannot reach the position that follows");
        let action = action_reaching(&board, dice, result, None, reason);
        self.push_at(player, Some(dice), action, line)
    }

    pub(super) fn push_roll(
        &mut self,
        player: Player,
        dice: Dice,
        line: usize,
    ) -> Result<(), rules::Error> {
        self.push_at(player, Some(dice), Action::Roll, line)
    }

    /// Adds a cube action. Programs call a beaver or a raccoon by any word for doubling, so its
    /// place decides which it is.
    pub(super) fn push_cube(
        &mut self,
        player: Player,
        written: Action,
        line: usize,
    ) -> Result<(), rules::Error> {
        let action = match written {
            Action::Take if self.is_just_redoubled() => return Ok(()),
            Action::Take | Action::Pass => written,
            _ if self.is_just_redoubled() => Action::Raccoon,
            _ if self.position.offer().is_some() => Action::Beaver,
            _ => written,
        };
        self.push_at(player, None, action, line)
    }

    /// Sets up the checkers, seen by [`Player::Zero`], and the cube, with `turn` about to roll.
    pub(super) fn set_up(
        &mut self,
        board: Board,
        cube: Cube,
        turn: Player,
    ) -> Result<(), rules::Error> {
        let stakes = self.position.stakes().with_cube(cube)?;
        self.position = Position::new(board, Player::Zero, stakes);
        self.position = self.on_roll(turn);
        Ok(())
    }

    /// If the last roll was left unplayed, plays it to a board that is seen by [`Player::Zero`].
    pub(super) fn play_roll_to(&mut self, board: Board) -> Result<(), rules::Error> {
        let Some(roll) = self.unplayed_roll() else {
            return Ok(());
        };
        let result = match roll.player {
            Player::Zero => board.flipped(),
            Player::One => board,
        };
        match roll.position.dice() {
            Some(dice) => self.push_reaching(roll.player, dice, result, roll.line),
            None => Ok(()),
        }
    }

    /// The play that bears off the last checker, if the unplayed last roll allows one.
    pub(super) fn winning_play(&self) -> Option<Action> {
        let roll = self.unplayed_roll()?.position;
        let plays = roll.board().plays_with_results(roll.dice()?);
        let (play, _) = plays.into_iter().find(|(_, result)| result.is_over())?;
        Some(Action::Play(play))
    }

    /// Adds a line to the last turn's comment, or to the game's if there is no turn yet.
    pub(super) fn add_comment(&mut self, text: &str) {
        match self.turns.last_mut() {
            Some(turn) => add_line(&mut turn.comment, text),
            None => add_line(&mut self.comment, text),
        }
    }

    /// Takes a file's word for the result. A game that its moves did not finish was resigned or
    /// forfeited.
    pub(super) fn settle(&mut self, winner: Player, points: u32) {
        if self.winner.is_some() {
            return self.end(winner, points, self.ending);
        }

        let stakes = self.position.stakes();
        let cube = stakes.cube().value();
        let is_possible = points <= cube * Win::Backgammon.points() && points.is_multiple_of(cube);

        // Some sites give only the points that the winner still needed.
        let is_capped = points < cube && stakes.away(winner).map(u32::from) == Some(points);

        if is_possible || is_capped {
            self.end(winner, points, Ending::Resigned);
        } else {
            self.end(winner, points, Ending::Forfeited);
        }
    }
}

pub fn add_line(comment: &mut String, line: &str) {
    if !comment.is_empty() && !line.is_empty() {
        comment.push('\n');
    }
    comment.push_str(line);
}
