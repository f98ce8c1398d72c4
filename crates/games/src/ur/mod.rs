//! The Royal Game of Ur, by Irving Finkel's rules.
//!
//! Each player races their pieces along a track of 14 squares, of which 5 to 12 are shared. Landing
//! on an opposing piece sends it back. A rosette gives another turn, and the shared one is safe. A
//! piece leaves the track only by an exact roll.
//!
//! A move is written as `3-5` or `pass`. Pieces wait on square 0 and finish on 15. A position is the
//! squares of Light's pieces, those of Dark's, and the side to move: `0,0,3,15 0,0,0,8 L`.

mod numbering;

use std::iter::repeat_n;

use oihan_search::{
    DiceGame, Error, FeatureSet, Features, List, Notation, Numbering, Outcome, WithDice,
};

/// The pieces that each player usually has, and the most.
pub const USUAL_PIECES: u32 = 7;

const HOME: u8 = 15;
const SHARED: u16 = 0b0001_1111_1110_0000;
const ROSETTES: u16 = 1 << 4 | 1 << 8 | 1 << 14;

/// The rules.
#[derive(Clone, Copy, Debug)]
pub struct Ur {
    pieces: u8,
}

impl Default for Ur {
    fn default() -> Ur {
        Ur {
            pieces: USUAL_PIECES as u8,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
struct Side {
    /// A bit for each square of the track.
    on_track: u16,
    finished: u8,
}

impl Side {
    #[inline]
    fn key(self) -> u64 {
        u64::from(self.on_track) << 3 | u64::from(self.finished)
    }

    /// The squares that its pieces have covered.
    #[inline]
    fn progress(self) -> u32 {
        // Each mask has the squares with one bit of their number set.
        let with = |mask: u16| (self.on_track & mask).count_ones();
        let on_track = with(0xaaaa) + 2 * with(0xcccc) + 4 * with(0xf0f0) + 8 * with(0xff00);
        on_track + u32::from(self.finished * HOME)
    }
}

/// The pieces before a roll, as the side to move sees them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Position {
    own: Side,
    other: Side,
    player: u8,
}

/// What a player does with a roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Move {
    /// A piece moves on.
    Advance {
        /// The square that it leaves.
        from: u8,
        /// The square that it reaches.
        to: u8,
    },
    /// None can.
    Pass,
}

impl Ur {
    /// The game with this many `pieces` a side, from 1 to 7.
    pub fn new(pieces: u32) -> Result<Ur, Error> {
        if !(1..=USUAL_PIECES).contains(&pieces) {
            let why = format!("pieces must be from 1 to {USUAL_PIECES}, not {pieces}");
            return Err(Error::InvalidOption(why));
        }
        Ok(Ur {
            pieces: pieces as u8,
        })
    }

    /// Every piece waiting, with Light to roll.
    pub fn start(&self) -> Position {
        Position::default()
    }

    #[inline]
    fn waiting(&self, side: Side) -> u8 {
        self.pieces - side.finished - side.on_track.count_ones() as u8
    }
}

impl DiceGame for Ur {
    type Position = Position;
    /// How many of four two-sided dice show their mark.
    type Roll = u8;
    type Move = Move;

    /// The likeliest come first, which lets Star pruning stop soonest.
    #[inline]
    fn rolls(&self, _: &Position, rolls: &mut List<(u8, f64)>) {
        rolls.extend_from_slice(&[(2, 6.0), (1, 4.0), (3, 4.0), (4, 1.0), (0, 1.0)]);
    }

    #[inline]
    fn moves(&self, &Position { own, other, .. }: &Position, roll: u8, moves: &mut List<Move>) {
        let starts = own.on_track | u16::from(self.waiting(own) > 0);
        let blocked = own.on_track | other.on_track & SHARED & ROSETTES;
        let mut targets = starts << roll & !blocked;
        if roll == 0 || targets == 0 {
            return moves.push(Move::Pass);
        }

        while targets != 0 {
            let to = targets.ilog2() as u8;
            let from = to - roll;
            moves.push(Move::Advance { from, to });
            targets ^= 1 << to;
        }
    }

    #[inline]
    fn play(&self, position: &Position, mv: Move) -> Position {
        let mut next = *position;
        if let Move::Advance { from, to } = mv {
            next.own.on_track &= !(1 << from);
            next.other.on_track &= !(1 << to & SHARED);
            match to {
                HOME => next.own.finished += 1,
                _ => next.own.on_track |= 1 << to,
            }
            if 1 << to & ROSETTES != 0 {
                return next;
            }
        }

        Position {
            own: next.other,
            other: next.own,
            player: 1 - next.player,
        }
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        (position.other.finished == self.pieces).then_some(Outcome::Loss)
    }

