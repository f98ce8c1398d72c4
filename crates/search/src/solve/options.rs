use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::buckets::check_table_size;
use crate::error::check_range;
use crate::{Error, Executor, MAX_THREADS, SharedExecutor};

/// How a [`Solver`](super::Solver) searches.
///
/// ```
/// use oihan_search::solve::Options;
///
/// let value_only = Options::default().table_mb(1024).line_plies(0);
/// assert_eq!(value_only.threads, 1);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The most memory for the table of proofs, in megabytes; 256 by default, which holds 16
    /// million. It is taken as it is needed.
    pub table_mb: usize,
    /// The most moves of the best line to work out; by default all. 1 gives only the best move, and
    /// 0 only the value.
    pub line_plies: usize,
    /// Whether to go on to the shortest win, against the longest defence. That can take far longer
    /// than the value.
    pub shortest: bool,
    /// Where the solve is kept: every ten seconds or so, and when it ends. If the file is there, the
    /// solve goes on from it. One of another game or position is refused.
    pub file: Option<PathBuf>,
    /// Where the search is done, if not on the threads. A solve with a depth limit stays here.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub executor: Option<SharedExecutor>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            table_mb: 256,
            line_plies: usize::MAX,
            shortest: false,
            file: None,
            executor: None,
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

    /// Sets the length of the line.
    #[must_use]
    pub fn line_plies(self, line_plies: usize) -> Options {
        Options { line_plies, ..self }
    }

    /// Asks for the shortest win.
    #[must_use]
    pub fn shortest(self, shortest: bool) -> Options {
        Options { shortest, ..self }
    }

    /// Sets the file.
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>) -> Options {
        self.file = Some(path.as_ref().into());
        self
    }

    /// Sets the executor.
    #[must_use]
    pub fn executor(mut self, executor: impl Executor + 'static) -> Options {
        self.executor = Some(SharedExecutor(Arc::new(executor)));
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_table_size(self.table_mb)
    }
}
