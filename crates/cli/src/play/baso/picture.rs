//! The Baso Xake board in terminal cells.

use oihan::baso::bitboard::squares;
use oihan::baso::{Colour, Move, Piece, Position, Square};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position as Cell, Size};
use ratatui::style::Style;

use crate::play::game::{BLACK, WHITE, colours};

/// Squares along a side of the board.
const SIDE: u8 = 8;
/// The top left of the squares.
const ORIGIN: Cell = Cell::new(4, 1);
/// Cells are about twice as tall as they are wide, so this looks square.
const SQUARE: Size = Size::new(5, 2);
const FILE_LETTERS_Y: u16 = ORIGIN.y + SIDE as u16 * SQUARE.height;

const LEGEND: &str = "Bear 1 > Wolf 2 > Rabbit 3 > Squirrel 4 > Pawn 1";

// The squares' colours.
const DARK_GREEN: u8 = 65;
const LIGHT_GREEN: u8 = 108;
const CHOSEN_ORANGE: u8 = 214;
const TARGET_BLUE: u8 = 74;
const LAST_MOVE_KHAKI: u8 = 143;

/// Where a square is on the screen, counted in squares from the top left.
#[derive(Clone, Copy)]
pub struct Place {
    column: u8,
    row: u8,
}

impl Place {
    /// Where the arrows start: a pawn in the middle of the nearer side.
    pub const START: Place = Place { column: 4, row: 6 };

    /// The place under a cell, if it is on the board.
    pub fn at(cell: Cell) -> Option<Place> {
        let column = cell.x.checked_sub(ORIGIN.x)? / SQUARE.width;
        let row = cell.y.checked_sub(ORIGIN.y)? / SQUARE.height;

        let is_on_board = column < SIDE.into() && row < SIDE.into();
        is_on_board.then_some(Place {
            column: column as u8,
            row: row as u8,
        })
    }

    /// Where `square` is when `bottom`'s side is nearest.
    fn of(square: Square, bottom: Colour) -> Place {
        match bottom {
            Colour::White => Place {
                column: square.file(),
                row: mirrored(square.rank()),
            },
            Colour::Black => Place {
                column: mirrored(square.file()),
                row: square.rank(),
            },
        }
    }

    /// The square here when `bottom`'s side is nearest.
    pub fn square(self, bottom: Colour) -> Option<Square> {
        match bottom {
            Colour::White => Square::new(self.column, mirrored(self.row)),
            Colour::Black => Square::new(mirrored(self.column), self.row),
        }
    }

    /// The next place in an arrow's direction, coming round again after the edge.
    pub fn after(mut self, arrow: KeyCode) -> Option<Place> {
        let forward = |index: u8| (index + 1) % SIDE;
        let back = |index: u8| (index + SIDE - 1) % SIDE;

        match arrow {
            KeyCode::Left => self.column = back(self.column),
            KeyCode::Right => self.column = forward(self.column),
            KeyCode::Up => self.row = back(self.row),
            KeyCode::Down => self.row = forward(self.row),
            _ => return None,
        }
        Some(self)
    }

    fn top_left(self) -> Cell {
        Cell::new(
            ORIGIN.x + SQUARE.width * u16::from(self.column),
            ORIGIN.y + SQUARE.height * u16::from(self.row),
        )
    }
}

fn mirrored(index: u8) -> u8 {
    SIDE - 1 - index
}

pub struct Picture<'a> {
    pub position: &'a Position,
    /// The side that is drawn nearest.
    pub bottom: Colour,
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
        for square in squares(u64::MAX) {
            let corner = Place::of(square, self.bottom).top_left();
            self.draw_ground(buffer, square, corner);
            self.draw_piece(buffer, square, corner);
            draw_coordinates(buffer, square, corner);
        }
        buffer.set_string(0, FILE_LETTERS_Y + 1, LEGEND, Style::new().dim());
    }

    /// Every colour that says something has a mark too, for those who cannot see the colour.
    fn draw_ground(&self, buffer: &mut Buffer, square: Square, corner: Cell) {
        let upper = if self.targets.contains(&square) {
            "  +  "
        } else {
            "     "
        };
        let lower = if self.cursor == Some(square) {
            " ^^^ "
        } else if self.sources.contains(&square) {
            "  ·  "
        } else {
            "     "
        };

        let style = colours(BLACK, self.ground_colour(square));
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
        if piece == Piece::Pawn {
            buffer.set_string(corner.x + 2, corner.y, letter.to_string(), style);
        } else {
            buffer.set_string(corner.x + 1, corner.y, format!(" {letter} "), style);
        }
    }
}

/// A square's file under its column, and its rank beside its row.
fn draw_coordinates(buffer: &mut Buffer, square: Square, corner: Cell) {
    let name = square.to_string();
    let (file, rank) = name.split_at(1);

    buffer.set_string(corner.x + 2, FILE_LETTERS_Y, file, Style::new());
    buffer.set_string(ORIGIN.x - 2, corner.y, rank, Style::new());
}
