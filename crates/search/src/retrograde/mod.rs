//! Retrograde analysis: the value of every position of a small game, cycles and all.
//!
//! It lists every position that can be reached, and works back from the endings. What no ending
//! decides is a draw, since play goes on for ever. The [`Table`] gives each position's value and
//! its distance to the end, and a game hands it to the other drivers through [`Game::exact`]. The
//! analysis itself stops at positions with such a value, so a table can build on smaller ones. It
//! looks past a win that has no distance.
//!
//! It takes about 50 bytes a position and 12 a move while it runs, and 20 bytes a position after.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::retrograde::{Options, Table};
//! use oihan_search::{Exact, Limits};
//!
//! let table = Table::build(&Stones, [20], &Options::default(), &Limits::new(), |_| {})?;
//!
//! assert_eq!(table.len(), 21);
//! assert_eq!(table.get(&Stones, &8), Some(Exact::new(-1).plies(4)));
//! assert_eq!(table.best_move(&Stones, &7), Some(3));
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod analysis;
mod graph;

use std::time::Duration;

use crate::budget::Budget;
use crate::callback::{Flow, unless_failed};
use crate::error::check_range;
use crate::game::{check_max_score, value_key};
use crate::repetition::History;
use crate::{Error, Exact, Game, Limits, final_value, legal_moves, passes_turn};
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

/// The proved values of positions. The [module](self) has an example.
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
    pub fn build<G: Game, R: Flow>(
        game: &G,
        starts: impl IntoIterator<Item = G::Position>,
        options: &Options,
        limits: &Limits,
        progress: impl FnMut(&Progress) -> R,
    ) -> Result<Table, Error> {
        let budget = Budget::start(limits, 0)?;
        check_max_score(game.max_score())?;
        let most = options.max_positions;
        check_range("the number of positions", most, 1..=MAX_POSITIONS)?;

        let history = History::default();
        let mut progress = budget.listening(progress);
        let graph = Graph::explore(game, &history, starts, most, &budget, &mut progress);
        unless_failed(budget.check_fault(), game.failure())?;
        Table::of(graph?, &budget)
    }

    /// The table of all that can follow the moves of `root`, unless that is more than
    /// `most_positions` or the budget ends first. A fault is left in the budget.
    pub(crate) fn after<G: Game>(
        game: &G,
        root: &G::Position,
        history: &History,
        most_positions: u64,
        budget: &Budget,
    ) -> Option<Table> {
        /// Nobody has asked for this table, so it keeps to a few hundred megabytes.
        const CEILING: u64 = 1 << 21;

        let most = most_positions.min(CEILING) as usize;
        let starts = legal_moves(game, root).into_iter();
        let starts = starts.map(|mv| game.play(root, mv));
        let graph = Graph::explore(game, history, starts, most, budget, &mut |_| {}).ok()?;
        Table::of(graph, budget).ok()
    }

    fn of(graph: Graph, budget: &Budget) -> Result<Table, Error> {
        let values = analysis::work_back(&graph, budget)?;
        Ok(graph.keys.into_iter().zip(values).collect())
    }

    /// The value of a position for its side to move. A draw has no distance.
    pub fn get<G: Game>(&self, game: &G, position: &G::Position) -> Option<Exact> {
        self.probe(value_key(game, position))
    }

    /// [`Table::get`] by the [`Game::key`], for a game without [`Game::plies_to_limit`].
    pub fn probe(&self, key: u64) -> Option<Exact> {
        let index = self.keys.binary_search(&key).ok()?;
        Some(self.values[index])
    }

    /// The move with the best value, and then the fastest win or the slowest loss. There is none if
    /// the game is over, or if neither the table nor the game knows the value of one of the moves.
    pub fn best_move<G: Game>(&self, game: &G, position: &G::Position) -> Option<G::Move> {
        self.best(game, position).map(|(mv, _)| mv)
    }

    /// [`Table::best_move`] with its value.
    pub(crate) fn best<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Option<(G::Move, Exact)> {
        let mut best = None;
        for mv in legal_moves(game, position) {
            let value = self.value_of_move(game, position, mv)?;
            if best.is_none_or(|(_, best_value)| merit(value) > merit(best_value)) {
                best = Some((mv, value));
            }
        }
        best
    }

    /// What a move is worth to the player who makes it, with the move counted in its distance.
    pub(crate) fn value_of_move<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        mv: G::Move,
    ) -> Option<Exact> {
        let child = game.play(position, mv);
        let mut exact = match self.get(game, &child) {
            Some(exact) => exact,
            None => match final_value(game, &child) {
                Some(score) => Exact::new(score).plies(0),
                None => game.exact(&child)?,
            },
        };

        if passes_turn(game, position, &child) {
            exact.value = -exact.value;
        }
        exact.plies = exact.plies.map(|plies| plies.saturating_add(1));
        Some(exact)
    }

    /// `first`, and then up to `most_plies` in all of best play while the table shows a winner.
    pub(crate) fn line<G: Game>(
        &self,
        game: &G,
        root: &G::Position,
        first: G::Move,
        most_plies: usize,
    ) -> Vec<G::Move> {
        let is_decided = |position: &_| self.get(game, position).is_some_and(|it| it.value != 0);
        let mut line = vec![first];
        let mut position = game.play(root, first);

        while line.len() < most_plies
            && is_decided(&position)
            && let Some(mv) = self.best_move(game, &position)
        {
            line.push(mv);
            position = game.play(&position, mv);
        }
        line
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

/// Greater for a better value, and then for a faster win or a slower loss.
pub(crate) fn merit(exact: Exact) -> (i32, i64) {
    let plies = i64::from(exact.plies.unwrap_or(u32::MAX));
    (exact.value, -i64::from(exact.value.signum()) * plies)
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
