//! Snowie's text for a position: 40 fields that each end in a semicolon, seen by the player on roll.
//!
//! They are the length, the Jacoby rule, an unused field, beavers, who is on roll, both names, the
//! Crawford game, both scores, the cube and its owner, the 26 places from bar to bar, and the dice.

use oihan_text::quoted;

use crate::{BAR, Board, Cube, Dice, Error, Format, OFF, Player, Position, Stakes};

const FIELDS: usize = 40;
const BEFORE_NAMES: usize = 5;
const AFTER_NAMES: usize = 33;

/// More than two long names would make it.
const MOST_BYTES: usize = 512;

/// The position's text, if `text` starts as one does.
pub(crate) fn at_start(text: &str) -> Option<&str> {
    let after_length = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_flag = |pair: &[u8]| matches!(pair, [b';', b'0' | b'1']);
    let flags = after_length.as_bytes().get(..2 * (BEFORE_NAMES - 1))?;
    if after_length.len() == text.len() || !flags.chunks(2).all(is_flag) {
        return None;
    }

    let mut characters = text.char_indices();
    let end = characters.find(|&(at, c)| at > MOST_BYTES || c == '\n' || c == '\r');
    let line = &text[..end.map_or(text.len(), |(at, _)| at)];

    // The last semicolon may have been left behind.
    let (fields, rest) = line.rsplit_once(';')?;
    let last_die = rest
        .find(|c: char| !c.is_ascii_digit())
        .unwrap_or(rest.len());
    Some(&line[..fields.len() + 1 + last_die])
}

pub(crate) fn parse(text: &str) -> Result<Position, Error> {
    let fields = Vec::from_iter(text.trim_end_matches(';').split(';'));
    if fields.len() != FIELDS {
        return Err(invalid(format!(
            "has {} fields, and not {FIELDS}",
            fields.len()
        )));
    }
    let [length, jacoby, _, beavers, turn] = numbers(&fields[..BEFORE_NAMES])?;
    let [
        crawford,
        own_score,
        other_score,
        cube,
        owner,
        places @ ..,
        first_die,
        second_die,
    ] = numbers::<AFTER_NAMES>(&fields[FIELDS - AFTER_NAMES..])?;

    let format = match fitted(length)? {
        0 => Format::Money {
            jacoby: jacoby != 0,
            beavers: beavers != 0,
        },
        length => Format::Match {
            length,
            crawford: crawford != 0,
        },
    };
    let turn = if turn == 0 { Player::Zero } else { Player::One };
    let mut score = [fitted(own_score)?, fitted(other_score)?];
    score.rotate_left(turn.index());

    let owner = match owner {
        0 => None,
        1.. => Some(turn),
        ..0 => Some(turn.other()),
    };
    let stakes = Stakes::new(format, score)?.with_cube(Cube::new(fitted(cube)?, owner)?)?;
    let dice = match [first_die, second_die] {
        [0, 0] => None,
        _ => Some(Dice::new(fitted(first_die)?, fitted(second_die)?)?),
    };
    Ok(Position::new(board(places)?, turn, stakes).with_dice(dice))
}

fn board(places: [i32; 26]) -> Result<Board, Error> {
    let mut counts = [0_i8; 26];
    for (count, place) in counts.iter_mut().zip(places) {
        *count = fitted(place)?;
    }

    // A bar's owner is known from its place, and not every program signs it.
    counts[usize::from(OFF)] = -counts[usize::from(OFF)].saturating_abs();
    counts[usize::from(BAR)] = counts[usize::from(BAR)].saturating_abs();
    Board::from_counts(counts)
}

fn numbers<const N: usize>(fields: &[&str]) -> Result<[i32; N], Error> {
    let mut numbers = [0; N];
    for (number, field) in numbers.iter_mut().zip(fields) {
        let wrong = |_| invalid(format!("has {} in the place of a number", quoted(field)));
        *number = field.trim().parse().map_err(wrong)?;
    }
    Ok(numbers)
}

fn fitted<T: TryFrom<i32>>(number: i32) -> Result<T, Error> {
    T::try_from(number)
        .map_err(|_| invalid(format!("has the number {number}, which is out of range")))
}

fn invalid(why: String) -> Error {
    Error::InvalidId(format!("Snowie's text {why}"))
}
