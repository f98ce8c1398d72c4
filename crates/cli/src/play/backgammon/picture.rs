//! The backgammon board in terminal cells. The player whose side it is seen from moves from 24 to
//! 1.

use oihan::backgammon::{BAR, Board, Cube, OFF, Player};
use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::style::Style;

use super::entry::letter;
use crate::play::game::{BLACK, WHITE, colours};

const POINT_WIDTH: u16 = 3;
/// The rows of a point. The last stays empty, so that two full points do not touch.
const POINT_HEIGHT: u16 = 7;
/// A taller stack shows its count on its last checker.
const CHECKERS_SHOWN: u8 = 6;

// The columns, from the left.
const LEFT_X: u16 = 1;
const BAR_X: u16 = LEFT_X + 6 * POINT_WIDTH;
const DICE_X: u16 = BAR_X + POINT_WIDTH + 2;
const TRAY_X: u16 = BAR_X + 7 * POINT_WIDTH + 1;
const WIDTH: u16 = TRAY_X + 6;

// The rows, from the top. Beyond each end of the points are their numbers, and then their letters.
const TOP_Y: u16 = 2;
const MIDDLE_Y: u16 = TOP_Y + POINT_HEIGHT;
const BOTTOM_Y: u16 = MIDDLE_Y + POINT_HEIGHT;
const HEIGHT: u16 = BOTTOM_Y + 3;

const DARK_GREEN: u8 = 22;
const LIGHT_GREEN: u8 = 65;
const TARGET_BLUE: u8 = 32;
const TOUCHED_GOLD: u8 = 136;
const MIDDLE_GREY: u8 = 234;

const WOOD: Style = colours(230, 94);
const WHITE_CHECKER: Style = colours(BLACK, WHITE).bold();
const RED_CHECKER: Style = colours(WHITE, 124).bold();
const SOURCE_LETTER: Style = colours(BLACK, 220).bold();
const CUBE: Style = colours(BLACK, 153).bold();
const DIE: Style = colours(BLACK, 229).bold();

pub struct Picture {
    /// The board with `seen_by` on roll.
    pub board: Board,
    pub seen_by: Player,
    /// The points that can be moved from.
    pub sources: Vec<u8>,
    /// The points that the chosen checker can reach.
    pub targets: Vec<u8>,
    /// The points that the last play left or reached.
    pub touched: Vec<u8>,
    pub dice: Vec<u8>,
    /// The cube, in a game that has one.
    pub cube: Option<Cube>,
}

/// The point, or the bar, under a cell.
pub fn point_at(cell: Cell) -> Option<u8> {
    if cell.y >= HEIGHT {
        return None;
    }

    (1..=BAR).find(|&point| {
        let is_in_column = (column(point)..column(point) + POINT_WIDTH).contains(&cell.x);
        let is_in_half = point == BAR || is_on_top(point) == (cell.y < MIDDLE_Y);
        is_in_column && is_in_half
    })
}

fn is_on_top(point: u8) -> bool {
    point > 12
}

/// The left edge of a point, or of the bar.
fn column(point: u8) -> u16 {
    let from_left = match point {
        BAR => return BAR_X,
        13.. => u16::from(point - 13),
        _ => u16::from(12 - point),
    };

    let bar_width = if from_left >= 6 { POINT_WIDTH } else { 0 };
    LEFT_X + POINT_WIDTH * from_left + bar_width
}

/// The row that is `level` rows from the base of a point towards the middle.
fn row(point: u8, level: u16) -> u16 {
    if is_on_top(point) {
        TOP_Y + level
    } else {
        BOTTOM_Y - level
    }
}

/// The row that is `distance` rows from the base of a point towards the edge.
fn margin_row(point: u8, distance: u16) -> u16 {
    if is_on_top(point) {
        TOP_Y - distance
    } else {
        BOTTOM_Y + distance
    }
}

impl Picture {
    pub fn draw(&self, buffer: &mut Buffer) {
        for y in 0..HEIGHT {
            buffer.set_string(0, y, " ".repeat(WIDTH.into()), WOOD);
        }

        for point in 1..BAR {
            self.draw_point(buffer, point);
            self.draw_checkers(buffer, point);
            self.draw_letter(buffer, point);
        }
        self.draw_bar(buffer);
        self.draw_trays(buffer);
        self.draw_cube(buffer);
        self.draw_dice(buffer);
    }

