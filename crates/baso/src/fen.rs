//! FEN, `board side quiet-plies move-number`, and the text diagram, for boards of any size.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use oihan_text::{quoted, trimmed};

use crate::backend::{Bitboard, StateOf};
use crate::square::{SquareOf, file_letter};
use crate::variant::Rules;
use crate::{Colour, Error, Piece};

/// Several times the longest FEN, which leaves room for any spacing.
pub const MAX_BYTES: usize = 1024;

/// An empty square in a diagram.
const EMPTY: char = '.';

/// The files and ranks of a board.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Size {
    pub width: u8,
    pub height: u8,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

fn invalid(why: impl Into<String>) -> Error {
    Error::InvalidFen(why.into())
}

fn fields(text: &str) -> Result<impl Iterator<Item = &str>, Error> {
    if text.len() > MAX_BYTES {
        let length = text.len();
        return Err(invalid(format!(
            "{length} bytes is past the limit of {MAX_BYTES}"
        )));
    }
    Ok(trimmed(text).split_whitespace())
}

fn board_field<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Result<&'a str, Error> {
    fields.next().ok_or_else(|| invalid("the text is empty"))
}

/// The size of a FEN's board, going by its top rank.
pub fn measure(text: &str) -> Result<Size, Error> {
    let board = board_field(&mut fields(text)?)?;
    let height = board.split('/').count();
    let top = board.split('/').next().unwrap_or_default();
    let width = parse_row(top, height, Runs::Numbers)?.length;

    for (count, lines) in [(height, "ranks"), (width, "files")] {
        let (least, most) = Rules::SIDES.into_inner();
        if !(least.into()..=most.into()).contains(&count) {
            return Err(Error::InvalidVariant(format!(
                "a board has {least} to {most} {lines}, not {count}"
            )));
        }
    }
    Ok(Size {
        width: width as u8,
        height: height as u8,
    })
}

/// Reads a FEN of a board of this size, which `B` has room for. It does not count the pieces.
pub fn parse<B: Bitboard>(text: &str, size: Size) -> Result<StateOf<B>, Error> {
    let mut fields = fields(text)?;
    let rows = parse_board(board_field(&mut fields)?, size)?;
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

    let mut state = StateOf::bare(turn, quiet_plies, move_number.get());
    for (row, rank) in rows.iter().rev().zip(0..) {
        for placed in &row.pieces {
            let square = SquareOf::new(placed.file as u8, rank).expect("the board fits the set");
            state.toggle(placed.colour, placed.piece, square);
        }
    }
    Ok(state)
}

/// One rank of a FEN.
#[derive(Default)]
struct Row {
    pieces: Vec<Placement>,
    length: usize,
}

struct Placement {
    file: usize,
    colour: Colour,
    piece: Piece,
}

/// How digits that follow one another are read.
#[derive(Clone, Copy, PartialEq)]
enum Runs {
    /// Each is a run of empty squares, so that a program may write a `1` for every square.
    Digits,
    Numbers,
}

/// The rows from the top.
fn parse_board(field: &str, size: Size) -> Result<Vec<Row>, Error> {
    let Size { width, height } = size;
    let ranks = field.split('/').count();
    if ranks != usize::from(height) {
        return Err(invalid(format!(
            "the board has {ranks} ranks instead of {height}"
        )));
    }

    let runs = if width < 10 {
        Runs::Digits
    } else {
        Runs::Numbers
    };
    let mut rows = Vec::new();
    for (text, number) in field.split('/').zip((1..=ranks).rev()) {
        let row = parse_row(text, number, runs)?;
        if row.length != usize::from(width) {
            let length = row.length;
            return Err(invalid(format!(
                "rank {number} has {length} squares instead of {width}"
            )));
        }
        rows.push(row);
    }
    Ok(rows)
}

fn parse_row(text: &str, number: usize, runs: Runs) -> Result<Row, Error> {
    let mut row = Row::default();
    let mut letters = text.chars().peekable();

    while let Some(letter) = letters.next() {
        if let Some(mut run @ 1..) = letter.to_digit(10) {
            let continues_the_run = |next: &char| runs == Runs::Numbers && next.is_ascii_digit();
            while let Some(digit) = letters.next_if(continues_the_run).and_then(digit_of) {
                run = run.saturating_mul(10).saturating_add(digit);
            }
            row.length = row.length.saturating_add(run as usize);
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
        row.pieces.push(Placement {
            file: row.length,
            colour,
            piece,
        });
        row.length = row.length.saturating_add(1);
    }
    Ok(row)
}

fn digit_of(letter: char) -> Option<u32> {
    letter.to_digit(10)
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

pub fn write<B: Bitboard>(state: &StateOf<B>, size: Size) -> String {
    let ranks = (0..size.height).rev();
    let rows: Vec<String> = ranks.map(|rank| row(state, size, rank)).collect();
    let mut board = rows.join("/");

    // The longest runs go first, so that each run becomes one number.
    for run in (1..=usize::from(size.width)).rev() {
        board = board.replace(&EMPTY.to_string().repeat(run), &run.to_string());
    }

    let turn = match state.turn() {
        Colour::White => 'w',
        Colour::Black => 'b',
    };
    let quiet_plies = state.quiet_plies();
    let move_number = state.move_number();
    format!("{board} {turn} {quiet_plies} {move_number}")
}

/// The letters of one rank, with dots for empty squares.
fn row<B: Bitboard>(state: &StateOf<B>, size: Size, rank: u8) -> String {
    let letter_on = |square| match state.piece_on(square) {
        Some((colour, piece)) => piece.letter(colour),
        None => EMPTY,
    };
    let squares = (0..size.width).filter_map(|file| SquareOf::new(file, rank));
    squares.map(letter_on).collect()
}

pub fn draw<B: Bitboard>(state: &StateOf<B>, size: Size, f: &mut fmt::Formatter) -> fmt::Result {
    let margin = size.height.to_string().len();
    for rank in (0..size.height).rev() {
        write!(f, "{:>margin$} ", rank + 1)?;
        for letter in row(state, size, rank).chars() {
            write!(f, " {letter}")?;
        }
        writeln!(f)?;
    }

    write!(f, "{:margin$} ", "")?;
    for file in 0..size.width {
        write!(f, " {}", file_letter(file))?;
    }
    write!(f, "   {} to move", state.turn())
}
