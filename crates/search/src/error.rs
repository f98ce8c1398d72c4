use std::ops::RangeInclusive;

use oihan_files::FileError;

use crate::CallbackError;

/// Why a search was not started, or could not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or limit is out of range.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// There is nothing to search.
    #[error("the game is over")]
    GameOver,
    /// A method of the game or its evaluator gave an answer that its documentation rules out.
    #[error("the game is wrongly implemented: {0}")]
    BrokenGame(String),
    /// A retrograde analysis found more positions than it may hold.
    #[error("the game has more than {limit} positions")]
    TooManyPositions {
        /// The most that were allowed.
        limit: usize,
    },
    /// A table would not fit.
    #[error("the table needs {needed_mb} MB of memory, and {available_mb} MB are available")]
    NotEnoughMemory {
        /// What it would take to build it, in megabytes.
        needed_mb: u64,
        /// What the machine has free, or the options allow.
        available_mb: u64,
    },
    /// A file could not be read or written. This holds a [`FileError`].
    #[error("{0}")]
    File(CallbackError),
    /// A limit ended work that has no partial result.
    #[error("a limit was reached before the work was done")]
    Interrupted,
    /// A text names no position, or no legal move or roll.
    #[error("{0}")]
    InvalidText(String),
    /// The game, an evaluator or a progress callback failed.
    #[error("{0}")]
    Callback(CallbackError),
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        Error::File(CallbackError(std::sync::Arc::new(error)))
    }
}

pub fn check_range(name: &str, value: usize, range: RangeInclusive<usize>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::InvalidOption(format!(
        "{name} must be from {} to {}, not {value}",
        range.start(),
        range.end()
    )))
}
