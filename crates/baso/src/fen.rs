//! FEN, `board side quiet-plies move-number`, and the text diagram.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use oihan_text::{quoted, trimmed};

use crate::position::Placement;
use crate::{Colour, Error, Piece, Position, Square};

/// Ten times the longest FEN, which leaves room for any spacing.
const MAX_BYTES: usize = 1024;

/// An empty square in a diagram.
const EMPTY: char = '.';

fn invalid(why: impl Into<String>) -> Error {
    Error::InvalidFen(why.into())
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        if text.len() > MAX_BYTES {
            return Err(invalid(format!(
                "{} bytes is past the limit of {MAX_BYTES}",
                text.len()
            )));
        }

        let mut fields = trimmed(text).split_whitespace();
        let placements = parse_board(fields.next())?;
        let turn = parse_turn(fields.next())?;
        let quiet_plies = match fields.next() {
            Some(field) => parse_counter(field, "count of quiet plies", "0 to 65535")?,
            None => 0,
        };
        let move_number = match fields.next() {
            Some(field) => parse_counter(field, "move number", "1 to 4294967295")?,
            None => NonZeroU32::MIN,
        };
        if let Some(extra) = fields.next() {
            let extra = quoted(extra);
            return Err(invalid(format!("{extra} follows the move number")));
        }

        Position::new(&placements, turn, quiet_plies, move_number.get())
    }
}

fn parse_board(field: Option<&str>) -> Result<Vec<Placement>, Error> {
    let Some(field) = field else {
        return Err(invalid("the text is empty"));
    };
    let ranks = field.split('/').count();
    if ranks != 8 {
        return Err(invalid(format!("the board has {ranks} ranks instead of 8")));
    }

    let mut placements = Vec::new();
    for (row, rank) in field.split('/').zip((0..8).rev()) {
        parse_rank(row, rank, &mut placements)?;
    }
    Ok(placements)
}

fn parse_rank(row: &str, rank: u8, placements: &mut Vec<Placement>) -> Result<(), Error> {
    let number = rank + 1;

    let mut file = 0;
    for letter in row.chars() {
        if let Some(run @ 1..=8) = letter.to_digit(10) {
            file += run;
            continue;
        }

        let Some(piece) = Piece::from_letter(letter) else {
            return Err(invalid(format!(
                "rank {number} has {letter:?}; the pieces are B, W, R, S and P"
            )));
        };
        let colour = if letter.is_ascii_uppercase() {
            Colour::White
        } else {
            Colour::Black
        };

        // A rank that is too long is still counted to its end, for the message below.
        if let Some(square) = Square::new(file.min(8) as u8, rank) {
            placements.push(Placement {
                square,
                colour,
                piece,
            });
        }
        file += 1;
    }

    if file != 8 {
        return Err(invalid(format!(
            "rank {number} has {file} squares instead of 8"
        )));
    }
    Ok(())
}

fn parse_turn(field: Option<&str>) -> Result<Colour, Error> {
    match field {
        Some("w" | "W") => Ok(Colour::White),
        Some("b" | "B") => Ok(Colour::Black),
        Some(other) => Err(invalid(format!(
            "the side to move is {}, not w or b",
            quoted(other)
        ))),
        None => Err(invalid("the side to move, w or b, is missing")),
    }
}

fn parse_counter<T: FromStr>(field: &str, name: &str, range: &str) -> Result<T, Error> {
    field.parse().map_err(|_| {
        let field = quoted(field);
        invalid(format!("the {name} is {field}, not a number from {range}"))
    })
}

impl Position {
    /// The FEN.
    pub fn fen(&self) -> String {
        let rows: Vec<String> = (0..8).rev().map(|rank| self.row(rank)).collect();
        let mut board = rows.join("/");

        // The longest runs go first, so that each run becomes one digit.
        for run in (1..=8).rev() {
            board = board.replace(&EMPTY.to_string().repeat(run), &run.to_string());
        }

        let turn = match self.turn() {
            Colour::White => 'w',
            Colour::Black => 'b',
        };
        let quiet_plies = self.quiet_plies();
        let move_number = self.move_number();
        format!("{board} {turn} {quiet_plies} {move_number}")
    }

    /// The letters of one rank, with dots for empty squares.
    fn row(&self, rank: u8) -> String {
        let squares = (0..8).filter_map(|file| Square::new(file, rank));
        squares.map(|square| self.letter_on(square)).collect()
    }

    fn letter_on(&self, square: Square) -> char {
        match self.piece_on(square) {
            Some((colour, piece)) => piece.letter(colour),
            None => EMPTY,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            write!(f, "{} ", rank + 1)?;
            for letter in self.row(rank).chars() {
                write!(f, " {letter}")?;
            }
            writeln!(f)?;
        }
        write!(f, "   a b c d e f g h   {} to move", self.turn())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({})", self.fen())
    }
}
