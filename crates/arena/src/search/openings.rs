//! Where games start: books, seeded random moves, and the test that those are fair.
//!
//! In a short game, a few random moves can throw a draw away or leave nothing to play for. So a fair
//! opening is a small part of a game's length, and one that changes the result is drawn again.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::iter::repeat_n;
use std::ops::RangeInclusive;
use std::path::Path;

use oihan_files::{decode, numbered_lines, trimmed};
use oihan_search::any::{Analysis, AnyGame, Board, Driver, Engine};
use oihan_search::{Error, Limits, Stop, solve};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::Settings;

/// The most random moves that may open a game.
pub const MAX_RANDOM_PLIES: u32 = 100;

/// The random games that show how long and wide a game is. The middle one of them counts.
const SAMPLES: u64 = 9;

/// A sample is cut off here, by when it has shown that the game is not a short one.
const SAMPLE_PLIES: u32 = 64;

/// An opening takes up at most one ply in this many of a random game.
const PLIES_PER_RANDOM_PLY: u32 = 3;

/// A game with fewer lines of play than this is worth trying to solve.
const LINES_IN_A_SMALL_GAME: f64 = 1e13;

/// The openings of each length that are tried, before shorter ones are.
const DRAWS: usize = 8;

/// Reads a file with an opening on each line. Blank lines and anything after `#` are skipped.
pub fn read_book<T, E: Display>(
    path: &Path,
    max_bytes: u64,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, crate::Error> {
    let parse_lines = |bytes: &[u8]| {
        let mut book = Vec::new();
        for (number, line) in numbered_lines(&decode(bytes)) {
            let without_comment = line.split_once('#').map_or(line, |(before, _)| before);
            // A spreadsheet saves the column in quotes, with separators for its empty neighbours.
            let opening = without_comment.replace(['"', ',', ';'], " ");
            let opening = trimmed(&opening);

            if !opening.is_empty() {
                book.push(parse(opening).map_err(|why| format!("line {number}: {why}"))?);
            }
        }

        if book.is_empty() {
            return Err(String::from("there is no opening"));
        }
        Ok(book)
    };
    Ok(oihan_files::load(path, max_bytes, parse_lines)?)
}

/// The random moves and dice of both games of a pair. Stored runs rely on them never changing.
pub struct Chance {
    moves: SplitMix64,
    /// Each seat has its own dice, so that its rolls stay the same in the pair's other game even if
    /// the other seat has more turns there.
    dice: [SplitMix64; 2],
}

impl Chance {
    pub fn new(seed: u64, pair: u64) -> Chance {
        let mixed_seed = SplitMix64::seed_from_u64(seed).next_u64();
        let moves = SplitMix64::seed_from_u64(mixed_seed ^ pair);

        let mut seeds = moves.clone();
        let dice = [(); 2].map(|()| SplitMix64::seed_from_u64(seeds.next_u64()));
        Chance { moves, dice }
    }

    /// Throws the dice, if they are due.
    pub fn roll(&mut self, board: &mut Board) -> Result<(), Error> {
        let state = board.state();
        if !state.is_before_roll() {
            return Ok(());
        }

        let weights = WeightedIndex::new(state.roll_weights());
        let weights = weights.map_err(|why| Error::BrokenGame(format!("rolls gave {why}")))?;
        board.push(weights.sample(&mut self.dice[state.player()]))
    }

    /// Makes a random move in an unfinished game, and says how many there were.
    fn play(&mut self, board: &mut Board) -> Result<usize, Error> {
        self.roll(board)?;

        let choices = board.state().actions();
        board.push((self.moves.next_u64() % choices.max(1) as u64) as usize)?;
        Ok(choices)
    }

    /// The game after some random moves. One that would end it is left out.
    pub fn after_moves(&mut self, start: &Board, plies: u32) -> Result<Board, Error> {
        let mut board = start.clone();
        for _ in 0..plies {
            self.play(&mut board)?;
            if board.ending().is_some() {
                board.pop();
            }
        }
        Ok(board)
    }
}

/// The random moves that follow a start.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RandomPlies {
    pub count: u32,
    /// Whether there are fewer, or others, where these would decide the game.
    pub is_fair: bool,
}

impl RandomPlies {
    pub fn add_to(self, settings: Settings) -> Settings {
        settings
            .with("random_plies", self.count)
            .with_optional("fair_openings", self.is_fair)
    }
}

impl Display for RandomPlies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = if self.is_fair { "up to " } else { "" };
        write!(f, "{limit}{} random plies", self.count)
    }
}

/// Draws openings. Each thread keeps one, with what it has found out about the starts.
#[derive(Default)]
pub struct OpeningDrawer {
    judge: Option<Judge>,
    standards: HashMap<String, Standard>,
}

impl OpeningDrawer {
    /// An opening from `start`. If it must be fair, it keeps the winner, or `for_points` the margin.
    pub fn draw(
        &mut self,
        start: &Board,
        plies: RandomPlies,
        for_points: bool,
        chance: &mut Chance,
        stop: &Stop,
    ) -> Result<Board, Error> {
        if start.ending().is_some() {
            return Ok(start.clone());
        }
        if !plies.is_fair {
            return chance.after_moves(start, plies.count);
        }

        let judge = match &mut self.judge {
            Some(judge) => judge,
            none => none.insert(Judge::new(start.game(), for_points)?),
        };
        let transcript = format!("{} {}", start.state().key(), start.transcript());
        let standard = match self.standards.get(&transcript) {
            Some(&known) => known,
            None => Standard::of(start, plies.count, judge, stop)?,
        };
        self.standards.insert(transcript, standard);

        let lengths = (1..=standard.plies).rev();
        for length in lengths.flat_map(|length| repeat_n(length, DRAWS)) {
            let opening = chance.after_moves(start, length)?;
            if judge.result(&opening, standard.nodes, stop)? == standard.result {
                return Ok(opening);
            }
        }
        Ok(start.clone())
    }
}

