use crate::buckets::check_table_size;
use crate::error::check_range;
use crate::{Error, MAX_THREADS};

const MAX_LINES: usize = 65_535;
/// Margins are multiplied by depths, and the product must stay on the scale of estimates.
const MAX_MARGIN: usize = 1_000_000;

/// Ways to search deeper that can miss the best move at a given depth. All are off by default.
///
/// ```
/// use oihan_search::alphabeta::Pruning;
///
/// let cautious = Pruning::all(100).null_move(false);
/// assert!(cautious.reductions && !cautious.null_move);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Pruning {
    /// Cut a node off when even passing is good enough. It needs [`Game::pass`](super::Game::pass).
    /// A shallow search of the real moves verifies the cut-off, so a position in which every move
    /// hurts (a zugzwang) is found at some depth.
    pub null_move: bool,
    /// Null moves with up to this depth left are trusted without verification; 0 by default. That
    /// saves nodes in a game whose `pass` already avoids most zugzwangs.
    pub unverified_depth: u32,
    /// Search late quiet moves less deeply, and again in full if they surprise. It is the one to
    /// try first, and by itself, in a game with few moves.
    pub reductions: bool,
    /// Near the leaves, skip nodes and quiet moves whose evaluation is outside the window by this
    /// much for each ply.
    pub futility: Option<i32>,
    /// Near the leaves, skip the last quiet moves and the noisy moves that lose material. Beyond
    /// the depth limit, follow only the best noisy move while they take most of the search.
    pub late_moves: bool,
    /// Search a move deeper when it is clearly the only good one.
    pub singular_extensions: bool,
}

impl Pruning {
    /// Everything on, with this futility margin. What a good quiet move can gain is a good start.
    pub fn all(futility: i32) -> Pruning {
        Pruning {
            null_move: true,
            unverified_depth: 0,
            reductions: true,
            futility: Some(futility),
            late_moves: true,
            singular_extensions: true,
        }
    }

    /// Turns null moves on or off.
    #[must_use]
    pub fn null_move(mut self, on: bool) -> Pruning {
        self.null_move = on;
        self
    }

    /// Sets the depth up to which null moves are trusted.
    #[must_use]
    pub fn unverified_depth(mut self, depth: u32) -> Pruning {
        self.unverified_depth = depth;
        self
    }

    /// Turns reductions on or off.
    #[must_use]
    pub fn reductions(mut self, on: bool) -> Pruning {
        self.reductions = on;
        self
    }

    /// Sets the futility margin, or turns futility pruning off.
    #[must_use]
    pub fn futility(mut self, margin: Option<i32>) -> Pruning {
        self.futility = margin;
        self
    }

    /// Turns the skipping of late moves on or off.
    #[must_use]
    pub fn late_moves(mut self, on: bool) -> Pruning {
        self.late_moves = on;
        self
    }

    /// Turns singular extensions on or off.
    #[must_use]
    pub fn singular_extensions(mut self, on: bool) -> Pruning {
        self.singular_extensions = on;
        self
    }

    /// Whether every move is searched to the full depth.
    pub(super) fn is_off(&self) -> bool {
        self.unverified_depth(0) == Pruning::default()
    }

    /// Whether every move is searched, if not to the full depth.
    pub(super) fn is_full_width(&self) -> bool {
        self.reductions(false).is_off()
    }

    #[inline(always)]
    pub(super) fn needs_estimates(&self) -> bool {
        self.null_move || self.futility.is_some() || self.late_moves
    }
}

/// How a [`Searcher`](super::Searcher) searches.
///
/// ```
/// use oihan_search::alphabeta::{Options, Pruning};
///
/// let options = Options::default().threads(2).pruning(Pruning::all(80));
/// assert_eq!(options.table_mb, 16);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How many of the best moves get an exact score and a line; 1 by default.
    pub multipv: usize,
    /// Half the width of the first aspiration window, in evaluation units; 20 by default. It
    /// affects only speed.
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

    /// Sets the first aspiration window.
    #[must_use]
    pub fn aspiration(self, aspiration: i32) -> Options {
        Options { aspiration, ..self }
    }

    /// Sets the pruning.
    #[must_use]
    pub fn pruning(self, pruning: Pruning) -> Options {
        Options { pruning, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_table_size(self.table_mb)?;
        check_range("the number of lines", self.multipv, 1..=MAX_LINES)?;
        check_margin("the aspiration window", self.aspiration)?;
        if let Some(margin) = self.pruning.futility {
            check_margin("the futility margin", margin)?;
        }
        Ok(())
    }
}

fn check_margin(name: &str, margin: i32) -> Result<(), Error> {
    check_range(name, margin.max(0) as usize, 1..=MAX_MARGIN)
}
