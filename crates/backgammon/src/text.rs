//! The text diagram of a position: `X` is on roll and moves from 24 down to 1.

use std::fmt::{self, Write};

use crate::{BAR, Board, Format, Position};

const HEIGHT: u8 = 5;

fn cell(count: u8, level: u8, checker: char) -> String {
    match count {
        _ if count <= level => "   ".into(),
        _ if count > HEIGHT && level == HEIGHT - 1 => format!("{count:>2} "),
        _ => format!(" {checker} "),
    }
}

fn row(board: &Board, points: &[u8], level: u8, bar: &str) -> String {
    let half = |points: &[u8]| -> String {
        let stack = |&point: &u8| match board.mover.on(point) {
            0 => cell(board.opponent.on(BAR - point), level, 'O'),
            count => cell(count, level, 'X'),
        };
        points.iter().map(stack).collect()
    };
    format!("|{}|{bar}|{}|", half(&points[..6]), half(&points[6..]))
}

impl Position {
    fn notes(&self) -> [String; 4] {
        let (stakes, turn) = (&self.stakes, self.turn);
        let player = |name: char, side: &crate::Side, score: u16| {
            let off = if side.off() > 0 {
                format!(", {} off", side.off())
            } else {
                String::new()
            };
            format!("{name}: {} pips{off}, score {score}", side.pips())
        };
        let format = match stakes.format() {
            Format::Money { jacoby, beavers } => {
                format!(
                    "Money game{}{}",
                    if jacoby { ", Jacoby" } else { "" },
                    if beavers { ", beavers" } else { "" }
                )
            }
            Format::Match { length, crawford } => {
                format!(
                    "Match to {length}{}",
                    if crawford { ", Crawford" } else { "" }
                )
            }
        };
        let owner = stakes
            .cube()
            .owner()
            .map_or("centred", |owner| if owner == turn { "X's" } else { "O's" });
        let action = match (self.winner(), self.dice, self.offer) {
            (Some((winner, _)), ..) => {
                format!("{} has won", if winner == turn { 'X' } else { 'O' })
            }
            (_, Some(dice), _) => format!("X to play {dice}"),
            (_, _, Some(_)) => "X doubles".into(),
            _ => "X to roll".into(),
        };
        [
            player(
                'O',
                &self.board.opponent,
                stakes.score()[turn.other().index()],
            ),
            format,
            format!("Cube {} ({owner}); {action}", stakes.cube().value()),
            player('X', &self.board.mover, stakes.score()[turn.index()]),
        ]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.board;
        let (top, bottom): (Vec<u8>, Vec<u8>) = ((13..=24).collect(), (1..=12).rev().collect());
        let mut lines = vec!["+13-14-15-16-17-18-+---+19-20-21-22-23-24-+".to_owned()];
        lines.extend(
            (0..HEIGHT).map(|level| row(board, &top, level, &cell(board.mover.bar(), level, 'X'))),
        );
        lines.push(format!("|{0:18}|BAR|{0:18}|", ""));
        let rising = (0..HEIGHT).rev();
        lines.extend(rising.map(|level| {
            row(
                board,
                &bottom,
                level,
                &cell(board.opponent.bar(), level, 'O'),
            )
        }));
        lines.push("+12-11-10--9--8--7-+---+-6--5--4--3--2--1-+".into());
        for (line, note) in [1, 5, 6, 11].into_iter().zip(self.notes()) {
            write!(lines[line], "  {note}")?;
        }
        f.write_str(&lines.join("\n"))
    }
}
