//! Weaker play for people to beat: a shorter search, and a weighted draw among the best moves.

use fastrand::Rng;

use super::{Analysis, Board, Engine, Line, Progress, State};
use crate::hashing::tagged;
use crate::{Error, Limits};

pub(super) const LEVELS: usize = 10;

/// No more moves than this are drawn from.
pub(super) const ALL_LINES: usize = 64;

/// How a level holds the engine back.
#[derive(Clone, Copy)]
struct Handicap {
    /// The most nodes searched. With 1, the engine only glances at each move.
    nodes: u64,
    /// How many of the best moves are drawn from.
    choices: usize,
    /// The draw gives away this share of the value that random moves would.
    carelessness: f64,
}

const fn handicap(nodes: u64, choices: usize, carelessness: f64) -> Handicap {
    Handicap {
        nodes,
        choices,
        carelessness,
    }
}

/// Fewer nodes alone do not make a good evaluation weak enough for a beginner.
const WITHOUT_DICE: [Handicap; LEVELS] = [
    handicap(1, ALL_LINES, 0.65),
    handicap(1, ALL_LINES, 0.22),
    handicap(400, 6, 0.3),
    handicap(1_000, 5, 0.17),
    handicap(2_000, 4, 0.06),
    handicap(3_000, 1, 0.0),
    handicap(8_000, 1, 0.0),
    handicap(25_000, 1, 0.0),
    handicap(80_000, 1, 0.0),
    handicap(400_000, 1, 0.0),
];

/// With dice, a result follows the value given away. The first roll of look-ahead can gain more than
/// any one step should, so it comes while the draw still hides it.
const WITH_DICE: [Handicap; LEVELS] = [
    handicap(1, ALL_LINES, 0.8),
    handicap(100, ALL_LINES, 0.77),
    handicap(100, ALL_LINES, 0.65),
    handicap(100, ALL_LINES, 0.53),
    handicap(150, ALL_LINES, 0.41),
    handicap(200, ALL_LINES, 0.3),
    handicap(300, ALL_LINES, 0.2),
    handicap(500, ALL_LINES, 0.12),
    handicap(1_500, ALL_LINES, 0.06),
    handicap(10_000, 1, 0.0),
];

/// MCTS draws its own lots, and with a few simulations it is close to random.
const SIMULATIONS: [u64; LEVELS] = [6, 18, 45, 110, 280, 750, 2_000, 5_500, 15_000, 40_000];

/// A playing strength from 1, for beginners, to 10. It is counted in nodes, so it is the same on
/// every machine.
///
/// ```
#[doc = include_str!("../doc/stones.md")]
#[doc = include_str!("../doc/stones_notation.md")]
/// use oihan_search::Limits;
/// use oihan_search::any::{AnyGame, Driver, Level};
///
/// let game = AnyGame::new("Stones", Stones, 11, |_: &u8| 0);
/// let mut engine = game.engine(Driver::default())?;
/// let mut board = game.board();
///
/// let seed = 1;
/// let action = Level::new(7)?.choose(&mut engine, &board, seed, &Limits::new())?;
/// board.push(action)?;
/// assert_eq!(board.state().to_string(), "8");
/// # Ok::<(), oihan_search::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Level(u8);

/// Level 3, which a newcomer can beat after a few games.
impl Default for Level {
    fn default() -> Level {
        Level(3)
    }
}

impl Level {
    /// The strongest level.
    pub const MAX: Level = Level(LEVELS as u8);

    /// The level with this number.
    pub fn new(number: u32) -> Result<Level, Error> {
        let most = Level::MAX.number() as usize;
        crate::error::check_range("the level", number as usize, 1..=most)?;
        Ok(Level(number as u8))
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// The move that `engine` makes at this level, after any roll. `seed` decides among the weaker
    /// levels' choices, and `limits` may end the search sooner.
    pub fn choose(
        self,
        engine: &mut dyn Engine,
        board: &Board,
        seed: u64,
        limits: &Limits,
    ) -> Result<usize, Error> {
        let line = self.think(engine, board, seed, limits, &mut |_| Ok(()))?;
        Ok(line.pv[0])
    }

    /// [`Level::choose`], with the move's line and with reports of the search.
    pub fn think(
        self,
        engine: &mut dyn Engine,
        board: &Board,
        seed: u64,
        limits: &Limits,
        progress: Progress<Analysis>,
    ) -> Result<Line, Error> {
        let game = board.game();
        let index = usize::from(self.0) - 1;
        let at_most = |nodes: u64| {
            let nodes = nodes.min(limits.nodes.unwrap_or(nodes));
            limits.clone().nodes(nodes)
        };

        // The ply is mixed in so that a position that comes back gets a new draw.
        let seed = tagged(seed ^ board.state().key(), board.actions().len() as u64);

        // Only MCTS counts visits.
        let glance = engine.think(board, &at_most(1), 1, &mut |_| Ok(()))?;
        if best_of(&glance.lines)?.visits.is_some() {
            engine.reset(seed);
            let found = engine.think(board, &at_most(SIMULATIONS[index]), 1, progress)?;
            return best_of(&found.lines).cloned();
        }

        let handicap = match game.has_dice() {
            true => WITH_DICE[index],
            false => WITHOUT_DICE[index],
        };
        let found = engine.think(board, &at_most(handicap.nodes), handicap.choices, progress)?;
        let best = best_of(&found.lines)?;
        if found.lines.len() == 1 {
            return Ok(best.clone());
        }

        let temperature = game.temperature(index, handicap.carelessness)?;
        let weights = shortfalls(&found.lines).map(|shortfall| (-shortfall / temperature).exp());
        let rank = draw(&Vec::from_iter(weights), seed);
        Ok(found.lines[rank.unwrap_or(0)].clone())
    }
}

impl State {
    /// The roll that `seed` throws, where the dice are yet to be thrown.
    pub fn draw_roll(&self, seed: u64) -> Option<usize> {
        draw(&self.roll_weights(), seed)
    }
}

fn best_of(lines: &[Line]) -> Result<&Line, Error> {
    let why = "a level chooses a move after the roll, with an engine that plays";
    lines
        .first()
        .ok_or_else(|| Error::InvalidOption(why.into()))
}

/// How much less than the best each of the lines is worth, up to the first with a forced result.
/// So even the weakest level takes a win that it has seen, and puts off a loss.
pub(super) fn shortfalls(lines: &[Line]) -> impl Iterator<Item = f64> {
    let is_open = |line: &&Line| line.score.estimate().is_some() && line.value.is_finite();
    let open = lines.iter().take_while(is_open);
    open.map(|line| (lines[0].value - line.value).max(0.0))
}

/// An index with a chance in proportion to its weight.
fn draw(weights: &[f64], seed: u64) -> Option<usize> {
    let mut left = Rng::with_seed(seed).f64() * weights.iter().sum::<f64>();
    let reaches = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    let last = weights.len().checked_sub(1);
    weights.iter().position(reaches).or(last)
}
