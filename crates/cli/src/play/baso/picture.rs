//! The Baso Xake board in terminal cells.

use oihan::baso::variant::Rules;
use oihan::baso::{Colour, Move, Piece, Position, Square};
use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::Style;

use super::grid::{Grid, ORIGIN};
use crate::play::game::{BLACK, BOARD, WHITE, colours};

// The squares' colours.
const DARK_GREEN: u8 = 65;
const LIGHT_GREEN: u8 = 108;
const CHOSEN_ORANGE: u8 = 214;
const TARGET_BLUE: u8 = 74;
const LAST_MOVE_KHAKI: u8 = 143;

pub struct Picture<'a> {
    pub position: &'a Position,
    pub grid: Grid,
    pub last_move: Option<Move>,
    /// The piece that has been picked up.
    pub chosen: Option<Square>,
    /// Where the chosen piece can go.
    pub targets: Vec<Square>,
    /// The pieces that can move.
    pub sources: Vec<Square>,
    pub cursor: Option<Square>,
}

impl Picture<'_> {
    pub fn draw(&self, buffer: &mut Buffer) {
        let rules = self.position.variant().rules();
        for square in rules.each_square() {
            let corner = self.grid.top_left(square);
            self.draw_ground(buffer, square, corner);
            self.draw_piece(buffer, square, corner);
            self.draw_coordinates(buffer, square, corner);
        }

        let row = self.grid.below() + 1;
        buffer.set_stringn(
            0,
            row,
            legend(rules),
            BOARD.width.into(),
            Style::new().dim(),
        );
    }

    /// Every colour that says something has a mark too, for those who cannot see the colour.
    fn draw_ground(&self, buffer: &mut Buffer, square: Square, corner: Cell) {
        let is_target = self.targets.contains(&square);
        let is_source = self.sources.contains(&square);
        let has_cursor = self.cursor == Some(square);
        let style = colours(BLACK, self.ground_colour(square));

        if !self.grid.has_large_squares() {
            let marks = if has_cursor {
                "[ ]"
            } else if is_target {
                "+  "
            } else if is_source {
                "  ·"
            } else {
                "   "
            };
            buffer.set_string(corner.x, corner.y, marks, style);
            return;
        }

        let upper = if is_target { "  +  " } else { "     " };
        let lower = if has_cursor {
            " ^^^ "
        } else if is_source {
            "  ·  "
        } else {
            "     "
        };
        buffer.set_string(corner.x, corner.y, upper, style);
        buffer.set_string(corner.x, corner.y + 1, lower, style);
    }

    fn ground_colour(&self, square: Square) -> u8 {
        let touches = |mv: Move| mv.from() == square || mv.to() == square;

        if self.chosen == Some(square) {
            CHOSEN_ORANGE
        } else if self.targets.contains(&square) {
            TARGET_BLUE
        } else if self.last_move.is_some_and(touches) {
            LAST_MOVE_KHAKI
        } else if (square.file() + square.rank()).is_multiple_of(2) {
            DARK_GREEN
        } else {
            LIGHT_GREEN
        }
    }

    fn draw_piece(&self, buffer: &mut Buffer, square: Square, corner: Cell) {
        let Some((colour, piece)) = self.position.piece_on(square) else {
            return;
        };
        let style = match colour {
            Colour::White => colours(BLACK, WHITE).bold(),
            Colour::Black => colours(WHITE, BLACK).bold(),
        };

        // Pawns are narrower than the animals, so that the two are told apart at a glance.
        let letter = piece.letter(colour);
        let middle = corner.x + self.grid.square_size().width / 2;
        if piece == Piece::Pawn || !self.grid.has_large_squares() {
            buffer.set_string(middle, corner.y, letter.to_string(), style);
        } else {
            buffer.set_string(middle - 1, corner.y, format!(" {letter} "), style);
        }
    }

    /// A square's file under its column, and its rank beside its row.
    fn draw_coordinates(&self, buffer: &mut Buffer, square: Square, corner: Cell) {
        let name = square.to_string();
        let (file, rank) = name.split_at(1);
        let middle = corner.x + self.grid.square_size().width / 2;

        buffer.set_string(middle, self.grid.below(), file, Style::new());
        buffer.set_string(ORIGIN.x - 3, corner.y, format!("{rank:>2}"), Style::new());
    }
}

/// Each piece with its steps: `Bear 1 > Wolf 2` while each captures those that follow it.
fn legend(rules: &Rules) -> String {
    let keeps_rank =
        |hunter| Piece::ALL.map(|prey| rules.captures(hunter, prey) == (prey <= hunter));
    let is_ranked = Piece::ALL
        .into_iter()
        .flat_map(keeps_rank)
        .all(|keeps| keeps);

    let entries = Piece::ALL.into_iter().rev().map(|piece| {
        let name = piece.to_string();
        let initial = piece.letter(Colour::White);
        format!("{initial}{} {}", &name[1..], rules.steps(piece))
    });
    Vec::from_iter(entries).join(if is_ranked { " > " } else { ", " })
}
