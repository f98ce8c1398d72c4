//! Writing one game's numbered rows, in a form that GNU Backgammon reads rightly.

use oihan_backgammon::{Board, Player, Position};

use super::{set_position, snowie};

use crate::backgammon::{Action, Game, Match, Turn};

/// The width of the left-hand column after the row number, as in the files that gnubg writes.
const COLUMN: usize = 28;

/// Where `Wins` starts for the left-hand player.
const RESULT_INDENT: usize = 6;

/// Lines under construction.
pub struct Rows {
    /// The board that the match's games begin with.
    start: Board,
    lines: Vec<String>,
    next_number: usize,
    /// The left-hand cell of a row that may still get a right-hand one.
    open_left: Option<String>,
}

impl Rows {
    pub fn new(start: Board, first_number: usize) -> Rows {
        Rows {
            start,
            lines: Vec::new(),
            next_number: first_number,
            open_left: None,
        }
    }

    /// The lines for the game at `index` of a match, from its turn at `first_turn` to its result.
    /// It is `None` if the game has a set-up cube that a match file cannot hold.
    pub fn write(mut self, record: &Match, index: usize, first_turn: usize) -> Option<Vec<String>> {
        let game = &record.games[index];
        let is_last_game = index + 1 == record.games.len();

        for number in first_turn..=game.turns.len() {
            if let Some(set_up) = game.set_up_before(number, self.start) {
                self.add_set_up(&set_up.position, game.turns.get(number))?;
            }
            if let Some(turn) = game.turns.get(number) {
                self.add_turn(turn, game.turns.get(number + 1), game, is_last_game);
            }
        }

        self.close_row();
        self.add_result(game, is_last_game && record.winner().is_some());
        Some(self.lines)
    }

    fn add_set_up(&mut self, position: &Position, next: Option<&Turn>) -> Option<()> {
        self.close_row();
        self.lines.push(set_position::write(position)?);

        // With no turn after it, only an empty roll can show that it is not the first player's.
        let is_first_players = self.next_number == 1 && position.turn() == Player::Zero;
        if next.is_none() && !is_first_players {
            self.add_cell(position.turn(), "00:".into());
        }
        Some(())
    }

    fn add_turn(&mut self, turn: &Turn, next: Option<&Turn>, game: &Game, is_last_game: bool) {
        // After `Beavers`, gnubg takes the cube at the next roll that it reads. If this game has no
        // such roll, it would lose the first play of the next game.
        let is_passed = next.is_some_and(|next| next.action == Action::Pass);
        let redoubles = if is_passed && !is_last_game {
            "Doubles"
        } else {
            "Beavers"
        };

        self.add_cell(turn.player, entry(turn, game, redoubles));
        if turn.action.is_redouble() && next.is_none() {
            self.add_cell(turn.player.other(), " Takes".into());
        }
    }

    fn add_cell(&mut self, player: Player, text: String) {
        match player {
            Player::Zero => {
                self.close_row();
                self.open_left = Some(text);
            }
            Player::One => {
                let left = self.open_left.take().unwrap_or_default();
                self.add_row(&left, &text);
            }
        }
    }

    fn close_row(&mut self) {
        if let Some(left) = self.open_left.take() {
            self.add_row(&left, "");
        }
    }

    fn add_row(&mut self, left: &str, right: &str) {
        let number = self.next_number;
        let width = COLUMN - 1;
        self.lines
            .push(format!("{number:3}) {left:width$} {right} "));
        self.next_number = number.saturating_add(1);
    }

    fn add_result(&mut self, game: &Game, ends_match: bool) {
        let Some(winner) = game.winner else {
            return;
        };

        let indent = " ".repeat(RESULT_INDENT + COLUMN * winner.index());
        let points = game.points;
        let unit = if points == 1 { "point" } else { "points" };
        let tail = if ends_match { " and the match" } else { "" };
        self.lines
            .push(format!("{indent}Wins {points} {unit}{tail}"));
    }
}

/// `redoubles` is the word for a beaver, and for a raccoon too, since gnubg misreads `Raccoons`.
fn entry(turn: &Turn, game: &Game, redoubles: &str) -> String {
    let position = &turn.position;
    let dice = position
        .dice()
        .map(|dice| dice.to_string())
        .unwrap_or_default();
    let cube = position.stakes().cube().value();

    match &turn.action {
        Action::Play(play) => format!("{dice}: {play:#}").trim_end().to_owned(),
        Action::IllegalPlay(play) => format!("{dice}: {}", snowie::write(position, &play.result)),
        // A blank would be read as the forced play.
        Action::Roll if game.winner.is_some() && position.forced_play().is_some() => {
            format!("{dice}: ???")
        }
        Action::Roll => format!("{dice}:"),
        Action::Double => format!(" Doubles => {}", 2 * cube),
        Action::Take => " Takes".into(),
        Action::Pass => " Drops".into(),
        Action::Beaver => format!(" {redoubles} => {}", 4 * cube),
        Action::Raccoon => format!(" {redoubles} => {}", 2 * cube),
    }
}
