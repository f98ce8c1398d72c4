//! OpenGammon's IDs: `WHITE:BLACK:CUBE:DICE:COLOUR:STATE:SCORE:SCORE:LENGTH:MOVE:CHECKERS`. The
//! fields after the colour may be left out.
//!
//! Each checker is a digit to the base 27. Black's is its point. White moves the other way, from its
//! bar at 0.

use oihan_text::quoted;

use crate::{BAR, Board, CHECKERS, Cube, Error, Format, Player, Position, Side, Stakes};

/// As in the XGIDs that OpenGammon writes.
const WHITE: Player = Player::One;
const BLACK: Player = Player::Zero;

/// The digit of a checker that has been borne off, if it is written at all.
const BORNE_OFF: u8 = 26;

/// The ID in a word that has the shape of one, after any label or address that is joined to it.
pub(crate) fn within(word: &str) -> Option<&str> {
    let word = word.rsplit('/').find(|part| part.contains(':'))?;
    let id = match word.split_once(':')? {
        (label, id) if label.eq_ignore_ascii_case("ogid") => id,
        _ => word,
    };
    let cube = id.split(':').nth(2)?.as_bytes();
    matches!(cube, [b'A'..=b'Z', b'0'..=b'9', .., b'A'..=b'Z'] if cube.len() <= 4).then_some(id)
}

pub(crate) fn parse(id: &str) -> Result<Position, Error> {
    let mut fields = id.split(':');
    let [
        white,
        black,
        cube,
        dice,
        colour,
        state,
        whites_score,
        blacks_score,
        length,
        _,
        checkers,
    ] = std::array::from_fn(|_| fields.next().unwrap_or_default());

    if ![0, CHECKERS.into()].contains(&number(checkers, "number of checkers")?) {
        return Err(invalid(format!(
            "game has {checkers} checkers a side, and not {CHECKERS}"
        )));
    }

    // The colour is that of whoever acted last. After a double, that player is still on roll.
    let is_doubled = cube.ends_with('O') || state == "D";
    let turn = match (colour, state) {
        (_, "IW") if dice.is_empty() => WHITE,
        (_, "IB") if dice.is_empty() => BLACK,
        ("W" | "B", _) if (colour == "W") == is_doubled => WHITE,
        ("W" | "B", _) => BLACK,
        _ => return Err(invalid(format!("colour is {}, not W or B", quoted(colour)))),
    };

    let board = Board::new(side(white, WHITE)?, side(black, BLACK)?)?;
    let board = if turn == WHITE {
        board
    } else {
        board.flipped()
    };
    let score = [
        number(blacks_score, "second score")?,
        number(whites_score, "first score")?,
    ];
    let stakes = Stakes::new(format(length)?, score)?.with_cube(cube_of(cube)?)?;

    let position = Position::new(board, turn, stakes);
    match dice {
        _ if is_doubled => position.with_double_pending(),
        "" | "00" => Ok(position),
        _ => Ok(position.with_dice(Some(dice.parse()?))),
    }
}

fn side(digits: &str, player: Player) -> Result<Side, Error> {
    let mut checkers = Vec::new();
    for symbol in digits.chars() {
        let point = match symbol.to_digit(27).map(|digit| digit as u8) {
            Some(BORNE_OFF) => continue,
            Some(digit) if player == WHITE => BAR - digit,
            Some(digit) => digit,
            None => 0,
        };
        if point == 0 || checkers.len() == CHECKERS.into() {
            return Err(invalid(format!("checkers cannot be {}", quoted(digits))));
        }
        checkers.push(point);
    }

    let count = |point| checkers.iter().filter(|&&own| own == point).count() as u8;
    Side::from_points((1..=BAR).map(|point| (point, count(point))))
}

/// Its owner, how often it has been turned, and what was last done with it.
fn cube_of(field: &str) -> Result<Cube, Error> {
    let owner = match field.as_bytes()[0] {
        b'W' => Some(WHITE),
        b'B' => Some(BLACK),
        b'N' | b'D' => None,
        _ => return Err(invalid(format!("cube is {}", quoted(field)))),
    };
    let doublings = number(&field[1..field.len() - 1], "cube")?;
    Cube::new(2_u32.saturating_pow(doublings.into()), owner)
}

/// The length has a C after it in the Crawford game, and other letters for what needs no telling.
fn format(field: &str) -> Result<Format, Error> {
    let (length, _) = field.split_once(['C', 'G', 'L']).unwrap_or((field, ""));
    Ok(match number(length, "match length")? {
        0 => Format::Money {
            jacoby: false,
            beavers: false,
        },
        length => Format::Match {
            length,
            crawford: field.contains('C'),
        },
    })
}

fn number(field: &str, what: &str) -> Result<u16, Error> {
    match field {
        "" => Ok(0),
        _ => (field.parse())
            .map_err(|_| invalid(format!("{what} is {}, not a number", quoted(field)))),
    }
}

fn invalid(why: String) -> Error {
    Error::InvalidId(format!("the OGID's {why}"))
}
