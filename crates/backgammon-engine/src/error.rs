use oihan_files::FileError;

/// Why the engine refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The position, dice or play is wrong, or the game is over.
    #[error(transparent)]
    Rules(#[from] oihan_backgammon::Error),
    /// An option is out of range, or does not fit the position.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// Weights, a match equity table or a stored rollout could not be understood.
    #[error("{0}")]
    InvalidData(String),
    /// A file could not be opened or read.
    #[error(transparent)]
    Io(std::io::Error),
}

impl From<oihan_search::Error> for Error {
    fn from(error: oihan_search::Error) -> Error {
        match error {
            oihan_search::Error::GameOver => oihan_backgammon::Error::GameOver.into(),
            oihan_search::Error::InvalidOption(why) => Error::InvalidOption(why),
            other => Error::InvalidOption(other.to_string()),
        }
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}
