//! FEN, `board side quiet-plies move-number`, and the text diagram.

use std::{fmt, str::FromStr};

use crate::error::{quoted, trimmed};
use crate::{Colour, Error, Piece, Position, Square};

const MAX_BYTES: usize = 1024;

fn parse_pieces(field: &str) -> Result<Vec<(Square, Colour, Piece)>, String> {
    let rows: Vec<&str> = field.split('/').collect();
    if rows.len() != 8 {
        return Err(format!("the board has {} ranks instead of 8", rows.len()));
    }
    let mut pieces = Vec::new();
    for (row, rank) in rows.into_iter().zip((0..8).rev()) {
        let mut file = 0;
        for c in row.chars() {
            match (c, Piece::from_letter(c)) {
                ('1'..='8', _) => file += c as usize - '0' as usize,
                (_, Some(piece)) => {
                    let colour = if c.is_ascii_uppercase() {
                        Colour::White
                    } else {
                        Colour::Black
                    };
                    pieces.extend(
                        Square::new(file.min(8) as u8, rank).map(|square| (square, colour, piece)),
                    );
                    file += 1;
                }
                _ => {
                    return Err(format!(
                        "rank {} has {c:?}; the pieces are B, W, R, S and P",
                        rank + 1
                    ));
                }
            }
        }
        if file != 8 {
            return Err(format!("rank {} has {file} squares instead of 8", rank + 1));
        }
    }
    Ok(pieces)
}

fn parse_counter<T: FromStr>(
    field: Option<&str>,
    default: T,
    name: &str,
    range: &str,
) -> Result<T, Error> {
    let wrong = |field| {
        Error::InvalidFen(format!(
            "the {name} is {}, not a number from {range}",
            quoted(field)
        ))
    };
    field.map_or(Ok(default), |field| field.parse().map_err(|_| wrong(field)))
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        let invalid = |why: String| Err(Error::InvalidFen(why));
        if text.len() > MAX_BYTES {
            return invalid(format!(
                "{} bytes is past the limit of {MAX_BYTES}",
                text.len()
            ));
        }
        let mut fields = trimmed(text).split_whitespace();
        let Some(board) = fields.next() else {
            return invalid("the text is empty".into());
        };
        let pieces = parse_pieces(board).map_err(Error::InvalidFen)?;
        let turn = match fields.next() {
            Some("w" | "W") => Colour::White,
            Some("b" | "B") => Colour::Black,
            Some(other) => {
                return invalid(format!("the side to move is {}, not w or b", quoted(other)));
            }
            None => return invalid("the side to move, w or b, is missing".into()),
        };
        let quiet_plies = parse_counter(fields.next(), 0, "count of quiet plies", "0 to 65535")?;
        let move_number = parse_counter(
            fields.next(),
            std::num::NonZeroU32::MIN,
            "move number",
            "1 to 4294967295",
        )?;
        match fields.next() {
            Some(extra) => invalid(format!("{} follows the move number", quoted(extra))),
            None => Position::new(&pieces, turn, quiet_plies, move_number.get()),
        }
    }
}

impl Position {
    /// The letters of one rank, with dots for empty squares.
    fn row(&self, rank: u8) -> impl Iterator<Item = char> {
        let letter = |square| {
            self.piece_on(square)
                .map_or('.', |(colour, piece)| piece.letter(colour))
        };
        (0..8)
            .filter_map(move |file| Square::new(file, rank))
            .map(letter)
    }

    /// The FEN.
    pub fn fen(&self) -> String {
        let mut board = (0..8)
            .rev()
            .map(|rank| self.row(rank).collect())
            .collect::<Vec<String>>()
            .join("/");
        for run in (1..=8).rev() {
            board = board.replace(&".".repeat(run), &run.to_string());
        }
        format!(
            "{board} {} {} {}",
            ["w", "b"][self.turn() as usize],
            self.quiet_plies(),
            self.move_number()
        )
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..8).rev() {
            writeln!(
                f,
                "{} {}",
                rank + 1,
                self.row(rank)
                    .flat_map(|letter| [' ', letter])
                    .collect::<String>()
            )?;
        }
        write!(f, "   a b c d e f g h   {} to move", self.turn())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({})", self.fen())
    }
}