    /// Both players have the same track, so it does not matter which is to move.
    #[inline]
    fn key(&self, position: &Position) -> u64 {
        position.own.key() << 32 | position.other.key()
    }

    #[inline]
    fn player(&self, position: &Position) -> Option<usize> {
        Some(position.player.into())
    }

    fn numbering(&self) -> Option<&dyn Numbering<Position>> {
        Some(numbering::of(self.pieces))
    }
}

impl Features<WithDice> for Ur {
    /// Each side's squares, and how many of its pieces have finished.
    #[inline]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        for (first, side) in [(0, position.own), (32, position.other)] {
            features.insert_bits(first, side.on_track.into());
            features.insert(first + 16 + usize::from(side.finished));
        }
    }

    fn name(&self) -> String {
        match self.pieces.into() {
            USUAL_PIECES => "Ur".into(),
            pieces => format!("Ur: pieces={pieces}"),
        }
    }
}

/// From -1 for a loss to 1 for a win: a guess from the lead in the race.
#[inline]
pub fn evaluate(position: &Position) -> f64 {
    /// A lead of this many squares counts as half a win.
    const TELLING_LEAD: f64 = 12.0;

    let lead = f64::from(position.own.progress()) - f64::from(position.other.progress());
    lead / (lead.abs() + TELLING_LEAD)
}

const SIDES: [&str; 2] = ["L", "D"];

impl Position {
    /// Light's pieces and Dark's.
    fn sides(&self) -> [Side; 2] {
        match self.player {
            0 => [self.own, self.other],
            _ => [self.other, self.own],
        }
    }
}

impl Notation<WithDice> for Ur {
    fn write_move(&self, _: &Position, mv: Move) -> String {
        match mv {
            Move::Advance { from, to } => format!("{from}-{to}"),
            Move::Pass => "pass".into(),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        let [light, dark] = position.sides().map(|side| {
            let squares = repeat_n(0, self.waiting(side).into())
                .chain((1..HOME).filter(|square| side.on_track >> square & 1 == 1))
                .chain(repeat_n(HOME, side.finished.into()));
            Vec::from_iter(squares.map(|square| square.to_string())).join(",")
        });
        format!("{light} {dark} {}", SIDES[usize::from(position.player)])
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let text = text.to_uppercase().replace(", ", ",");
        let (own, other, player) = match Vec::from_iter(text.split_whitespace())[..] {
            [light, dark, "L"] => (self.parse_side(light)?, self.parse_side(dark)?, 0),
            [light, dark, "D"] => (self.parse_side(dark)?, self.parse_side(light)?, 1),
            _ => return Err("expected each side's squares, and then L or D to move".into()),
        };

        if own.on_track & other.on_track & SHARED != 0 {
            return Err("both sides have a piece on one shared square".into());
        }
        if own.finished == self.pieces {
            return Err("the side to move has won already".into());
        }
        Ok(Position { own, other, player })
    }

    /// Each side's track is a row, with a star for an empty rosette.
    fn diagram(&self, position: &Position) -> String {
        let mut text = String::from_iter((0..=HOME).map(|square| format!("{square:3}")));
        for (side, symbol) in position.sides().into_iter().zip(SIDES) {
            text += &format!("\n{:3}", self.waiting(side));
            for square in 1..HOME {
                text += "  ";
                text += match 1 << square {
                    bit if side.on_track & bit != 0 => symbol,
                    bit if ROSETTES & bit != 0 => "*",
                    _ => ".",
                };
            }
            text += &format!("{:3}  {symbol}", side.finished);
        }
        text
    }

    fn player_names(&self) -> [&str; 2] {
        ["Light", "Dark"]
    }
}

impl Ur {
    fn parse_side(&self, squares: &str) -> Result<Side, String> {
        if squares.split(',').count() != self.pieces.into() {
            return Err(format!("each side has {} pieces", self.pieces));
        }

        let mut side = Side::default();
        for square in squares.split(',') {
            match square.parse::<u8>() {
                Ok(0) => {}
                Ok(HOME) => side.finished += 1,
                Ok(square @ ..HOME) if side.on_track >> square & 1 == 0 => {
                    side.on_track |= 1 << square;
                }
                Ok(square @ ..HOME) => return Err(format!("square {square} has two pieces")),
                _ => return Err(format!("a square is a number from 0 to {HOME}")),
            }
        }
        Ok(side)
    }
}
