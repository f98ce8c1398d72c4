//! The FIBS board line, as GNU Backgammon 1.07 reads and writes it.
//!
//! It is `board`, two names and then the numbers of a [`BoardLine`], with colons between. The line
//! belongs to one colour, which need not be the one on roll.
//!
//! It departs from FIBS in two ways. The turn stays with the player on roll while a double is on
//! offer. And the first score is that of the line's colour only then; at all other times it is the
//! other side's.

use std::array;

use oihan_backgammon::{BAR, Board, Cube, Dice, Format, Player, Position, Side, Stakes};
use oihan_files::quoted;

/// `board` and the two names.
const WORDS: usize = 3;
const NUMBERS: usize = 50;

/// Eight numbers after the direction only repeat the board, and two more follow them. Some clients
/// leave all ten out.
const OPTIONAL_NUMBERS: usize = 10;
const REPEATED_NUMBERS: usize = 8;

/// The 24 points, with a bar at each end.
const PLACES: usize = 26;

/// What FIBS gives as the length of a match without end.
const UNLIMITED_MATCH: i32 = 9999;

/// What a board line cannot say.
#[derive(Clone, Copy)]
pub struct Rules {
    pub jacoby: bool,
    pub beavers: bool,
    pub crawford: bool,
}

/// What a board line asks.
pub enum Question {
    /// What to do in this position.
    Decide(Position),
    /// How to answer a beaver or a later redouble. The cube has its value before that redouble, and
    /// belongs to the opponent of the player on roll. The line does not say which of them is asked.
    Redoubled(Position),
}

/// Why a board line could not be read.
#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    #[error("a board line has {} fields, not {}", WORDS + NUMBERS, .0)]
    Fields(usize),
    #[error("field {number} is {}, not a small number", quoted(.text))]
    Number { number: usize, text: String },
    #[error("the turn, colour or direction is 0, or a score or the cube is negative")]
    Sign,
    #[error(transparent)]
    Rules(#[from] oihan_backgammon::Error),
}

/// The numbers of a line, in their order.
struct BoardLine {
    length: i32,
    scores: [i32; 2],
    /// The checkers in each place, with the sign of their colour.
    places: [i32; PLACES],
    /// The colour on roll.
    turn: i32,
    /// The dice of the line's colour and of the other, or zeros.
    dice: [[i32; 2]; 2],
    cube: i32,
    /// For the line's colour and for the other.
    may_double: [bool; 2],
    is_doubled: bool,
    colour: i32,
    /// Negative if the line's colour moves towards place 0.
    direction: i32,
    /// The last two numbers, one for a match without the rule and one for later games.
    is_not_crawford: bool,
}

/// The line that asks about `position`, with the colour of the player on roll.
pub fn write(position: &Position) -> String {
    let board = position.board();
    let stakes = position.stakes();
    let mover = position.turn();
    let is_doubled = position.offer().is_some();

    let first_scorer = if is_doubled { mover } else { mover.other() };
    let scores = [first_scorer, first_scorer.other()].map(|player| stakes.score()[player.index()]);
    let dice = position.dice().map(|dice| [dice.high(), dice.low()]);
    let may_double = |player: Player| stakes.cube().owner() != Some(player.other());
    let sides = [board.mover(), board.opponent()];

    let mut numbers: Vec<i64> = vec![stakes.match_length().into()];
    numbers.extend(scores.map(i64::from));
    numbers.extend((0..=BAR).map(|place| checkers_in(board, place)));
    // The turn, and then both sides' dice.
    numbers.push(1);
    numbers.extend(dice.unwrap_or_default().map(i64::from));
    numbers.extend([0, 0]);

    numbers.push(stakes.cube().value().into());
    numbers.extend([may_double(mover), may_double(mover.other()), is_doubled].map(i64::from));
    // The colour, the direction, and the places of its home and its bar.
    numbers.extend([1, -1, 0, BAR.into()]);

    numbers.extend(sides.map(|side| i64::from(side.off())));
    numbers.extend(sides.map(|side| i64::from(side.bar())));
    // The checkers that can move and the forced-move flag, which nobody reads.
    numbers.extend([0, 0]);
    numbers.extend([0, i64::from(!stakes.is_crawford())]);

    let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
    format!("board:a:b:{}", numbers.join(":"))
}

/// The mover's checkers are positive. Each end holds one side's bar, and nothing borne off.
fn checkers_in(board: &Board, place: u8) -> i64 {
    let own = i64::from(board.mover().on(place));
    let opposing = i64::from(board.opponent().on(BAR - place));

    match place {
        0 => -opposing,
        BAR => own,
        _ => own - opposing,
    }
}

