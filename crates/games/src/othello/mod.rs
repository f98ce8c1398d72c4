//! Othello: place a disc so that it encloses lines of the opponent's, which are turned over.
//!
//! A player who cannot do so passes. When neither can, the final score is the lead in discs, and the
//! empty squares go to the winner.
//!
//! A move is written as `d3` or `pass`. A position is 64 of `X`, `O` and `-` from a1 to h8, a space,
//! and the side to move. X is Black, who starts. The moves played, as in `f5d6c3`, are read too.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bitboards;
mod endgame;

use oihan_cpu::scalar;
use oihan_search::{
    Evaluator, FeatureSet, Features, Game, Notation, Outcome, combined_key, legal_moves,
};

use bitboards::{flips, neighbours, playable, transposed};

/// The move of a player who has no other.
pub const PASS: u8 = 64;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xff81_8181_8181_81ff;
/// The rules.
#[derive(Clone, Copy, Debug)]
pub struct Othello {
    /// Whether searches are told which moves to try first, and what is known near the end.
    pub hints: bool,
    /// Whether the features have the squares where each side can play, besides the discs.
    pub mobility: bool,
}

/// With both.
impl Default for Othello {
    fn default() -> Othello {
        Othello {
            hints: true,
            mobility: true,
        }
    }
}

/// The discs, as the side to move sees them. Square 0 is a1, and square 1 is b1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    own: u64,
    other: u64,
    /// Where the side to move can play. The rules and the evaluation both need it.
    playable: u64,
    player: u8,
}

impl Position {
    #[inline(always)]
    fn new(own: u64, other: u64, player: u8) -> Position {
        Position {
            own,
            other,
            playable: playable(own, other),
            player,
        }
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.playable == 0 && playable(self.other, self.own) == 0
    }

    #[inline(always)]
    fn empty(&self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    fn margin(&self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empty().count_ones() as i32
    }
}

impl Othello {
    /// The four central discs, with Black to move.
    pub fn start(&self) -> Position {
        Position::new(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, 0)
    }
}

impl Game for Othello {
    type Position = Position;
    /// A square, or [`PASS`].
    type Move = u8;

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<u8>) {
        // With no square left, the count of zeros is the pass.
        let mut squares = position.playable;
        loop {
            moves.push(squares.trailing_zeros() as u8);
            squares &= squares.wrapping_sub(1);
            if squares == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn play(&self, position: &Position, square: u8) -> Position {
        let disc = 1_u64.checked_shl(square.into()).unwrap_or(0);
        let flips = flips(position.own, position.other, square);
        let movers = position.own | disc | flips;
        Position::new(position.other ^ flips, movers, 1 - position.player)
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.final_score(position).map(Outcome::from_score)
    }

    /// The discs are seen from the mover's side, so it does not matter who that is.
    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        combined_key(position.own, position.other)
    }

    #[inline(always)]
    fn final_score(&self, position: &Position) -> Option<i32> {
        position.is_over().then(|| position.margin())
    }

    #[inline(always)]
    fn max_score(&self) -> i32 {
        64
    }

    #[inline(always)]
    fn may_be_stuck(&self, _: &Position) -> bool {
        false
    }

    /// Two passes in a row would end the game, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Position) -> usize {
        0
    }

    #[inline(always)]
    fn cutoff(&self, position: &Position, target: i32) -> Option<i32> {
        match self.hints {
            true => endgame::cutoff(position, target),
            false => None,
        }
    }

