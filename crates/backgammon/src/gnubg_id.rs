//! GNU Backgammon's position and match IDs: little-endian bit strings in Base64.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use oihan_text::quoted;

use crate::{BAR, Board, Cube, Dice, Error, Format, Player, Position, Side, Stakes};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// One of the two kinds of ID.
struct Kind {
    name: &'static str,
    characters: usize,
    bytes: usize,
}

const POSITION_ID: Kind = Kind {
    name: "the position ID",
    characters: 14,
    bytes: 10,
};

const MATCH_ID: Kind = Kind {
    name: "the match ID",
    characters: 12,
    bytes: 9,
};

/// The cube owner that stands for the centre.
const CENTRE: u16 = 3;

/// The states of a game. Before these comes 0, for a game that has not begun.
const PLAYING: u16 = 1;
const BORNE_OFF: u16 = 2;
const RESIGNED: u16 = 3;
const PASSED: u16 = 4;

#[derive(Default)]
struct Bits {
    value: u128,
    written: u32,
}

impl Bits {
    fn decode(text: &str, kind: &Kind) -> Result<Bits, Error> {
        let invalid = |why| Error::InvalidId(format!("{} {} {why}", kind.name, quoted(text)));
        let digits = text.strip_suffix("==").unwrap_or(text);

        for (place, c) in (1..).zip(digits.chars()) {
            if !is_base64(c) {
                let why = format!("has {c:?} at character {place}, which is not Base64");
                return Err(invalid(why));
            }
        }
        if digits.len() != kind.characters {
            let expected = kind.characters;
            let why = format!("has {} characters instead of {expected}", digits.len());
            return Err(invalid(why));
        }

        let mut bytes = [0; 16];
        BASE64
            .decode_slice(digits, &mut bytes)
            .map_err(|error| invalid(error.to_string()))?;
        Ok(Bits {
            value: u128::from_le_bytes(bytes),
            written: 0,
        })
    }

    fn encode(&self, kind: &Kind) -> String {
        BASE64.encode(&self.value.to_le_bytes()[..kind.bytes])
    }

    fn put(&mut self, value: impl Into<u128>, width: u32) {
        self.value |= value.into() << self.written;
        self.written += width;
    }

    fn take(&mut self, width: u32) -> u16 {
        let field = self.value & ((1 << width) - 1);
        self.value >>= width;
        field as u16
    }

    /// Each point is a one for every checker on it, and then a zero.
    fn put_side(&mut self, side: &Side) {
        for point in 1..=BAR {
            let count = u32::from(side.on(point));
            self.put((1u32 << count) - 1, count + 1);
        }
    }

    fn take_side(&mut self) -> Result<Side, Error> {
        Side::new(std::array::from_fn(|_| {
            let count = self.value.trailing_ones();
            self.value >>= count + 1;
            count as u8
        }))
    }
}

pub(crate) fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+' || c == '/'
}

impl Board {
    /// Reads a 14-character GNU Backgammon position ID.
    pub fn from_position_id(id: &str) -> Result<Board, Error> {
        let mut bits = Bits::decode(id, &POSITION_ID)?;
        let opponent = bits.take_side()?;
        let mover = bits.take_side()?;

        if bits.value != 0 {
            return Err(Error::InvalidId(format!(
                "the position ID {} has checkers beyond the bar",
                quoted(id)
            )));
        }
        Board::new(mover, opponent)
    }

    /// The 14-character GNU Backgammon position ID.
    pub fn position_id(&self) -> String {
        let mut bits = Bits::default();
        bits.put_side(&self.opponent);
        bits.put_side(&self.mover);
        bits.encode(&POSITION_ID)
    }
}

/// The board of a word that is exactly what GNU Backgammon would write for it. An ordinary word
/// of 14 letters would have far too many checkers.
pub(crate) fn recognise_position_id(word: &str) -> Option<Board> {
    if word.len() != POSITION_ID.characters {
        return None;
    }
    let board = Board::from_position_id(word).ok()?;
    (board.position_id() == word).then_some(board)
}

/// Whether a word is a match ID with nothing in its spare bits. The high bits of the length and
/// the scores are zeros, which no ordinary word of 12 letters has.
pub(crate) fn is_match_id(word: &str) -> bool {
    if word.len() != MATCH_ID.characters || !word.contains("AA") {
        return false;
    }
    let Ok(mut bits) = Bits::decode(word, &MATCH_ID) else {
        return false;
    };
    MatchFields::take(&mut bits);
    bits.value == 0
}

/// The fields of a match ID, in their order.
struct MatchFields {
    doublings: u16,
    owner: u16,
    on_roll: u16,
    crawford: bool,
    state: u16,
    to_act: u16,
    doubled: bool,
    /// The size of the win that a player offers to give up, or 0.
    resignation: u16,
    dice: [u16; 2],
    length: u16,
    score: [u16; 2],
    jacoby: bool,
}

