//! Breakthrough: two rows of pawns race across a chess board, and the first to reach the far side
//! wins, as does taking every opposing pawn.
//!
//! A pawn steps straight or diagonally forwards, and captures only diagonally.
//!
//! A move is written as `a2a3`. A position is written as in chess, with the side to move:
//! `pppppppp/pppppppp/8/8/8/8/PPPPPPPP/PPPPPPPP w`.

use std::ops::RangeInclusive;

use oihan_search::{Evaluator, FeatureSet, Features, Game, Notation, Outcome, combined_key};

const A_FILE: u64 = 0x0101_0101_0101_0101;
const H_FILE: u64 = A_FILE << 7;

/// What a pawn is worth to the evaluation.
const PAWN: i32 = 100;

/// The rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Breakthrough;

/// The pawns, with the ranks counted from the side of the player to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    own: u64,
    other: u64,
    player: u8,
}

/// A step between two squares, which are counted as in the [`Position`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Move {
    from: u8,
    to: u8,
}

const fn rank(index: u32) -> u64 {
    0xff << (8 * index)
}

/// The squares that `pawns` could capture on, as they move up the board.
#[inline(always)]
fn attacks(pawns: u64) -> u64 {
    (pawns & !A_FILE) << 7 | (pawns & !H_FILE) << 9
}

impl Position {
    /// Appends the moves that end on `targets`, those that go farthest first.
    #[inline(always)]
    fn moves_to(&self, targets: u64, moves: &mut Vec<Move>) {
        let steps = [
            (7, (self.own & !A_FILE) << 7),
            (9, (self.own & !H_FILE) << 9),
            (8, self.own << 8 & !self.other),
        ];
        for (step, reached) in steps {
            let mut ends = reached & targets & !self.own;
            while ends != 0 {
                let to = ends.ilog2() as u8;
                let from = to - step;
                moves.push(Move { from, to });
                ends ^= 1 << to;
            }
        }
    }

    /// The opponent's pawns that are one step from winning. Nothing can block such a pawn.
    #[inline(always)]
    fn intruders(&self) -> u64 {
        self.other & rank(1)
    }

    #[inline(always)]
    fn can_win(&self) -> bool {
        self.own & rank(6) != 0
    }
}

impl Breakthrough {
    /// Two full ranks a side, with White to move.
    pub fn start(&self) -> Position {
        Position {
            own: rank(0) | rank(1),
            other: rank(6) | rank(7),
            player: 0,
        }
    }
}

impl Game for Breakthrough {
    type Position = Position;
    type Move = Move;

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.moves_to(!0, moves);
    }

    #[inline(always)]
    fn play(&self, position: &Position, Move { from, to }: Move) -> Position {
        Position {
            own: (position.other & !(1 << to)).swap_bytes(),
            other: (position.own ^ (1 << from | 1 << to)).swap_bytes(),
            player: 1 - position.player,
        }
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        (position.other & rank(0) != 0 || position.own == 0).then_some(Outcome::Loss)
    }

    /// The pawns are seen from the mover's side, so it does not matter who that is.
    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        combined_key(position.own, position.other)
    }

    #[inline(always)]
    fn bounds(&self, position: &Position) -> Option<RangeInclusive<i32>> {
        position.can_win().then_some(1..=1)
    }

    #[inline(always)]
    fn sensible_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        match position.intruders() {
            _ if position.can_win() => position.moves_to(rank(7), moves),
            0 => self.moves(position, moves),
            intruders => position.moves_to(intruders, moves),
        }
    }

    /// The foremost pawn always has a diagonal step.
    #[inline(always)]
    fn may_be_stuck(&self, _: &Position) -> bool {
        false
    }

    /// Pawns never go back, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Position) -> usize {
        0
    }

    #[inline(always)]
    fn noisy_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.moves_to(position.other, moves);
    }

    #[inline(always)]
    fn quiet_moves(&self, position: &Position, _: &[Move], moves: &mut Vec<Move>) {
        position.moves_to(!position.other, moves);
    }

    /// A capture wins a pawn, unless it can be answered by another.
    #[inline(always)]
    fn gain(&self, position: &Position, mv: Move) -> i32 {
        let defended = attacks(position.other.swap_bytes()).swap_bytes();
        PAWN * i32::from(defended & 1 << mv.to == 0)
    }

    #[inline(always)]
    fn is_threatened(&self, position: &Position) -> bool {
        position.intruders() != 0
    }

    #[inline(always)]
    fn move_id(&self, mv: Move) -> u16 {
        u16::from(mv.to) << 2 | u16::from(mv.to - mv.from - 7)
    }
}

