//! Where the squares of a Baso Xake board lie on the screen.

use oihan::baso::variant::Rules;
use oihan::baso::{Colour, Square};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position as Cell, Size};

/// The top left of the squares.
pub const ORIGIN: Cell = Cell::new(4, 1);

/// Cells are about twice as tall as they are wide, so these look nearly square.
const LARGE_SQUARE: Size = Size::new(5, 2);
const SMALL_SQUARE: Size = Size::new(3, 1);
/// The most files, and ranks, for which large squares fit.
const MOST_LARGE_SQUARES: u8 = 8;

/// Where a square is on the screen, counted in squares from the top left.
#[derive(Clone, Copy)]
pub struct Place {
    column: u8,
    row: u8,
}

#[derive(Clone, Copy)]
pub struct Grid {
    columns: u8,
    rows: u8,
    /// The side that is drawn nearest.
    bottom: Colour,
}

impl Grid {
    pub fn new(rules: &Rules, bottom: Colour) -> Grid {
        Grid {
            columns: rules.width(),
            rows: rules.height(),
            bottom,
        }
    }

    pub fn has_large_squares(self) -> bool {
        self.columns.max(self.rows) <= MOST_LARGE_SQUARES
    }

    pub fn square_size(self) -> Size {
        if self.has_large_squares() {
            LARGE_SQUARE
        } else {
            SMALL_SQUARE
        }
    }

    /// The first row of cells below the squares.
    pub fn below(self) -> u16 {
        ORIGIN.y + u16::from(self.rows) * self.square_size().height
    }

    /// Where the arrows start: in the middle of the nearer side's second rank.
    pub fn first_place(self) -> Place {
        Place {
            column: self.columns / 2,
            row: self.rows - 2,
        }
    }

    /// The next place in an arrow's direction, coming round again after the edge.
    pub fn after(self, mut place: Place, arrow: KeyCode) -> Option<Place> {
        let Grid { columns, rows, .. } = self;
        match arrow {
            KeyCode::Left => place.column = (place.column + columns - 1) % columns,
            KeyCode::Right => place.column = (place.column + 1) % columns,
            KeyCode::Up => place.row = (place.row + rows - 1) % rows,
            KeyCode::Down => place.row = (place.row + 1) % rows,
            _ => return None,
        }
        Some(place)
    }

    pub fn square(self, place: Place) -> Option<Square> {
        let Place { column, row } = self.turned(place);
        Square::new(column, row)
    }

    /// The square under a cell, if that is on the board.
    pub fn square_at(self, cell: Cell) -> Option<Square> {
        let size = self.square_size();
        let column = cell.x.checked_sub(ORIGIN.x)? / size.width;
        let row = cell.y.checked_sub(ORIGIN.y)? / size.height;
        if column >= self.columns.into() || row >= self.rows.into() {
            return None;
        }

        self.square(Place {
            column: column as u8,
            row: row as u8,
        })
    }

    pub fn top_left(self, square: Square) -> Cell {
        let size = self.square_size();
        let Place { column, row } = self.turned(Place {
            column: square.file(),
            row: square.rank(),
        });

        Cell::new(
            ORIGIN.x + size.width * u16::from(column),
            ORIGIN.y + size.height * u16::from(row),
        )
    }

    /// Turns a file and a rank into a column and a row, and the other way round.
    fn turned(self, mut place: Place) -> Place {
        match self.bottom {
            Colour::White => place.row = self.rows - 1 - place.row,
            Colour::Black => place.column = self.columns - 1 - place.column,
        }
        place
    }
}