impl MatchFields {
    fn take(bits: &mut Bits) -> MatchFields {
        MatchFields {
            doublings: bits.take(4),
            owner: bits.take(2),
            on_roll: bits.take(1),
            crawford: bits.take(1) == 1,
            state: bits.take(3),
            to_act: bits.take(1),
            doubled: bits.take(1) == 1,
            resignation: bits.take(2),
            dice: [bits.take(3), bits.take(3)],
            length: bits.take(15),
            score: [bits.take(15), bits.take(15)],
            jacoby: bits.take(1) == 0,
        }
    }

    fn encode(&self) -> String {
        let mut bits = Bits::default();
        bits.put(self.doublings, 4);
        bits.put(self.owner, 2);
        bits.put(self.on_roll, 1);
        bits.put(self.crawford, 1);
        bits.put(self.state, 3);
        bits.put(self.to_act, 1);
        bits.put(self.doubled, 1);
        bits.put(self.resignation, 2);
        bits.put(self.dice[0], 3);
        bits.put(self.dice[1], 3);
        bits.put(self.length, 15);
        bits.put(self.score[0], 15);
        bits.put(self.score[1], 15);
        bits.put(!self.jacoby, 1);
        bits.encode(&MATCH_ID)
    }

    fn of(position: &Position) -> MatchFields {
        let stakes = &position.stakes;
        let dice = position.dice.map(|dice| [dice.high(), dice.low()]);
        let is_over = position.board.is_over();

        MatchFields {
            doublings: stakes.cube().doublings.into(),
            owner: stakes.cube().owner().map_or(CENTRE, |owner| owner as u16),
            on_roll: position.turn as u16,
            crawford: stakes.is_crawford(),
            state: if is_over { BORNE_OFF } else { PLAYING },
            to_act: position.to_act() as u16,
            doubled: position.offer.is_some(),
            resignation: 0,
            dice: dice.unwrap_or_default().map(u16::from),
            length: stakes.match_length(),
            score: stakes.score(),
            jacoby: matches!(stakes.format(), Format::Money { jacoby: true, .. }),
        }
    }

    /// What the ID tells of, if that is not a play or a double waiting to be decided.
    fn other_moment(&self, board: &Board) -> Option<String> {
        let [first, second] = self.score;
        let has_ended = self.state > PLAYING;
        if has_ended && self.length > 0 && first.max(second) >= self.length {
            return Some(format!("the match is over, at {first}-{second}"));
        }

        // A finished board speaks for itself, and is a position like any other.
        if has_ended && !board.is_over() {
            let how = match self.state {
                RESIGNED => ": a player resigned",
                PASSED => ": a double was passed",
                _ => "",
            };
            return Some(format!("the game is over{how}"));
        }

        if self.resignation > 0 && !has_ended {
            let size = ["single game", "gammon", "backgammon"][usize::from(self.resignation - 1)];
            return Some(format!(
                "the resignation of a {size} is on offer; copy the position from before it"
            ));
        }

        // Only a beaver leaves the cube with the doubler's opponent before the answer.
        let is_beavered = self.doubled && self.length == 0 && self.owner == 1 - self.on_roll;
        is_beavered.then(|| {
            let is_doublers_answer = self.to_act == self.on_roll;
            let animal = if is_doublers_answer {
                "beaver"
            } else {
                "raccoon"
            };
            format!("a {animal} is on offer; copy the position from before the double")
        })
    }

    fn position(&self, board: Board) -> Result<Position, Error> {
        let format = match self.length {
            0 => Format::Money {
                jacoby: self.jacoby,
                beavers: false,
            },
            length => Format::Match {
                length,
                crawford: self.crawford,
            },
        };
        let owner = Player::BOTH.get(usize::from(self.owner)).copied();
        let cube = Cube::new(1 << self.doublings, owner)?;
        let stakes = Stakes::new(format, self.score)?.with_cube(cube)?;

        let dice = match self.dice {
            [0, 0] => None,
            [first, second] => Some(Dice::new(first as u8, second as u8)?),
        };

        let turn = Player::BOTH[usize::from(self.on_roll)];
        let position = Position::new(board, turn, stakes).with_dice(dice);
        if self.doubled {
            position.with_double_pending()
        } else {
            Ok(position)
        }
    }
}

pub(crate) fn parse_match_id(board: Board, id: &str) -> Result<Position, Error> {
    let about = |why: &str| format!("the match ID {} {why}", quoted(id));
    let fields = MatchFields::take(&mut Bits::decode(id, &MATCH_ID)?);

    if !matches!(fields.owner, 0 | 1 | CENTRE) {
        return Err(Error::InvalidId(about("names no cube owner")));
    }
    if fields.state > PASSED {
        return Err(Error::InvalidId(about("has an unknown game state")));
    }
    if let Some(moment) = fields.other_moment(&board) {
        let why = about(&format!("says that {moment}"));
        return Err(Error::NothingToAnalyse(why));
    }
    fields.position(board)
}

impl Position {
    /// The 12-character GNU Backgammon match ID. It has no room for beavers or a cube limit.
    pub fn match_id(&self) -> String {
        MatchFields::of(self).encode()
    }

    /// `positionID:matchID`, as GNU Backgammon copies it.
    pub fn gnubg_id(&self) -> String {
        format!("{}:{}", self.board.position_id(), self.match_id())
    }
}
