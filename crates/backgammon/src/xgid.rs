//! eXtreme Gammon's ID: `board:cube:owner:turn:dice:score:score:flags:length:limit`, seen by the bottom player.

use std::ops::RangeInclusive;

use oihan_text::quoted;

use crate::{BAR, Board, Cube, Error, Format, Player, Position, Side, Stakes};

fn number(field: &str, what: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
    field
        .parse()
        .ok()
        .filter(|value| range.contains(value))
        .ok_or_else(|| {
            let (low, high) = range.into_inner();
            Error::InvalidId(format!(
                "the XGID's {what} is {}, not a number from {low} to {high}",
                quoted(field)
            ))
        })
}

/// The bottom and top players' checkers.
fn parse_sides(field: &str) -> Result<(Side, Side), Error> {
    let invalid = |why: String| Error::InvalidId(format!("the XGID's board {why}"));
    if field.chars().count() != 26 {
        return Err(invalid(format!(
            "has {} characters instead of 26",
            field.chars().count()
        )));
    }
    let (mut bottom, mut top) = ([0; 25], [0; 25]);
    for (index, c) in field.chars().enumerate() {
        match c {
            '-' => {}
            'A'..='P' if index > 0 => bottom[index - 1] = c as u8 - b'A' + 1,
            'a'..='p' if index < 25 => top[24 - index] = c as u8 - b'a' + 1,
            'A'..='P' | 'a'..='p' => {
                return Err(invalid(format!("has {c:?} on the other player's bar")));
            }
            _ => {
                return Err(invalid(format!(
                    "has {c:?} at character {}; expected -, A to O or a to o",
                    index + 1
                )));
            }
        }
    }
    Ok((Side::new(bottom)?, Side::new(top)?))
}

/// An ID that records a forbidden double describes an impossible position, not a wrong move.
pub(crate) fn doubled(position: Position) -> Result<Position, Error> {
    position.with_double_offered().map_err(|error| match error {
        Error::IllegalPlay(why) => {
            Error::ImpossiblePosition(format!("a double is on offer, but {why}"))
        }
        other => other,
    })
}

pub(crate) fn parse(text: &str) -> Result<Position, Error> {
    let mut fields: Vec<&str> = text.split(':').map(str::trim).collect();
    if fields.len() == 9 {
        fields.push("10");
    }
    let &[
        board,
        cube,
        owner,
        turn,
        dice,
        bottom_score,
        top_score,
        flags,
        length,
        limit,
    ] = fields.as_slice()
    else {
        return Err(Error::InvalidId(format!(
            "an XGID has 10 fields separated by colons, not {}",
            fields.len()
        )));
    };
    let (bottom, top) = parse_sides(board)?;
    let owner = [Some(Player::Zero), None, Some(Player::One)]
        [(number(owner, "cube owner", -1..=1)? + 1) as usize];
    let cube = Cube::new(1 << number(cube, "cube", 0..=15)?, owner)?;
    let (turn, board) = match turn {
        "1" => (Player::One, Board::new(bottom, top)?),
        "-1" => (Player::Zero, Board::new(top, bottom)?),
        _ => {
            return Err(Error::InvalidId(format!(
                "the XGID's turn is {}, not 1 or -1",
                quoted(turn)
            )));
        }
    };
    let points = |field, what| {
        number(field, what, 0..=Stakes::MAX_POINTS.into()).map(|points| points as u16)
    };
    let format = match points(length, "match length")? {
        0 => {
            let flags = number(flags, "Jacoby and beaver field", 0..=3)?;
            Format::Money {
                jacoby: flags & 1 != 0,
                beavers: flags & 2 != 0,
            }
        }
        length => Format::Match {
            length,
            crawford: number(flags, "Crawford field", 0..=1)? == 1,
        },
    };
    let mut stakes = Stakes::new(
        format,
        [
            points(top_score, "second score")?,
            points(bottom_score, "first score")?,
        ],
    )?;
    stakes = stakes
        .with_cube(cube)?
        .with_cube_limit(1 << number(limit, "cube limit", 0..=15)?)?;
    let position = Position::new(board, turn, stakes);
    match dice {
        "00" | "0" => Ok(position),
        "D" | "d" => doubled(position),
        "B" | "b" | "R" | "r" => Err(Error::InvalidId(
            "the XGID stops in the middle of a beaver; give the position before it".into(),
        )),
        _ => Ok(position.with_dice(Some(dice.parse()?))),
    }
}

impl Position {
    /// The eXtreme Gammon ID, starting with `XGID=`. It holds the whole position.
    pub fn xgid(&self) -> String {
        let seen = if self.turn == Player::One {
            self.board
        } else {
            self.board.flipped()
        };
        let board: String = (0..=BAR)
            .map(
                |point| match (seen.mover.on(point), seen.opponent.on(BAR - point)) {
                    (count @ 1.., _) if point > 0 => char::from(b'A' + count - 1),
                    (_, count @ 1..) if point < BAR => char::from(b'a' + count - 1),
                    _ => '-',
                },
            )
            .collect();
        let sign = |player| if player == Player::One { 1 } else { -1 };
        let dice = match (self.dice, self.offer) {
            (Some(dice), _) => dice.to_string(),
            (None, Some(_)) => "D".into(),
            (None, None) => "00".into(),
        };
        let stakes = &self.stakes;
        let flags = match stakes.format() {
            Format::Money { jacoby, beavers } => u8::from(jacoby) + 2 * u8::from(beavers),
            Format::Match { crawford, .. } => crawford.into(),
        };
        let ([top, bottom], length, limit) = (
            stakes.score(),
            stakes.match_length(),
            stakes.cube_limit().ilog2(),
        );
        let (cube, owner, turn) = (
            stakes.cube().doublings,
            stakes.cube().owner().map_or(0, sign),
            sign(self.turn),
        );
        format!("XGID={board}:{cube}:{owner}:{turn}:{dice}:{bottom}:{top}:{flags}:{length}:{limit}")
    }
}
