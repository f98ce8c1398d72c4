//! The text diagram of a position: `X` is on roll and moves from 24 down to 1.

use std::fmt;

use crate::{BAR, Board, Format, Player, Position};

/// The checkers drawn on a point. The last place of a taller stack shows its count.
const HEIGHT: u8 = 5;

const TOP_POINTS: [u8; 12] = [13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24];
const BOTTOM_POINTS: [u8; 12] = [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

const TOP_EDGE: &str = "+13-14-15-16-17-18-+---+19-20-21-22-23-24-+";
const MIDDLE: &str = "|                  |BAR|                  |";
const BOTTOM_EDGE: &str = "+12-11-10--9--8--7-+---+-6--5--4--3--2--1-+";

/// One place of a stack. `level` counts from 0 at the edge of the board.
fn cell(count: u8, level: u8, checker: char) -> String {
    if count <= level {
        "   ".into()
    } else if count > HEIGHT && level == HEIGHT - 1 {
        format!("{count:>2} ")
    } else {
        format!(" {checker} ")
    }
}

fn quarter(board: &Board, points: &[u8], level: u8) -> String {
    let point_cell = |&point: &u8| match board.mover.on(point) {
        0 => cell(board.opponent.on(BAR - point), level, 'O'),
        count => cell(count, level, 'X'),
    };
    points.iter().map(point_cell).collect()
}

fn row(board: &Board, points: [u8; 12], level: u8, bar: &str) -> String {
    let left = quarter(board, &points[..6], level);
    let right = quarter(board, &points[6..], level);
    format!("|{left}|{bar}|{right}|")
}

impl Position {
    fn letter(&self, player: Player) -> char {
        if player == self.turn { 'X' } else { 'O' }
    }

    fn player_note(&self, player: Player) -> String {
        let side = self.board_seen_by(player).mover;
        let score = self.stakes.score()[player.index()];
        let off = match side.off() {
            0 => String::new(),
            count => format!(", {count} off"),
        };

        let letter = self.letter(player);
        format!("{letter}: {} pips{off}, score {score}", side.pips())
    }

    fn format_note(&self) -> String {
        let rule = |applies: bool, note| if applies { note } else { "" };
        match self.stakes.format() {
            Format::Money { jacoby, beavers } => {
                let jacoby = rule(jacoby, ", Jacoby");
                let beavers = rule(beavers, ", beavers");
                format!("Money game{jacoby}{beavers}")
            }
            Format::Match { length, crawford } => {
                format!("Match to {length}{}", rule(crawford, ", Crawford"))
            }
        }
    }

    fn cube_note(&self) -> String {
        let cube = self.stakes.cube();
        let owner = match cube.owner() {
            Some(owner) => format!("{}'s", self.letter(owner)),
            None => "centred".into(),
        };
        format!("Cube {} ({owner})", cube.value())
    }

    fn turn_note(&self) -> String {
        if let Some((winner, _)) = self.winner() {
            format!("{} has won", self.letter(winner))
        } else if let Some(dice) = self.dice {
            format!("X to play {dice}")
        } else if self.offer.is_some() {
            "X doubles".into()
        } else {
            "X to roll".into()
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.board;

        writeln!(f, "{TOP_EDGE}")?;
        for level in 0..HEIGHT {
            let bar = cell(board.mover.bar(), level, 'X');
            f.write_str(&row(board, TOP_POINTS, level, &bar))?;
            if level == 0 {
                write!(f, "  {}", self.player_note(self.turn.other()))?;
            } else if level == HEIGHT - 1 {
                write!(f, "  {}", self.format_note())?;
            }
            writeln!(f)?;
        }

        writeln!(f, "{MIDDLE}  {}; {}", self.cube_note(), self.turn_note())?;

        for level in (0..HEIGHT).rev() {
            let bar = cell(board.opponent.bar(), level, 'O');
            f.write_str(&row(board, BOTTOM_POINTS, level, &bar))?;
            if level == 0 {
                write!(f, "  {}", self.player_note(self.turn))?;
            }
            writeln!(f)?;
        }
        f.write_str(BOTTOM_EDGE)
    }
}
