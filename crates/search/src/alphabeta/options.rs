use crate::{Error, MAX_THREADS, check_range};

/// The largest transposition table that can be asked for, in megabytes.
pub const MAX_TABLE_MB: usize = 16_384;

/// Ways to search deeper that can miss the best move. All are off by default.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Pruning {
    /// Cut a node off when even passing is good enough. It needs [`Game::pass`](super::Game::pass).
    pub null_move: bool,
    /// Search late quiet moves less deeply, and again in full if they surprise.
    pub reductions: bool,
    /// Near the leaves, skip nodes and quiet moves whose evaluation is outside the window by this much for each ply.
    pub futility: Option<i32>,
    /// Near the leaves, skip the last quiet moves and the noisy moves that lose material.
    pub late_moves: bool,
    /// Search a move deeper when it is clearly the only good one.
    pub singular_extensions: bool,
}

impl Pruning {
    /// Everything on, with this futility margin. What a good quiet move can gain is a good start.
    pub fn all(futility: i32) -> Pruning {
        Pruning {
            null_move: true,
            reductions: true,
            futility: Some(futility),
            late_moves: true,
            singular_extensions: true,
        }
    }
}

/// How a [`Searcher`](super::Searcher) searches.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How many of the best moves get an exact score and a line; 1 by default.
    pub multipv: usize,
    /// Half the width of the first aspiration window, in evaluation units; 20 by default. It affects only speed.
    pub aspiration: i32,
    /// The unsound pruning to use.
    pub pruning: Pruning,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            table_mb: 16,
            multipv: 1,
            aspiration: 20,
            pruning: Pruning::default(),
        }
    }
}

impl Options {
    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Sets the size of the table.
    #[must_use]
    pub fn table_mb(self, table_mb: usize) -> Options {
        Options { table_mb, ..self }
    }

    /// Sets the number of lines.
    #[must_use]
    pub fn multipv(self, multipv: usize) -> Options {
        Options { multipv, ..self }
    }

    /// Sets the pruning.
    #[must_use]
    pub fn pruning(self, pruning: Pruning) -> Options {
        Options { pruning, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_range(
            "the table size in megabytes",
            self.table_mb,
            1..=MAX_TABLE_MB,
        )?;
        check_range("the number of lines", self.multipv, 1..=65_535)?;
        check_range(
            "the aspiration window",
            self.aspiration.max(0) as usize,
            1..=1_000_000,
        )?;
        check_range(
            "the futility margin",
            self.pruning.futility.unwrap_or(1).max(0) as usize,
            1..=1_000_000,
        )
    }
}
