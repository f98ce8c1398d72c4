use crate::buckets::check_table_size;
use crate::error::check_range;
use crate::{Error, MAX_THREADS};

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
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            table_mb: 256,
            line_plies: usize::MAX,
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

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        check_table_size(self.table_mb)
    }
}
