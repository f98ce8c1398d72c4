//! eXtreme Gammon's ID: `board:cube:owner:turn:dice:score:score:flags:length:limit`, seen by the
//! bottom player.

use std::ops::RangeInclusive;

use oihan_text::quoted;

use crate::{Board, Cube, Error, Format, Player, Position, Stakes};

/// The opponent's bar, the 24 points, and the bottom player's bar.
pub(crate) const BOARD_CHARACTERS: usize = 26;

const BOTTOM: Player = Player::One;
const TOP: Player = Player::Zero;

/// The bits of the flags field in money play.
const JACOBY: i32 = 1;
const BEAVERS: i32 = 2;

/// Older versions leave out the last field, and have a cube limit of 2 to this power.
const USUAL_LIMIT: &str = "10";

/// What some programs write in the last field when the cube has no limit.
const NO_LIMIT: &str = "0";

/// The last field of a game without the cube: 2 to the power of 0, spelt so as not to be
/// [`NO_LIMIT`]. Other programs take it for the same number.
const NO_CUBE: &str = "00";

struct Fields<'a> {
    board: &'a str,
    cube: &'a str,
    owner: &'a str,
    turn: &'a str,
    dice: &'a str,
    bottom_score: &'a str,
    top_score: &'a str,
    flags: &'a str,
    length: &'a str,
    limit: &'a str,
}

impl<'a> Fields<'a> {
    fn split(text: &'a str) -> Result<Fields<'a>, Error> {
        let count = text.split(':').count();
        if !(9..=10).contains(&count) {
            return Err(Error::InvalidId(format!(
                "an XGID has 10 fields separated by colons, not {count}"
            )));
        }

        let mut fields = text.split(':').map(str::trim);
        let mut next = || fields.next().unwrap_or(USUAL_LIMIT);
        Ok(Fields {
            board: next(),
            cube: next(),
            owner: next(),
            turn: next(),
            dice: next(),
            bottom_score: next(),
            top_score: next(),
            flags: next(),
            length: next(),
            limit: next(),
        })
    }

    fn cube(&self) -> Result<Cube, Error> {
        let owner = match number(self.owner, "cube owner", -1..=1)? {
            0 => None,
            1 => Some(BOTTOM),
            _ => Some(TOP),
        };
        Cube::new(power_of_two(self.cube, "cube")?, owner)
    }

    fn turn(&self) -> Result<Player, Error> {
        match self.turn {
            "1" => Ok(BOTTOM),
            "-1" => Ok(TOP),
            other => Err(invalid(format!("turn is {}, not 1 or -1", quoted(other)))),
        }
    }

    fn format(&self) -> Result<Format, Error> {
        let length = points(self.length, "match length")?;
        if length > 0 {
            let crawford = number(self.flags, "Crawford field", 0..=1)? == 1;
            return Ok(Format::Match { length, crawford });
        }

        let flags = number(self.flags, "Jacoby and beaver field", 0..=3)?;
        Ok(Format::Money {
            jacoby: flags & JACOBY != 0,
            beavers: flags & BEAVERS != 0,
        })
    }

    fn cube_limit(&self) -> Result<u32, Error> {
        let doublings = match self.limit {
            NO_LIMIT => USUAL_LIMIT,
            other => other,
        };
        power_of_two(doublings, "cube limit")
    }

    fn stakes(&self) -> Result<Stakes, Error> {
        let bottom_score = points(self.bottom_score, "first score")?;
        let top_score = points(self.top_score, "second score")?;

        Stakes::new(self.format()?, [top_score, bottom_score])?
            .with_cube(self.cube()?)?
            .with_cube_limit(self.cube_limit()?)
    }
}

fn invalid(why: String) -> Error {
    Error::InvalidId(format!("the XGID's {why}"))
}

fn number(field: &str, what: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
    match field.parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => Err(invalid(format!(
            "{what} is {}, not a number from {} to {}",
            quoted(field),
            range.start(),
            range.end()
        ))),
    }
}

fn points(field: &str, what: &str) -> Result<u16, Error> {
    Ok(number(field, what, 0..=Stakes::MAX_POINTS.into())? as u16)
}

fn power_of_two(field: &str, what: &str) -> Result<u32, Error> {
    Ok(1 << number(field, what, 0..=Cube::MAX_DOUBLINGS.into())?)
}