impl Features for Breakthrough {
    #[inline(always)]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        features.insert_bits(0, position.own);
        features.insert_bits(64, position.other);
    }

    #[inline]
    fn symmetries(&self, position: &Position, images: &mut Vec<Position>) {
        let mirrored = |pawns: u64| pawns.reverse_bits().swap_bytes();
        images.push(Position {
            own: mirrored(position.own),
            other: mirrored(position.other),
            ..*position
        });
    }
}

/// Pawns, and more for those that are far advanced, are defended, or guard their first rank.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation;

impl Evaluator<Breakthrough> for Evaluation {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        const BY_RANK: [i32; 7] = [20, 0, 2, 6, 14, 30, 60];
        const DEFENDED: i32 = 4;

        let merit = |pawns: u64| {
            let count = |squares: u64| (pawns & squares).count_ones() as i32;
            let on_ranks = (0..)
                .zip(BY_RANK)
                .map(|(index, bonus)| bonus * count(rank(index)));
            PAWN * count(!0) + DEFENDED * count(attacks(pawns)) + on_ranks.sum::<i32>()
        };
        merit(position.own) - merit(position.other.swap_bytes())
    }
}

const SIDES: [&str; 2] = ["w", "b"];

impl Position {
    /// Each rank from the eighth down, with `P` for White, `p` for Black and `.` for nothing.
    fn ranks(&self) -> impl Iterator<Item = String> {
        let (white, black) = match self.player {
            0 => (self.own, self.other),
            _ => (self.other.swap_bytes(), self.own.swap_bytes()),
        };
        let symbol = move |square: u32| match 1 << square {
            bit if white & bit != 0 => 'P',
            bit if black & bit != 0 => 'p',
            _ => '.',
        };
        (0..8)
            .rev()
            .map(move |index| (8 * index..8 * index + 8).map(symbol).collect())
    }
}

impl Notation for Breakthrough {
    fn write_move(&self, position: &Position, mv: Move) -> String {
        let name = |square: u8| {
            let square = square ^ (56 * position.player);
            format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1)
        };
        name(mv.from) + &name(mv.to)
    }

    fn write_position(&self, position: &Position) -> String {
        let mut ranks = Vec::from_iter(position.ranks()).join("/");
        for run in (1..=8).rev() {
            ranks = ranks.replace(&".".repeat(run), &run.to_string());
        }
        format!("{ranks} {}", SIDES[usize::from(position.player)])
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let mut fields = text.split_whitespace();
        let mut ranks = fields.next().unwrap_or_default().to_owned();
        for run in 1..=8 {
            ranks = ranks.replace(&run.to_string(), &".".repeat(run));
        }

        let ranks: Vec<&str> = ranks.rsplit('/').collect();
        let is_rank = |rank: &&str| rank.len() == 8 && rank.chars().all(|it| "Pp.".contains(it));
        if ranks.len() != 8 || !ranks.iter().all(is_rank) {
            return Err("expected eight ranks of eight squares, with P, p and digits".into());
        }

        let squares = ranks.concat();
        let pawns = |symbol| -> u64 { squares.match_indices(symbol).map(|(at, _)| 1 << at).sum() };
        let (own, other, player) = match fields.next() {
            Some("w") => (pawns('P'), pawns('p'), 0),
            Some("b") => (pawns('p').swap_bytes(), pawns('P').swap_bytes(), 1),
            _ => return Err("expected w or b for the side to move, after the ranks".into()),
        };

        if own & rank(7) != 0 || other == 0 {
            return Err("the side to move has won already".into());
        }
        Ok(Position { own, other, player })
    }

    fn diagram(&self, position: &Position) -> String {
        let mut text = String::new();
        for (number, rank) in (1..=8).rev().zip(position.ranks()) {
            let spaced = String::from_iter(rank.chars().flat_map(|symbol| [' ', symbol]));
            text += &format!("{number}{spaced}\n");
        }
        text + "  a b c d e f g h"
    }

    fn player_to_move(&self, position: &Position) -> Option<usize> {
        Some(position.player.into())
    }

    fn player_names(&self) -> [&str; 2] {
        ["White", "Black"]
    }
}
