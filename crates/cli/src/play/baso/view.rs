//! The Baso Xake game as the interfaces see it.

use oihan::baso::variant::{Powers, Variant};
use oihan::baso::{Board, Colour, Move, Piece, Square};
use oihan::{Limits, Record};
use oihan_files::printable;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton};
use ratatui::layout::Position as Cell;

use super::grid::Grid;
use super::picture::Picture;
use super::{BasoGame, advice_limits};
use crate::Result;
use crate::output::percent;
use crate::play::game::Game;
use crate::play::log::Log;

impl BasoGame {
    /// A lone person's side is drawn nearest.
    fn grid(&self) -> Grid {
        let bottom = match self.level_of(Colour::White) {
            Some(_) => Colour::Black,
            None => Colour::White,
        };
        Grid::new(self.board().variant().rules(), bottom)
    }

    /// The legal moves that start with the entry so far.
    fn moves_starting_with(&self, typed: &str) -> Vec<Move> {
        let typed = typed.to_lowercase();
        let legal = self.board().legal_moves().into_iter();
        legal
            .filter(|mv| mv.to_string().starts_with(&typed))
            .collect()
    }

    /// The entry after a square is picked. Picking one's own piece always starts a new move.
    fn pick(&self, square: Square, typed: &str) -> String {
        let own_pieces = self.position().side(self.position().turn());
        let is_own = own_pieces & square.bit() != 0;

        match chosen_square(typed) {
            Some(from) if !is_own => format!("{from}{square}"),
            _ => square.to_string(),
        }
    }

    fn status_of(&self, colour: Colour) -> String {
        let name = printable(&self.names[colour as usize]);
        let pawns = self.position().pieces(colour, Piece::Pawn).count_ones();
        format!("{colour}: {name}, {pawns} pawns")
    }
}

/// The square that an entry starts with.
fn chosen_square(typed: &str) -> Option<Square> {
    let named_by = |length| typed.get(..length)?.parse().ok();
    named_by(3).or_else(|| named_by(2))
}

impl Game for BasoGame {
    fn diagram(&self) -> String {
        self.position().to_string()
    }

    fn draw(&self, buffer: &mut Buffer, typed: &str) {
        let grid = self.grid();
        let mut picture = Picture {
            position: self.position(),
            grid,
            last_move: self.board().moves().last().copied(),
            chosen: chosen_square(typed),
            targets: Vec::new(),
            sources: Vec::new(),
            cursor: self.cursor.and_then(|place| grid.square(place)),
        };

        let moves = self.moves_starting_with(typed);
        if let Some(chosen) = picture.chosen {
            let own_moves = moves.iter().filter(|mv| mv.from() == chosen);
            picture.targets = own_moves.map(|mv| mv.to()).collect();
        } else if !self.is_computers_turn() {
            picture.sources = moves.iter().map(|mv| mv.from()).collect();
        }
        picture.draw(buffer);
    }

    fn id(&self) -> String {
        if self.board().variant() == Variant::usual() {
            return self.position().fen();
        }
        Board::new(self.position().clone(), self.board().rules()).transcript()
    }

    fn status(&self) -> Vec<String> {
        let mut lines = Vec::from(Colour::ALL.map(|colour| self.status_of(colour)));

        let powers = self.board().variant().rules().powers();
        if powers != Powers::default() {
            lines.push(format!("Rules: {powers}"));
        }
        lines
    }

    fn prompt(&self) -> String {
        if let Some(outcome) = self.board().outcome() {
            format!("{outcome}. Type undo or quit.")
        } else if self.is_over() {
            let result = self.record.result();
            format!("The game ended {result}. Type undo or quit.")
        } else if self.is_computers_turn() {
            "Thinking…".into()
        } else {
            let mover = self.position().turn();
            format!("{mover} to move. To promote, add s, r, w or b to the move.")
        }
    }

    fn help(&self) -> &'static str {
        "Take all the enemy's pawns. Type a move such as e2e3, click two squares, or use the \
         arrows and Tab."
    }

    fn advance(&mut self, log: &mut Log) -> Result<bool> {
        let Some(level) = self.level_of(self.position().turn()) else {
            return Ok(false);
        };
        if self.is_over() {
            return Ok(false);
        }

        let board = &self.record.board;
        let reply = self
            .opponent
            .choose(board, Some(level), self.seed, &Limits::new(), |_| {})?;
        self.make_move(reply, log)?;
        Ok(true)
    }

    fn enter(&mut self, text: &str, log: &mut Log) -> Result {
        if text.is_empty() {
            return Ok(());
        }
        if self.is_over() {
            return Err("the game is over".into());
        }
        self.make_judged_move(text.parse()?, log)
    }

    /// An entry that could still grow into a legal move, by a promotion's letter or a rank's second
    /// digit, waits for that or for Enter. Anything else with two squares is tried at once.
    fn is_complete(&self, typed: &str) -> bool {
        let Ok(entered) = typed.parse::<Move>() else {
            return false;
        };
        self.moves_starting_with(typed)
            .iter()
            .all(|&mv| mv == entered)
    }

    fn click(&mut self, cell: Cell, _: MouseButton, typed: &str) -> Option<String> {
        let square = self.grid().square_at(cell)?;
        Some(self.pick(square, typed))
    }

    fn steer(&mut self, key: KeyCode, typed: &str) -> Option<String> {
        if key == KeyCode::Tab {
            let square = self.grid().square(self.cursor?)?;
            return Some(self.pick(square, typed));
        }

        let grid = self.grid();
        self.cursor = Some(grid.after(self.cursor.unwrap_or(grid.first_place()), key)?);
        None
    }

    fn hint(&mut self) -> Result<String> {
        let line = self.adviser.play(&self.record.board, &advice_limits())?;
        Ok(format!(
            "Hint: {}, for an expected score of {}.",
            line.first_move(),
            percent(line.wdl.expectation(), 0)
        ))
    }

    fn undo(&mut self) -> Result {
        self.take_back()
    }

    fn record(&self) -> Record {
        self.record.clone().into()
    }
}
