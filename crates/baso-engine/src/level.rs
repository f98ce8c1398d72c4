//! Weaker play for people to beat: a shorter search, and a weighted draw among the best few moves.

use oihan_baso::{Board, Move};
use oihan_search::Limits;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Engine, Error};

/// For each level: the nodes searched, the moves considered, and the gap in score that makes a move e times rarer.
const LEVELS: [(u64, usize, f64); 10] = [
    (1, 24, 200.0),
    (1, 12, 80.0),
    (400, 6, 60.0),
    (1_000, 4, 30.0),
    (2_000, 3, 12.0),
    (3_000, 1, 0.0),
    (8_000, 1, 0.0),
    (25_000, 1, 0.0),
    (80_000, 1, 0.0),
    (400_000, 1, 0.0),
];

/// A playing strength from 1, for beginners, to 10. It is counted in nodes, so it is the same on every machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Level(u8);

impl Level {
    /// The strongest level.
    pub const MAX: Level = Level(LEVELS.len() as u8);

    /// The level with this number.
    pub fn new(number: u32) -> Result<Level, Error> {
        let level = u8::try_from(number)
            .ok()
            .map(Level)
            .filter(|level| (Level(1)..=Level::MAX).contains(level));
        level.ok_or_else(|| {
            Error::InvalidOption(format!(
                "the level must be from 1 to {}, not {number}",
                LEVELS.len()
            ))
        })
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.0.into()
    }
}

impl Engine {
    /// The move to play: at `level` if there is one, and otherwise at full strength.
    pub fn choose(
        &mut self,
        board: &Board,
        level: Option<Level>,
        seed: u64,
        limits: &Limits,
    ) -> Result<Move, Error> {
        match level {
            Some(level) => self.play_at(board, level, seed, limits),
            None => Ok(self.play(board, limits)?.first_move()),
        }
    }

    /// A move at this level. `seed` decides among the weaker levels' choices, and `limits` may cut the search shorter.
    pub fn play_at(
        &mut self,
        board: &Board,
        level: Level,
        seed: u64,
        limits: &Limits,
    ) -> Result<Move, Error> {
        let (nodes, choices, temperature) = LEVELS[usize::from(level.0) - 1];
        let limits = limits
            .clone()
            .nodes(limits.nodes.map_or(nodes, |most| most.min(nodes)));
        let lines = self.think(board, &limits, choices, |_| {})?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(
            seed ^ board.position().key() ^ board.moves().len() as u64,
        );
        // The highest score after Gumbel noise is a draw weighted by exp(score / temperature).
        let noisy = lines.iter().filter_map(|line| {
            let noise = -(-rng.random_range(f64::MIN_POSITIVE..1.0).ln()).ln();
            Some((
                f64::from(line.score.estimate()?) + temperature * noise,
                line.first_move(),
            ))
        });
        let drawn = noisy
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|_| lines[0].score.estimate().is_some());
        Ok(drawn.map_or(lines[0].first_move(), |(_, mv)| mv))
    }
}
