//! The crate's error.

use std::fmt::Display;

use oihan_files::FileError;

/// What is wrong with a part of a record, before its place is added to make an [`Error`].
pub type Fault = Box<dyn std::error::Error>;

/// Why a record could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a record, or tells of something impossible. The message names the line.
    #[error("{0}")]
    InvalidRecord(String),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(std::io::Error),
    /// Writing this file would lose or misname something. Saving under another name will work.
    #[error("{0}")]
    CannotWrite(String),
}

impl Error {
    pub(crate) fn at(line: usize, why: impl Display) -> Error {
        Error::InvalidRecord(format!("line {line}: {why}"))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidRecord, Error::Io)
    }
}
