//! What a search tells its caller.

use std::time::Duration;

/// A choice at the root with its value for the player who makes it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Candidate<V> {
    /// Its index among the states given to [`Searcher::rank`](super::Searcher::rank).
    pub index: usize,
    /// Its value.
    pub value: V,
    /// The depth to which it was searched before a filter or a limit ended that.
    pub depth: u32,
    /// Whether the value rests on endings and exact values alone.
    pub proved: bool,
}

/// The state of a search after a depth, or at its end.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<T> {
    /// What was found.
    pub result: T,
    /// The deepest finished depth.
    pub depth: u32,
    /// Whether the value, or the best choice's, is what perfect play gives.
    pub proved: bool,
    /// States valued for the finished depths.
    ///
    /// In a [`Searcher`](super::Searcher) without Star pruning, a cached subtree counts in full, up
    /// to `u64::MAX`. So the number, and the result under a node limit, are the same on any
    /// threads.
    pub nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

/// The root's choices: those searched deepest first, and the best first among equals in depth.
pub type Ranking<V> = Report<Vec<Candidate<V>>>;