    /// All the moves, with the likeliest first.
    #[inline(always)]
    fn sensible_moves(&self, position: &Position, moves: &mut Vec<u8>) {
        if !self.hints {
            return self.moves(position, moves);
        }
        let preferred = endgame::preferred_squares(position.empty());
        let mut squares = position.playable;
        loop {
            let square = endgame::first_among(squares, preferred);
            moves.push(square);
            squares &= !1_u64.wrapping_shl(square.into());
            if squares == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn plies_left(&self, position: &Position) -> Option<u32> {
        self.hints.then(|| position.empty().count_ones())
    }

    /// Its moves, with more for a corner, and the squares where it may have one later. Its own
    /// discs count against it, and so do the opponent's corners and the discs beside them. The units
    /// are a model's.
    #[inline(always)]
    fn difficulty(&self, position: &Position) -> i32 {
        const PER_MOVE: i32 = 24;
        const PER_CORNER_MOVE: i32 = 16;
        const PER_FRONTIER: i32 = 8;
        const PER_DISC: i32 = 2;
        const PER_ANCHORED: i32 = 14;

        let count = |squares: u64| scalar(squares.count_ones().into()) as i32;
        let frontier = neighbours(position.other) & position.empty();
        let anchored = neighbours(position.other & CORNERS) & position.other & EDGES;

        let difficulty = PER_MOVE * count(position.playable)
            + PER_CORNER_MOVE * count(position.playable & CORNERS)
            + PER_FRONTIER * count(frontier)
            - PER_DISC * count(position.own)
            - PER_ANCHORED * count(anchored);
        if self.hints { difficulty } else { 0 }
    }

    #[inline(always)]
    fn promise(&self, position: &Position, square: u8) -> i32 {
        const BONUSES: [i32; 3] = [14, 4, 16];

        let disc = 1_u64.checked_shl(square.into()).unwrap_or(0);
        let preferred = endgame::preferred_squares(position.empty());
        let bonus = |index: usize| BONUSES[index] * i32::from(preferred[index] & disc != 0);
        if self.hints {
            bonus(0) + bonus(1) + bonus(2)
        } else {
            0
        }
    }

    #[inline(always)]
    fn move_id(&self, square: u8) -> u16 {
        square.into()
    }
}

impl Features for Othello {
    #[inline(always)]
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        features.insert_bits(0, position.own);
        features.insert_bits(64, position.other);
        if self.mobility {
            features.insert_bits(128, position.playable);
            features.insert_bits(192, playable(position.other, position.own));
        }
    }

    /// Flipping the ranks and the diagonal in turn leads through all eight images.
    #[inline]
    fn symmetries(&self, position: &Position, images: &mut Vec<Position>) {
        let mut image = *position;
        for step in 0..7 {
            let flip = [u64::swap_bytes, transposed][step % 2];
            image.own = flip(image.own);
            image.other = flip(image.other);
            image.playable = flip(image.playable);
            images.push(image);
        }
    }

    fn name(&self) -> String {
        let features = if self.mobility { "" } else { " by its discs" };
        format!("Othello{features}")
    }

    fn with_features_named(self, name: &str) -> Othello {
        let mobility = !self.mobility;
        let other = Othello { mobility, ..self };
        if other.name() == name { other } else { self }
    }
}

/// Having more moves than the opponent, holding corners, and keeping away from empty ones.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation;

impl Evaluator<Othello> for Evaluation {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        const MOVE: i32 = 10;
        const CORNER: i32 = 80;
        const BESIDE_EMPTY_CORNER: i32 = -40;
        /// The squares b2, g2, b7 and g7.
        const X_SQUARES: u64 = 0x0042_0000_0000_4200;

        let Position { own, other, .. } = *position;
        let lead = |own: u64, other: u64| own.count_ones() as i32 - other.count_ones() as i32;
        let open = CORNERS & !(own | other);
        let exposed = (open << 9 | open << 7 | open >> 7 | open >> 9) & X_SQUARES;

        MOVE * lead(position.playable, playable(other, own))
            + CORNER * lead(own & CORNERS, other & CORNERS)
            + BESIDE_EMPTY_CORNER * lead(own & exposed, other & exposed)
    }
}

const SYMBOLS: [char; 2] = ['X', 'O'];

impl Notation for Othello {
    fn write_move(&self, _: &Position, square: u8) -> String {
        match square {
            PASS => "pass".into(),
            _ => format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        let player = usize::from(position.player);
        let symbol = |square: u8| match 1 << square {
            bit if position.own & bit != 0 => SYMBOLS[player],
            bit if position.other & bit != 0 => SYMBOLS[1 - player],
            _ => '-',
        };
        (0..64).map(symbol).chain([' ', SYMBOLS[player]]).collect()
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        // Lists of problems end a position with a semicolon, and some write Black as a star.
        let text = text.split(';').next().unwrap_or_default().to_uppercase();
        let text = text.replace(char::is_whitespace, "").replace('*', "X");
        if text.starts_with(|file| ('A'..='H').contains(&file)) {
            return self.replay(&text.replace("PASS", ""));
        }

        let is_symbols = text.len() == 65 && text.chars().all(|symbol| "XO-.".contains(symbol));
        let player = SYMBOLS.iter().position(|&symbol| text.ends_with(symbol));
        let Some(player) = player.filter(|_| is_symbols) else {
            return Err("expected 64 of X, O and -, and then X or O for the side to move".into());
        };

        let discs_of = |player: usize| {
            let places = text[..64].match_indices(SYMBOLS[player]);
            places.map(|(square, _)| 1 << square).sum()
        };
        Ok(Position::new(
            discs_of(player),
            discs_of(1 - player),
            player as u8,
        ))
    }

    fn diagram(&self, position: &Position) -> String {
        let mut text = String::from("  a b c d e f g h");
        for (square, symbol) in self.write_position(position).char_indices().take(64) {
            if square % 8 == 0 {
                text += &format!("\n{}", square / 8 + 1);
            }
            text.extend([' ', if symbol == '-' { '.' } else { symbol }]);
        }
        text
    }

    fn player_to_move(&self, position: &Position) -> Option<usize> {
        Some(position.player.into())
    }

    fn player_names(&self) -> [&str; 2] {
        ["Black", "White"]
    }
}

impl Othello {
    /// The position after some squares, with the passes between them left out.
    fn replay(&self, squares: &str) -> Result<Position, String> {
        let mut position = self.start();
        for (number, word) in (1..).zip(squares.as_bytes().chunks(2)) {
            if position.playable == 0 {
                position = self.play(&position, PASS);
            }

            let legal = legal_moves(self, &position);
            let square = self.parse_move(&position, &legal, &String::from_utf8_lossy(word));
            position = self.play(
                &position,
                square.map_err(|why| format!("move {number}: {why}"))?,
            );
        }
        Ok(position)
    }
}
