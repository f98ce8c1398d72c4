/// Why the engine refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game is over.
    #[error(transparent)]
    Rules(#[from] oihan_baso::Error),
    /// An option or limit is out of range.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// Weights could not be understood.
    #[error("{0}")]
    InvalidData(String),
    /// A file could not be opened or read.
    #[error(transparent)]
    Io(std::io::Error),
    /// An evaluation or a progress callback of your own failed.
    #[error("{0}")]
    Callback(oihan_search::CallbackError),
}

impl From<oihan_search::Error> for Error {
    fn from(error: oihan_search::Error) -> Error {
        match error {
            oihan_search::Error::InvalidOption(why) => Error::InvalidOption(why),
            oihan_search::Error::Callback(error) => Error::Callback(error),
            _ => oihan_baso::Error::GameOver.into(),
        }
    }
}

impl From<Error> for oihan_search::Error {
    fn from(error: Error) -> oihan_search::Error {
        match error {
            Error::InvalidOption(why) => oihan_search::Error::InvalidOption(why),
            Error::Callback(error) => oihan_search::Error::Callback(error),
            other => oihan_search::Error::callback(other),
        }
    }
}

impl From<oihan_learn::Error> for Error {
    fn from(error: oihan_learn::Error) -> Error {
        match error {
            oihan_learn::Error::Search(error) => error.into(),
            oihan_learn::Error::Io(error) => Error::Io(error),
            other => Error::InvalidData(other.to_string()),
        }
    }
}

impl From<oihan_files::FileError> for Error {
    fn from(error: oihan_files::FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}
