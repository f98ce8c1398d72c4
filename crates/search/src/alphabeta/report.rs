//! What a search tells its caller.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Score;
use crate::budget::Budget;

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Line<M> {
    /// The principal variation. It is never empty.
    pub pv: Vec<M>,
    /// The value of its first move for the side to move.
    pub score: Score,
    /// The depth that gave the score; 0 if the search was stopped before it had finished depth 1.
    pub depth: u32,
}

impl<M: Copy> Line<M> {
    /// The move to play.
    pub fn first_move(&self) -> M {
        self.pv[0]
    }
}

/// The state of a search after a depth, or at its end.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<M> {
    /// The best lines, best first: [`Options::multipv`](super::Options::multipv) of them, or one
    /// for each legal move if that is fewer.
    pub lines: Vec<Line<M>>,
    /// Whether the best line's result is the position's value with perfect play. With pruning, only
    /// a win or a loss by the greatest score is ever proved.
    pub proved: bool,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// How many of them lay beyond the depth limit.
    pub quiescence_nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl<M> Report<M> {
    pub(super) fn new(lines: Vec<Line<M>>, proved: bool, budget: &Budget) -> Report<M> {
        Report {
            lines,
            proved,
            nodes: budget.nodes(),
            quiescence_nodes: budget.quiescence_nodes.load(Relaxed),
            elapsed: budget.elapsed(),
        }
    }

    /// The best line.
    pub fn best(&self) -> &Line<M> {
        &self.lines[0]
    }

    /// The final score with perfect play, if it is proved: 1, 0 or -1, unless the game has a
    /// [`final_score`](crate::Game::final_score).
    pub fn proved_value(&self) -> Option<i32> {
        const DRAW: i32 = 0;
        let value = self.best().score.final_score().unwrap_or(DRAW);
        self.proved.then_some(value)
    }
}

impl<M: Copy> Report<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.best().first_move()
    }
}
