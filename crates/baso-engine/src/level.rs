//! Weaker play for people to beat: a shorter search, and a weighted draw among the best few moves.

use oihan_baso::{Board, Move};
use oihan_search::Limits;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Engine, Error, Line};

/// How a level holds the engine back.
#[derive(Clone, Copy)]
struct Handicap {
    /// The most nodes searched.
    nodes: u64,
    /// How many of the best moves are drawn from.
    choices: usize,
    /// The gap in score that makes a move e times rarer.
    temperature: f64,
}

impl Handicap {
    const fn drawing(nodes: u64, choices: usize, temperature: f64) -> Handicap {
        Handicap {
            nodes,
            choices,
            temperature,
        }
    }

    const fn best_after(nodes: u64) -> Handicap {
        Handicap::drawing(nodes, 1, 0.0)
    }
}

/// Spaced so that each level scores about 90% or more against the one below. Fewer nodes alone do
/// not make the network weak enough for a beginner, so the first five also draw lots.
const HANDICAPS: [Handicap; 10] = [
    Handicap::drawing(1, 24, 200.0),
    Handicap::drawing(1, 12, 80.0),
    Handicap::drawing(400, 6, 60.0),
    Handicap::drawing(1_000, 4, 30.0),
    Handicap::drawing(2_000, 3, 12.0),
    Handicap::best_after(3_000),
    Handicap::best_after(8_000),
    Handicap::best_after(25_000),
    Handicap::best_after(80_000),
    Handicap::best_after(400_000),
];

/// A playing strength from 1, for beginners, to 10. It is counted in nodes, so it is the same on
/// every machine.
///
/// ```
/// use oihan_baso::Board;
/// use oihan_baso_engine::{Engine, Level};
/// use oihan_search::Limits;
///
/// let mut board = Board::default();
/// let seed = 1;
/// let level = Some(Level::new(3)?);
/// let mv = Engine::default().choose(&board, level, seed, &Limits::new(), |_| {})?;
/// board.push(mv)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Level(u8);

impl Level {
    /// The strongest level.
    pub const MAX: Level = Level(HANDICAPS.len() as u8);

    /// The level with this number.
    pub fn new(number: u32) -> Result<Level, Error> {
        let most = Level::MAX.number();
        if !(1..=most).contains(&number) {
            return Err(Error::InvalidOption(format!(
                "the level must be from 1 to {most}, not {number}"
            )));
        }
        Ok(Level(number as u8))
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    fn handicap(self) -> Handicap {
        HANDICAPS[usize::from(self.0) - 1]
    }
}

impl Engine {
    /// The move to play: at `level` if there is one, and otherwise at full strength. `seed` decides
    /// among the weaker levels' choices, and `progress` is called with the lines after each depth.
    pub fn choose(
        &mut self,
        board: &Board,
        level: Option<Level>,
        seed: u64,
        limits: &Limits,
        progress: impl FnMut(&[Line]),
    ) -> Result<Move, Error> {
        let Some(level) = level else {
            return Ok(self.think(board, limits, 1, progress)?[0].first_move());
        };

        let handicap = level.handicap();
        let nodes = handicap.nodes.min(limits.nodes.unwrap_or(u64::MAX));
        let limits = limits.clone().nodes(nodes);
        let lines = self.think(board, &limits, handicap.choices, progress)?;

        // The ply is mixed in so that a position that comes back gets a new draw.
        let seed = seed ^ board.position().key() ^ board.moves().len() as u64;
        Ok(draw(&lines, handicap.temperature, seed))
    }
}

/// Draws a line's move with a chance in proportion to `exp(score / temperature)`.
fn draw(lines: &[Line], temperature: f64, seed: u64) -> Move {
    let mut drawn = lines[0].first_move();

    // Even the weakest level takes a win that it has seen, and puts off a loss.
    if lines[0].score.estimate().is_none() {
        return drawn;
    }

    // Taking the highest score after Gumbel noise is that draw, with no sum to normalise.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut highest = f64::NEG_INFINITY;
    for line in lines {
        let uniform: f64 = rng.random_range(f64::MIN_POSITIVE..1.0);
        let gumbel = -(-uniform.ln()).ln();
        let Some(estimate) = line.score.estimate() else {
            continue;
        };

        let noisy = f64::from(estimate) + temperature * gumbel;
        if noisy >= highest {
            highest = noisy;
            drawn = line.first_move();
        }
    }
    drawn
}