pub fn parse(line: &str, rules: Rules) -> Result<Question, BoardError> {
    let line = BoardLine::new(&numbers_of(line)?);
    let has_signs = line.turn != 0 && line.colour != 0 && line.direction != 0;
    if !has_signs || line.length < 0 || line.cube < 0 || line.scores.iter().any(|&n| n < 0) {
        return Err(BoardError::Sign);
    }

    let position = Position::new(line.board()?, Player::One, line.stakes(rules)?);
    let opponent_owns_cube = position.stakes().cube().owner() == Some(Player::Zero);

    Ok(match line.has_double_on_offer() {
        true if opponent_owns_cube => Question::Redoubled(position),
        true => Question::Decide(position.with_double_offered()?),
        false => Question::Decide(position.with_dice(line.dice()?)),
    })
}

fn numbers_of(line: &str) -> Result<Vec<i32>, BoardError> {
    let fields: Vec<&str> = line.split(':').collect();
    let allowed = WORDS + NUMBERS - OPTIONAL_NUMBERS..=WORDS + NUMBERS;
    if !allowed.contains(&fields.len()) {
        return Err(BoardError::Fields(fields.len()));
    }

    let small_number = |(field, number): (&&str, usize)| match field.trim().parse::<i32>() {
        Ok(value) if value.unsigned_abs() <= Cube::MAX => Ok(value),
        _ => Err(BoardError::Number {
            number,
            text: (*field).to_owned(),
        }),
    };
    fields
        .iter()
        .zip(1..)
        .skip(WORDS)
        .map(small_number)
        .collect()
}

impl BoardLine {
    fn new(numbers: &[i32]) -> BoardLine {
        let mut numbers = numbers.iter().copied();
        let mut next = || numbers.next().unwrap_or(0);

        BoardLine {
            length: next(),
            scores: [next(), next()],
            places: array::from_fn(|_| next()),
            turn: next().signum(),
            dice: [[next(), next()], [next(), next()]],
            cube: next(),
            may_double: [next() != 0, next() != 0],
            is_doubled: next() != 0,
            colour: next().signum(),
            direction: next(),
            is_not_crawford: numbers.skip(REPEATED_NUMBERS).any(|flag| flag != 0),
        }
    }

    fn mover_has_the_colour(&self) -> bool {
        self.turn == self.colour
    }

    /// FIBS shows the doubler's side of a double by letting nobody double.
    fn has_double_on_offer(&self) -> bool {
        self.is_doubled || self.may_double == [false; 2]
    }

    fn board(&self) -> Result<Board, oihan_backgammon::Error> {
        let mover_descends = (self.direction < 0) == self.mover_has_the_colour();
        let mover = self.side(self.turn, mover_descends)?;
        let opponent = self.side(-self.turn, !mover_descends)?;
        Board::new(mover, opponent)
    }

    fn side(&self, colour: i32, descends: bool) -> Result<Side, oihan_backgammon::Error> {
        let checkers_on = |point: usize| {
            let place = if descends { point } else { PLACES - 1 - point };
            let count = match self.places[place] {
                // A bar holds only one side's checkers, whatever their sign.
                count if point == usize::from(BAR) => count.abs(),
                count => (colour * count).max(0),
            };
            u8::try_from(count).unwrap_or(u8::MAX)
        };
        Side::new(array::from_fn(|index| checkers_on(index + 1)))
    }

    /// The player on roll is [`Player::One`].
    fn stakes(&self, rules: Rules) -> Result<Stakes, oihan_backgammon::Error> {
        let mut score = self.scores.map(|points| points as u16);
        if self.mover_has_the_colour() == self.has_double_on_offer() {
            score.reverse();
        }

        let format = match self.length {
            0 | UNLIMITED_MATCH => Format::Money {
                jacoby: rules.jacoby,
                beavers: rules.beavers,
            },
            length => Format::Match {
                length: length as u16,
                crawford: rules.crawford && self.is_crawford_game(),
            },
        };

        let cube = Cube::new(self.cube as u32, self.cube_owner())?;
        Stakes::new(format, score)?
            .with_cube(cube)?
            .with_cube_limit(Cube::MAX)
    }

    fn is_crawford_game(&self) -> bool {
        let is_cube_untouched = self.cube == 1 && !self.has_double_on_offer();
        self.scores.contains(&(self.length - 1)) && is_cube_untouched && !self.is_not_crawford
    }

    fn cube_owner(&self) -> Option<Player> {
        let [colour_may_double, other_may_double] = self.may_double;
        if colour_may_double == other_may_double {
            None
        } else if colour_may_double == self.mover_has_the_colour() {
            Some(Player::One)
        } else {
            Some(Player::Zero)
        }
    }

    fn dice(&self) -> Result<Option<Dice>, oihan_backgammon::Error> {
        let Some(thrown) = self.dice.into_iter().find(|&dice| dice != [0, 0]) else {
            return Ok(None);
        };

        let [first, second] = thrown.map(|die| u8::try_from(die).unwrap_or(u8::MAX));
        Dice::new(first, second).map(Some)
    }
}
