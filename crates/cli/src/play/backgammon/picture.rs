//! The backgammon board in terminal cells. The player whose side it is seen from moves from 24 to 1.

use oihan::backgammon::{BAR, Board, OFF, Player};
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

use super::entry::letter;

const LEFT: u16 = 1;
const TOP: u16 = 2;
const ROWS: u16 = 15;
const BAR_X: u16 = LEFT + 18;
const TRAY_X: u16 = LEFT + 40;

pub struct Picture {
    pub board: Board,
    pub seen_by: Player,
    /// Points that can be moved from, that the chosen checker can reach, and that the last play touched.
    pub sources: Vec<u8>,
    pub targets: Vec<u8>,
    pub touched: Vec<u8>,
    pub dice: Vec<u8>,
    pub cube: Option<(u32, Option<Player>)>,
}

fn colours(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}

fn column(point: u8) -> u16 {
    let from_left = u16::from(if point > 12 { point - 13 } else { 12 - point });
    if point == BAR {
        BAR_X
    } else {
        LEFT + 3 * from_left + 3 * u16::from(from_left >= 6)
    }
}

/// The point, or the bar, under a cell.
pub fn point_at(x: u16, y: u16) -> Option<u8> {
    let in_half = |point: u8| point == BAR || (point > 12) == (y < TOP + ROWS / 2);
    (1..=BAR).find(|&point| {
        y < TOP + ROWS + 2 && (column(point)..column(point) + 3).contains(&x) && in_half(point)
    })
}

impl Picture {
    fn stack(
        &self,
        buffer: &mut Buffer,
        x: u16,
        rows: impl Iterator<Item = u16>,
        count: u8,
        player: Player,
    ) {
        for (y, level) in rows.zip(1..=count.min(6)) {
            let (symbol, style) = if player == Player::Zero {
                ("(X)", colours(16, 231))
            } else {
                ("(O)", colours(231, 124))
            };
            buffer.set_string(
                x,
                y,
                if level == 6 && count > 6 {
                    format!("{count:^3}")
                } else {
                    symbol.into()
                },
                style.bold(),
            );
        }
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        let (own, other, wood, bottom) = (
            self.seen_by,
            self.seen_by.other(),
            colours(230, 94),
            TOP + ROWS - 1,
        );
        for y in 0..TOP + ROWS + 2 {
            buffer.set_string(0, y, " ".repeat(47), wood);
        }
        for point in 1..=24 {
            let (x, is_top) = (column(point), point > 12);
            let row = move |level: u16| if is_top { TOP + level } else { bottom - level };
            let ground = match () {
                () if self.targets.contains(&point) => 32,
                () if self.touched.contains(&point) => 136,
                () => [22, 65][usize::from(point % 2)],
            };
            (0..8).for_each(|level| {
                buffer.set_string(
                    x,
                    row(level),
                    "   ",
                    colours(0, if level < 7 { ground } else { 234 }),
                )
            });
            let (count, player) = if self.board.mover().on(point) > 0 {
                (self.board.mover().on(point), own)
            } else {
                (self.board.opponent().on(BAR - point), other)
            };
            self.stack(buffer, x, (0..6).map(row), count, player);
            buffer.set_string(
                x,
                if is_top { TOP - 1 } else { bottom + 1 },
                format!("{point:2} "),
                wood,
            );
        }
        for point in 1..=BAR {
            let style = if self.sources.contains(&point) {
                colours(16, 220).bold()
            } else {
                wood
            };
            buffer.set_string(
                column(point),
                if point > 12 { 0 } else { bottom + 2 },
                format!(" {} ", letter(point)),
                style,
            );
        }
        self.stack(
            buffer,
            BAR_X,
            (TOP..TOP + 6).rev(),
            self.board.mover().bar(),
            own,
        );
        self.stack(
            buffer,
            BAR_X,
            bottom - 5..=bottom,
            self.board.opponent().bar(),
            other,
        );

        let tray = if self.targets.contains(&OFF) {
            colours(231, 32)
        } else {
            wood
        };
        buffer.set_string(
            TRAY_X,
            TOP,
            format!("{:2} off", self.board.opponent().off()),
            wood,
        );
        buffer.set_string(
            TRAY_X,
            bottom,
            format!("{:2} off", self.board.mover().off()),
            tray,
        );
        if let Some((value, owner)) = self.cube {
            let y = owner.map_or(TOP + ROWS / 2, |owner| {
                if owner == own { bottom - 2 } else { TOP + 2 }
            });
            buffer.set_string(
                TRAY_X + 1,
                y,
                format!("{value:^4}"),
                colours(16, 153).bold(),
            );
        }
        for (die, x) in self.dice.iter().zip((BAR_X + 5..).step_by(4)) {
            buffer.set_string(
                x,
                TOP + ROWS / 2,
                format!(" {die} "),
                colours(16, 229).bold(),
            );
        }
    }
}