/// The checkers that a character stands for: positive for capitals.
pub(crate) fn count_of(letter: char) -> Option<i8> {
    match letter {
        '-' => Some(0),
        'A'..='P' => Some((letter as u8 - b'A') as i8 + 1),
        'a'..='p' => Some(-((letter as u8 - b'a') as i8 + 1)),
        _ => None,
    }
}

fn letter_for(count: i8) -> char {
    match count {
        0 => '-',
        1.. => char::from(b'A' + count.unsigned_abs() - 1),
        _ => char::from(b'a' + count.unsigned_abs() - 1),
    }
}

impl Board {
    /// Reads the first field of an XGID, with the capitals as the player on roll.
    pub fn from_xgid_field(field: &str) -> Result<Board, Error> {
        let length = field.chars().count();
        if length != BOARD_CHARACTERS {
            return Err(invalid(format!(
                "board has {length} characters instead of {BOARD_CHARACTERS}"
            )));
        }

        let mut counts = [0; BOARD_CHARACTERS];
        for (index, letter) in field.chars().enumerate() {
            let Some(count) = count_of(letter) else {
                return Err(invalid(format!(
                    "board has {letter:?} at character {}; expected -, A to O or a to o",
                    index + 1
                )));
            };
            if (index == 0 && count > 0) || (index == BOARD_CHARACTERS - 1 && count < 0) {
                return Err(invalid(format!(
                    "board has {letter:?} on the other player's bar"
                )));
            }
            counts[index] = count;
        }
        Board::from_counts(counts)
    }

    /// The first field of an XGID, with capitals for the player on roll.
    pub fn xgid_field(&self) -> String {
        self.counts().into_iter().map(letter_for).collect()
    }
}

/// Reads the fields of an XGID, without its label.
pub(crate) fn parse(text: &str) -> Result<Position, Error> {
    let fields = Fields::split(text)?;
    let seen_from_bottom = Board::from_xgid_field(fields.board)?;
    let turn = fields.turn()?;
    let board = match turn {
        BOTTOM => seen_from_bottom,
        TOP => seen_from_bottom.flipped(),
    };

    let position = Position::new(board, turn, fields.stakes()?);
    match fields.dice {
        "00" | "0" => Ok(position),
        "D" | "d" => position.with_double_pending(),
        "B" | "b" | "R" | "r" => Err(Error::NothingToAnalyse(
            "the XGID stops in the middle of a beaver; give the position before it".into(),
        )),
        dice => Ok(position.with_dice(Some(dice.parse()?))),
    }
}

fn sign(player: Player) -> i8 {
    match player {
        BOTTOM => 1,
        TOP => -1,
    }
}

impl Position {
    /// Reads an XGID from a file that oihan wrote. Up to release 0.1.1 a last field of 0 meant play
    /// without the cube, where in anyone else's XGID it means a cube with no limit.
    pub fn from_stored_xgid(xgid: &str) -> Result<Position, Error> {
        match xgid.rsplit_once(':') {
            Some((head, NO_LIMIT)) => format!("{head}:{NO_CUBE}").parse(),
            _ => xgid.parse(),
        }
    }

    /// The eXtreme Gammon ID, starting with `XGID=`. It holds the whole position.
    pub fn xgid(&self) -> String {
        let stakes = &self.stakes;
        let board = self.board_seen_by(BOTTOM).xgid_field();
        let cube = stakes.cube().doublings;
        let owner = stakes.cube().owner().map_or(0, sign);
        let turn = sign(self.turn);

        let dice = match self.dice {
            Some(dice) => dice.to_string(),
            None if self.offer.is_some() => "D".into(),
            None => "00".into(),
        };

        let [top, bottom] = stakes.score();
        let flags = match stakes.format() {
            Format::Money { jacoby, beavers } => {
                JACOBY * i32::from(jacoby) + BEAVERS * i32::from(beavers)
            }
            Format::Match { crawford, .. } => crawford.into(),
        };
        let length = stakes.match_length();
        let limit = match stakes.cube_limit() {
            1 => NO_CUBE.into(),
            limit => limit.ilog2().to_string(),
        };

        format!("XGID={board}:{cube}:{owner}:{turn}:{dice}:{bottom}:{top}:{flags}:{length}:{limit}")
    }
}