    fn draw_point(&self, buffer: &mut Buffer, point: u8) {
        let ground = if self.targets.contains(&point) {
            TARGET_BLUE
        } else if self.touched.contains(&point) {
            TOUCHED_GOLD
        } else if point.is_multiple_of(2) {
            DARK_GREEN
        } else {
            LIGHT_GREEN
        };

        let x = column(point);
        for level in 0..POINT_HEIGHT {
            buffer.set_string(x, row(point, level), "   ", colours(BLACK, ground));
        }
        buffer.set_string(x, MIDDLE_Y, "   ", colours(BLACK, MIDDLE_GREY));
        buffer.set_string(x, margin_row(point, 1), format!("{point:2} "), WOOD);
    }

    fn draw_checkers(&self, buffer: &mut Buffer, point: u8) {
        let x = column(point);
        let rows = (0..POINT_HEIGHT).map(|level| row(point, level));

        // The opponent numbers the points from the other end.
        let own = self.board.mover().on(point);
        let theirs = self.board.opponent().on(BAR - point);
        if own > 0 {
            draw_stack(buffer, x, rows, own, self.seen_by);
        } else {
            draw_stack(buffer, x, rows, theirs, self.seen_by.other());
        }
    }

    fn draw_letter(&self, buffer: &mut Buffer, point: u8) {
        let style = if self.sources.contains(&point) {
            SOURCE_LETTER
        } else {
            WOOD
        };
        let label = format!(" {} ", letter(point));
        buffer.set_string(column(point), margin_row(point, 2), label, style);
    }

    /// Checkers on the bar wait beside the half that they enter, stacked outwards from the middle.
    fn draw_bar(&self, buffer: &mut Buffer) {
        let upwards = (TOP_Y..MIDDLE_Y - 1).rev();
        let own = self.board.mover().bar();
        draw_stack(buffer, BAR_X, upwards, own, self.seen_by);

        let downwards = MIDDLE_Y + 2..=BOTTOM_Y;
        let theirs = self.board.opponent().bar();
        draw_stack(buffer, BAR_X, downwards, theirs, self.seen_by.other());

        self.draw_letter(buffer, BAR);
    }

    fn draw_trays(&self, buffer: &mut Buffer) {
        let theirs = self.board.opponent().off();
        buffer.set_string(TRAY_X, TOP_Y, format!("{theirs:2} off"), WOOD);

        let style = if self.targets.contains(&OFF) {
            colours(WHITE, TARGET_BLUE)
        } else {
            WOOD
        };
        let own = self.board.mover().off();
        buffer.set_string(TRAY_X, BOTTOM_Y, format!("{own:2} off"), style);
    }

    fn draw_cube(&self, buffer: &mut Buffer) {
        let Some(cube) = self.cube else {
            return;
        };
        let y = match cube.owner() {
            None => MIDDLE_Y,
            Some(owner) if owner == self.seen_by => BOTTOM_Y - 2,
            Some(_) => TOP_Y + 2,
        };
        buffer.set_string(TRAY_X + 1, y, format!("{:^4}", cube.value()), CUBE);
    }

    fn draw_dice(&self, buffer: &mut Buffer) {
        let columns = (DICE_X..).step_by(4);
        for (die, x) in self.dice.iter().zip(columns) {
            buffer.set_string(x, MIDDLE_Y, format!(" {die} "), DIE);
        }
    }
}

fn draw_stack(
    buffer: &mut Buffer,
    x: u16,
    rows: impl Iterator<Item = u16>,
    count: u8,
    player: Player,
) {
    let style = match player {
        Player::Zero => WHITE_CHECKER,
        Player::One => RED_CHECKER,
    };

    for (y, level) in rows.zip(1..=count.min(CHECKERS_SHOWN)) {
        let text = if level == CHECKERS_SHOWN && count > CHECKERS_SHOWN {
            format!("{count:^3}")
        } else {
            format!("({})", symbol(player))
        };
        buffer.set_string(x, y, text, style);
    }
}

/// The letter on a player's checkers, as in the plain diagram.
pub fn symbol(player: Player) -> char {
    match player {
        Player::Zero => 'X',
        Player::One => 'O',
    }
}
