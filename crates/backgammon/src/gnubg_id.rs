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

#[derive(Default)]
struct Bits {
    value: u128,
    written: u32,
}

impl Bits {
    fn decode(text: &str, what: &str, characters: usize) -> Result<Bits, Error> {
        let invalid = |why: String| Error::InvalidId(format!("{what} {} {why}", quoted(text)));
        let digits = text.strip_suffix("==").unwrap_or(text);
        let stray = digits
            .chars()
            .enumerate()
            .find(|(_, c)| !alphabet::STANDARD.as_str().contains(*c));
        if let Some((index, c)) = stray {
            return Err(invalid(format!(
                "has {c:?} at character {}, which is not Base64",
                index + 1
            )));
        }
        if digits.len() != characters {
            return Err(invalid(format!(
                "has {} characters instead of {characters}",
                digits.len()
            )));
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

    fn encode(&self, bytes: usize) -> String {
        BASE64.encode(&self.value.to_le_bytes()[..bytes])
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

    fn take_side(&mut self) -> Result<Side, Error> {
        Side::new(std::array::from_fn(|_| {
            let count = self.value.trailing_ones();
            self.value >>= count + 1;
            count as u8
        }))
    }
}

impl Board {
    /// Reads a 14-character GNU Backgammon position ID.
    pub fn from_position_id(id: &str) -> Result<Board, Error> {
        let mut bits = Bits::decode(id, "the position ID", 14)?;
        let (opponent, mover) = (bits.take_side()?, bits.take_side()?);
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
        for side in [&self.opponent, &self.mover] {
            for count in (1..=BAR).map(|point| side.on(point)) {
                bits.put((1u32 << count) - 1, u32::from(count) + 1);
            }
        }
        bits.encode(10)
    }
}

fn player(bit: u16) -> Player {
    if bit == 0 { Player::Zero } else { Player::One }
}

pub(crate) fn parse_match_id(board: Board, id: &str) -> Result<Position, Error> {
    let mut bits = Bits::decode(id, "the match ID", 12)?;
    let [
        doublings,
        owner,
        turn,
        crawford,
        state,
        _to_act,
        doubled,
        _resigned,
        first,
        second,
    ] = [4, 2, 1, 1, 3, 1, 1, 2, 3, 3].map(|width| bits.take(width));
    let [length, score_zero, score_one, no_jacoby] = [15, 15, 15, 1].map(|width| bits.take(width));
    let invalid = |why: &str| {
        Err(Error::InvalidId(format!(
            "the match ID {} {why}",
            quoted(id)
        )))
    };
    let owner = match owner {
        0 | 1 => Some(player(owner)),
        3 => None,
        _ => return invalid("names no cube owner"),
    };
    if state > 4 {
        return invalid("has an unknown game state");
    }
    let format = match length {
        0 => Format::Money {
            jacoby: no_jacoby == 0,
            beavers: false,
        },
        _ => Format::Match {
            length,
            crawford: crawford == 1,
        },
    };
    let stakes = Stakes::new(format, [score_zero, score_one])?
        .with_cube(Cube::new(1 << doublings, owner)?)?;
    let dice = if first == 0 && second == 0 {
        None
    } else {
        Some(Dice::new(first as u8, second as u8)?)
    };
    let position = Position::new(board, player(turn), stakes).with_dice(dice);
    if doubled == 1 {
        crate::xgid::doubled(position)
    } else {
        Ok(position)
    }
}

impl Position {
    /// The 12-character GNU Backgammon match ID. It has no room for beavers or a cube limit.
    pub fn match_id(&self) -> String {
        let (stakes, doubled) = (&self.stakes, self.offer.is_some());
        let to_act = if doubled {
            self.turn.other()
        } else {
            self.turn
        };
        let mut bits = Bits::default();
        bits.put(stakes.cube().doublings, 4);
        bits.put(stakes.cube().owner().map_or(3, |owner| owner as u8), 2);
        bits.put(self.turn as u8, 1);
        bits.put(stakes.is_crawford(), 1);
        bits.put(if self.board.is_over() { 2u8 } else { 1 }, 3);
        bits.put(to_act as u8, 1);
        bits.put(doubled, 1);
        bits.put(0u8, 2);
        bits.put(self.dice.map_or(0, Dice::high), 3);
        bits.put(self.dice.map_or(0, Dice::low), 3);
        bits.put(stakes.match_length(), 15);
        bits.put(stakes.score()[0], 15);
        bits.put(stakes.score()[1], 15);
        bits.put(
            !matches!(stakes.format(), Format::Money { jacoby: true, .. }),
            1,
        );
        bits.encode(9)
    }

    /// `positionID:matchID`, as GNU Backgammon copies it.
    pub fn gnubg_id(&self) -> String {
        format!("{}:{}", self.board.position_id(), self.match_id())
    }
}
