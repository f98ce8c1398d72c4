//! Random openings that leave the game to its players.
//!
//! In a short game, a few random moves can throw a draw away or leave nothing to play for. So an
//! opening is a small part of a game's length, and one that changes the result is drawn again.

use std::iter::repeat_n;

use crate::turns::{InProgress, OpeningLots};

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

/// Finds the results of positions of the type `T`.
pub trait Judge<T> {
    /// The nodes for solving a small game, which may take seconds.
    const THOROUGH_NODES: u64;

    /// The nodes for a look at any other, which costs about as much as a move or two.
    const GLANCE_NODES: u64;

    /// Seat 0's result with perfect play, if a search of this many nodes finds it.
    fn result(&mut self, turn: &T, nodes: u64) -> Option<i32>;
}

/// What the openings from one start must be like.
#[derive(Clone, Copy)]
pub struct Fairness {
    plies: u32,
    /// The start's result, as far as it is known.
    result: Option<i32>,
    /// The nodes that an opening is searched for.
    nodes: u64,
}

/// What a random game shows of the whole.
struct Sample {
    plies: u32,
    /// The product of its choices, which estimates the number of possible games.
    lines: f64,
}

impl Sample {
    fn of<T: InProgress<Move: Copy> + Clone>(start: &T, mut lots: OpeningLots) -> Sample {
        let mut turn = start.clone();
        let mut lines = 1.0;

        for plies in 0..SAMPLE_PLIES {
            let moves = turn.legal_moves();
            if turn.verdict().is_some() || turn.play(lots.pick(&moves)).is_err() {
                return Sample { plies, lines };
            }
            lines *= moves.len() as f64;
        }
        Sample {
            plies: SAMPLE_PLIES,
            lines,
        }
    }
}

impl Fairness {
    /// The standard for openings of up to `most_plies` from `start`.
    pub fn of<T, J>(start: &T, most_plies: u32, judge: &mut J) -> Fairness
    where
        T: InProgress<Move: Copy> + Clone,
        J: Judge<T>,
    {
        let sample = |number| Sample::of(start, OpeningLots::new(0, number));
        let mut samples: Vec<Sample> = (0..SAMPLES).map(sample).collect();
        let middle = samples.len() / 2;

        samples.sort_by_key(|sample| sample.plies);
        let plies = most_plies.min(samples[middle].plies / PLIES_PER_RANDOM_PLY);

        samples.sort_by(|a, b| a.lines.total_cmp(&b.lines));
        let nodes = if samples[middle].lines < LINES_IN_A_SMALL_GAME {
            J::THOROUGH_NODES
        } else {
            J::GLANCE_NODES
        };

        // If the start is out of reach, most openings are too, and each would use all its nodes.
        let result = judge.result(start, nodes);
        Fairness {
            plies,
            result,
            nodes: result.map_or(J::GLANCE_NODES, |_| nodes),
        }
    }

    /// The first fair one of the openings that `draw` makes, given their plies.
    pub fn opening<T>(&self, judge: &mut impl Judge<T>, mut draw: impl FnMut(u32) -> T) -> T {
        let lengths = (1..=self.plies).rev();
        let mut openings = lengths
            .flat_map(|plies| repeat_n(plies, DRAWS))
            .map(&mut draw);

        let fair = openings.find(|opening| judge.result(opening, self.nodes) == self.result);
        fair.unwrap_or_else(|| draw(0))
    }
}
