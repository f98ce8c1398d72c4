//! The FIBS board line, as GNU Backgammon 1.07 reads and writes it.
//!
//! After `board` and two names come: match length, two scores, 26 places, turn, four dice, cube, two may-double flags,
//! doubled, colour, direction, eight fields that repeat the board, and two flags that are both 0 in the Crawford game.
//!
//! It departs from FIBS in two ways. The turn stays with the player on roll while a double is on offer. And the first
//! score is that of the side with the line's colour only then; at all other times it is the other side's.

use oihan_backgammon::{BAR, Board, Cube, Dice, Format, Player, Position, Side, Stakes};
use oihan_files::quoted;

const NUMBERS: usize = 50;

/// What a board line cannot say.
#[derive(Clone, Copy)]
pub struct Rules {
    pub jacoby: bool,
    pub beavers: bool,
    pub crawford: bool,
}

pub enum Question {
    Decide(Position),
    /// The player on roll has doubled and been beavered.
    Beavered,
}

pub fn write(position: &Position) -> String {
    let (board, stakes, turn) = (position.board(), position.stakes(), position.turn());
    let count = |place: u8| {
        let (own, other) = (board.mover().on(place), board.opponent().on(BAR - place));
        i32::from(if place == 0 { 0 } else { own })
            - i32::from(if place == BAR { 0 } else { other })
    };
    let places: String = (0..=BAR)
        .map(|place| format!("{}:", count(place)))
        .collect();
    let doubled = position.offer().is_some();
    let [first, second] = if doubled {
        [turn, turn.other()]
    } else {
        [turn.other(), turn]
    }
    .map(|player| stakes.score()[player.index()]);
    let (high, low) = position
        .dice()
        .map_or((0, 0), |dice| (dice.high(), dice.low()));
    let [may, other_may] =
        [turn, turn.other()].map(|player| u8::from(stakes.cube().owner() != Some(player.other())));
    let (length, cube, doubled, not_crawford) = (
        stakes.match_length(),
        stakes.cube().value(),
        u8::from(doubled),
        u8::from(!stakes.is_crawford()),
    );
    let offs = format!(
        "{}:{}:{}:{}",
        board.mover().off(),
        board.opponent().off(),
        board.mover().bar(),
        board.opponent().bar()
    );
    format!(
        "board:a:b:{length}:{first}:{second}:{places}1:{high}:{low}:0:0:{cube}:{may}:{other_may}:{doubled}:1:-1:0:25:{offs}:0:0:0:{not_crawford}"
    )
}

fn parse_board(
    places: &[i32],
    sign: i32,
    descending: bool,
) -> Result<Board, oihan_backgammon::Error> {
    let side = |sign: i32, descending: bool| {
        let count = |index: usize| {
            (sign * places[if descending { index + 1 } else { 24 - index }]).clamp(0, 255) as u8
        };
        Side::new(std::array::from_fn(count))
    };
    Board::new(side(sign, descending)?, side(-sign, !descending)?)
}

pub fn parse(line: &str, rules: Rules) -> Result<Question, String> {
    let fields: Vec<&str> = line.split(':').collect();
    if fields.len() != NUMBERS + 3 || fields[0] != "board" {
        return Err(format!(
            "a board line has {} fields, not {}",
            NUMBERS + 3,
            fields.len()
        ));
    }
    let number = |(index, field): (usize, &&str)| {
        let number = field
            .trim()
            .parse::<i32>()
            .ok()
            .filter(|number| number.unsigned_abs() <= 1 << 15);
        number.ok_or_else(|| {
            format!(
                "field {} is {}, not a small number",
                index + 1,
                quoted(field)
            )
        })
    };
    let numbers = fields
        .iter()
        .enumerate()
        .skip(3)
        .map(number)
        .collect::<Result<Vec<_>, _>>()?;
    let &[
        length,
        first,
        second,
        ref places @ ..,
        turn,
        a,
        b,
        c,
        d,
        cube,
        may,
        other_may,
        doubled,
        colour,
        direction,
    ] = &numbers[..40]
    else {
        return Err("the board line is cut short".into());
    };
    if turn == 0 || colour == 0 || direction == 0 || length.min(first).min(second) < 0 {
        return Err("the turn, colour or direction is 0, or a score is negative".into());
    }
    let (has_colour, doubled) = (
        turn.signum() == colour.signum(),
        doubled != 0 || (may, other_may) == (0, 0),
    );
    let (may, other_may) = if has_colour {
        (may != 0, other_may != 0)
    } else {
        (other_may != 0, may != 0)
    };
    if doubled && !may && other_may {
        return Ok(Question::Beavered);
    }
    let build = || {
        let board = parse_board(places, turn.signum(), (direction < 0) == has_colour)?;
        let score = if has_colour == doubled {
            [second, first]
        } else {
            [first, second]
        }
        .map(|points| points as u16);
        let crawford = rules.crawford
            && numbers[48..] == [0, 0]
            && first.max(second) == length - 1
            && cube == 1
            && !doubled;
        let format = match length {
            0 | 9999 => Format::Money {
                jacoby: rules.jacoby,
                beavers: rules.beavers,
            },
            _ => Format::Match {
                length: length as u16,
                crawford,
            },
        };
        let owner = (may != other_may).then_some(if may { Player::One } else { Player::Zero });
        let stakes = Stakes::new(format, score)?
            .with_cube(Cube::new(cube.unsigned_abs(), owner)?)?
            .with_cube_limit(Cube::MAX)?;
        let position = Position::new(board, Player::One, stakes);
        let die = |die: i32| u8::try_from(die).unwrap_or(u8::MAX);
        match [(a, b), (c, d)].into_iter().find(|&dice| dice != (0, 0)) {
            _ if doubled => position.with_double_offered(),
            Some((first, second)) => {
                Ok(position.with_dice(Some(Dice::new(die(first), die(second))?)))
            }
            None => Ok(position),
        }
    };
    build()
        .map(Question::Decide)
        .map_err(|error| error.to_string())
}
