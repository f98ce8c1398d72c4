//! Clobber: move a stone onto an opposing one beside it, which is removed. A player who cannot loses.

use oihan_search::{FeatureSet, Features, Game, Notation, Outcome, combined_key};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

#[derive(Clone, Copy)]
pub struct Clobber {
    files: u8,
    ranks: u8,
}

/// The stones, as the side to move sees them. Bit 0 is a1, and bit 8 is a2.
#[derive(Clone, Copy)]
pub struct Position {
    own: u64,
    other: u64,
}

impl Position {
    /// For each step, the opposing stones that it can reach.
    #[inline]
    fn targets(&self) -> [(i8, u64); 4] {
        let Position { own, other } = *self;
        [
            (1, own << 1 & !FILE_A & other),
            (-1, own >> 1 & !FILE_H & other),
            (8, own << 8 & other),
            (-8, own >> 8 & other),
        ]
    }
}

impl Clobber {
    pub fn new(files: u8, ranks: u8) -> Result<Clobber, &'static str> {
        match (files, ranks) {
            (1..=8, 1..=8) => Ok(Clobber { files, ranks }),
            _ => Err("files and ranks must be from 1 to 8"),
        }
    }

    /// A full board, in the pattern of a chess board.
    pub fn start(&self) -> Position {
        const DARK: u64 = 0xaa55_aa55_aa55_aa55;

        let board: u64 = self.rows().flatten().sum();
        Position {
            own: board & DARK,
            other: board & !DARK,
        }
    }

    /// Each square's bit, from the top rank down.
    fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = u64>> {
        let row = |rank: u8| (0..self.files).map(move |file| 1 << (8 * rank + file));
        (0..self.ranks).rev().map(row)
    }
}

impl Game for Clobber {
    type Position = Position;
    /// From one square to another.
    type Move = [u8; 2];

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<[u8; 2]>) {
        for (step, mut targets) in position.targets() {
            while targets != 0 {
                let to = targets.trailing_zeros() as u8;
                moves.push([to.wrapping_add_signed(-step), to]);
                targets &= targets - 1;
            }
        }
    }

    #[inline]
    fn play(&self, position: &Position, [from, to]: [u8; 2]) -> Position {
        Position {
            own: position.other ^ 1 << to,
            other: position.own ^ 1 << from ^ 1 << to,
        }
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let is_stuck = position.targets().iter().all(|&(_, targets)| targets == 0);
        is_stuck.then_some(Outcome::Loss)
    }

    #[inline]
    fn key(&self, position: &Position) -> u64 {
        combined_key(position.own, position.other)
    }
}

impl Features for Clobber {
    #[inline]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        features.insert_bits(0, position.own);
        features.insert_bits(64, position.other);
    }

    fn name(&self) -> String {
        format!("Clobber {}x{}", self.files, self.ranks)
    }
}

/// A position is its rows, with `x` for the side to move and `o` for the other: `xo/.x`.
impl Notation for Clobber {
    fn write_move(&self, _: &Position, squares: [u8; 2]) -> String {
        let name = |square: u8| format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1);
        squares.map(name).concat()
    }

    fn write_position(&self, position: &Position) -> String {
        let symbol = |bit| match (position.own & bit, position.other & bit) {
            (0, 0) => '.',
            (0, _) => 'o',
            _ => 'x',
        };
        let rows = self.rows().map(|row| String::from_iter(row.map(symbol)));
        Vec::from_iter(rows).join("/")
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let stones = |wanted| {
            let squares = self
                .rows()
                .flatten()
                .zip(text.chars().filter(|&it| it != '/'));
            squares
                .filter_map(|(bit, symbol)| (symbol == wanted).then_some(bit))
                .sum()
        };
        let position = Position {
            own: stones('x'),
            other: stones('o'),
        };

        match self.write_position(&position) == text {
            true => Ok(position),
            false => Err(format!(
                "expected {} rows of {} of x, o and .",
                self.ranks, self.files
            )),
        }
    }
}