/// What the fair openings from one start are like.
#[derive(Clone, Copy)]
struct Standard {
    plies: u32,
    /// The start's result, as far as it is known.
    result: Option<i32>,
    /// The nodes that an opening is searched for.
    nodes: u64,
}

impl Standard {
    fn of(start: &Board, most_plies: u32, judge: &mut Judge, stop: &Stop) -> Result<Self, Error> {
        let (mut lengths, mut sizes): (Vec<u32>, Vec<f64>) = (0..SAMPLES)
            .map(|number| sample(start, Chance::new(0, number)))
            .collect::<Result<_, _>>()?;
        lengths.sort_unstable();
        sizes.sort_by(f64::total_cmp);

        let middle = lengths.len() / 2;
        let (glance, thorough) = judge.node_limits();
        let is_small = sizes[middle] < LINES_IN_A_SMALL_GAME;
        let nodes = if is_small { thorough } else { glance };

        // If the start is out of reach, most openings are too, and each would use all its nodes.
        let result = judge.result(start, nodes, stop)?;
        Ok(Standard {
            plies: most_plies.min(lengths[middle] / PLIES_PER_RANDOM_PLY),
            result,
            nodes: result.map_or(glance, |_| nodes),
        })
    }
}

/// The length of a random game, and the product of its choices, which estimates the number of games.
fn sample(start: &Board, mut chance: Chance) -> Result<(u32, f64), Error> {
    let mut board = start.clone();
    let mut plies = 0;
    let mut lines = 1.0;

    while plies < SAMPLE_PLIES && board.ending().is_none() {
        lines *= chance.play(&mut board)? as f64;
        plies += 1;
    }
    Ok((plies, lines))
}

/// Finds results with the solver, or with the game's own engine if that is all it has.
struct Judge {
    engine: Box<dyn Engine>,
    is_solver: bool,
    for_points: bool,
}

impl Judge {
    fn new(game: &AnyGame, for_points: bool) -> Result<Judge, Error> {
        // The tables are small, since they are cleared for each opening.
        let options = solve::Options::default().table_mb(8).line_plies(0);
        let own_engine = Driver::Best {
            threads: 1,
            memory_mb: Some(1),
        };

        let solver = game.engine(Driver::Solve(options));
        Ok(Judge {
            is_solver: solver.is_ok(),
            engine: solver.or_else(|_| game.engine(own_engine))?,
            for_points,
        })
    }

    /// The nodes for a look that costs about a move or two, and those for solving a small game.
    fn node_limits(&self) -> (u64, u64) {
        match self.is_solver {
            // The game may be written in Python.
            true => (5_000, 400_000),
            false => (200_000, 1_000_000),
        }
    }

    /// Seat 0's result with perfect play, if a search of this many nodes finds it.
    fn result(&mut self, board: &Board, nodes: u64, stop: &Stop) -> Result<Option<i32>, Error> {
        // An opening must not depend on the games before it.
        self.engine.reset(0);

        let value = match self.is_solver {
            true => self.solve(board, nodes, stop)?,
            false => self.forced_win(board, nodes, stop)?,
        };
        let sign = if board.state().player() == 0 { 1 } else { -1 };
        Ok(value.map(|value| sign * value))
    }

    fn solve(&mut self, board: &Board, nodes: u64, stop: &Stop) -> Result<Option<i32>, Error> {
        // The solver counts only the positions that it expands, but it plays all their moves.
        let expanded = nodes.div_ceil(board.state().actions().max(1) as u64);
        let limits = Limits::new().nodes(expanded).stop(stop);

        let for_points = self.for_points;
        let counted = |score: i32| if for_points { score } else { score.signum() };
        let settled = |bounds: &RangeInclusive<i32>| {
            let least = counted(*bounds.start());
            (least == counted(*bounds.end())).then_some(least)
        };

        // The winner is known far sooner than the margin.
        let mut value = None;
        let mut until_settled = |so_far: &Analysis| {
            value = so_far.bounds.as_ref().and_then(settled);
            value.map_or(Ok(()), |_| Err(Error::Interrupted))
        };
        match self.engine.think(board, &limits, 1, &mut until_settled) {
            Ok(found) => Ok(found.bounds.as_ref().and_then(settled)),
            Err(Error::Interrupted) => Ok(value),
            Err(error) => Err(error),
        }
    }

    /// An engine proves no draw, so a drawn start matches any opening without a forced win.
    fn forced_win(&mut self, board: &Board, nodes: u64, stop: &Stop) -> Result<Option<i32>, Error> {
        let limits = Limits::new().nodes(nodes).stop(stop);
        let found = self.engine.think(board, &limits, 1, &mut |_| Ok(()))?;

        let forced = (found.lines.first()).and_then(|line| line.score.final_score());
        Ok(forced.map(i32::signum).filter(|&sign| sign != 0))
    }
}
