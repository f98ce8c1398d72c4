//! Retrograde analysis: the value of every position of a small game, cycles and all.
//!
//! It lists every position that can be reached, and works back from the endings. What no ending
//! decides is a draw, since play goes on for ever. The [`Table`] gives each position's value and
//! its distance to the end, and a game hands it to the other drivers through [`Game::exact`]. The
//! analysis itself stops at positions with such a value, so a table can build on smaller ones.
//!
//! It takes about 50 bytes a position and 12 a move while it runs, and 16 bytes a position after.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::retrograde::{Options, Table};
//! use oihan_search::{Exact, Limits};
//!
//! let table = Table::build(&Stones, [20], &Options::default(), &Limits::new(), |_| {})?;
//!
//! assert_eq!(table.len(), 21);
//! assert_eq!(table.probe(Stones.key(&8)), Some(Exact::new(-1).plies(4)));
//! assert_eq!(table.best_move(&Stones, &7), Some(3));
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod analysis;
mod graph;

use std::time::Duration;

use crate::alphabeta::Score;
use crate::budget::Budget;
use crate::error::check_range;
use crate::game::check_max_score;
use crate::{Error, Exact, Game, Limits, legal_moves, passes_turn};
use graph::Graph;

/// Positions are numbered in 31 bits.
const MAX_POSITIONS: usize = (1 << 31) - 1;

/// How large an analysis may grow.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// With more positions than this it fails with [`Error::TooManyPositions`]; 10 million by
    /// default.
    pub max_positions: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            max_positions: 10_000_000,
        }
    }
}

impl Options {
    /// Sets the most positions.
    #[must_use]
    pub fn max_positions(self, max_positions: usize) -> Options {
        Options { max_positions }
    }
}

/// How far an analysis has come.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Progress {
    /// Positions found so far.
    pub positions: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

/// The proved values of positions, by their [`Game::key`]. The [module](self) has an example.
///
/// To store one, keep its [`entries`](Table::entries) and collect them again.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Table {
    /// Sorted.
    keys: Vec<u64>,
    values: Vec<Exact>,
}

impl Table {
    /// Solves every position that can be reached from `starts`, calling `progress` now and then.
    ///
    /// A node limit counts positions, and a depth limit has no effect. Half an analysis proves
    /// nothing, so reaching a limit gives [`Error::Interrupted`].
    pub fn build<G: Game>(
        game: &G,
        starts: impl IntoIterator<Item = G::Position>,
        options: &Options,
        limits: &Limits,
        mut progress: impl FnMut(&Progress),
    ) -> Result<Table, Error> {
        let budget = Budget::start(limits, 0)?;
        check_max_score(game.max_score())?;
        let most = options.max_positions;
        check_range("the number of positions", most, 1..=MAX_POSITIONS)?;

        let graph = Graph::explore(game, starts, most, &budget, &mut progress)?;
        let values = analysis::work_back(&graph, &budget)?;
        Ok(graph.keys.into_iter().zip(values).collect())
    }

    /// The value of the position with this key, for its side to move. A draw has no distance.
    pub fn probe(&self, key: u64) -> Option<Exact> {
        let index = self.keys.binary_search(&key).ok()?;
        Some(self.values[index])
    }

    /// The move with the best value, and then the fastest win or the slowest loss. There is none if
    /// the game is over or the table lacks one of the moves.
    pub fn best_move<G: Game>(&self, game: &G, position: &G::Position) -> Option<G::Move> {
        let mut best_move = None;
        let mut best_score = None;

        for mv in legal_moves(game, position) {
            let child = game.play(position, mv);
            let mut score = Score::from(self.probe(game.key(&child))?);
            if passes_turn(game, position, &child) {
                score = -score;
            }

            if Some(score) > best_score {
                best_move = Some(mv);
                best_score = Some(score);
            }
        }
        best_move
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether it has no position.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Each key with its value, in the order of the keys.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u64, Exact)> {
        self.keys.iter().copied().zip(self.values.iter().copied())
    }
}

/// Of several values for one key, the first is kept.
impl FromIterator<(u64, Exact)> for Table {
    fn from_iter<I: IntoIterator<Item = (u64, Exact)>>(entries: I) -> Table {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(key, _)| key);
        entries.dedup_by_key(|&mut (key, _)| key);

        let (keys, values) = entries.into_iter().unzip();
        Table { keys, values }
    }
}
