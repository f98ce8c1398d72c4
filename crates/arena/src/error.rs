use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why a tournament, suite or server could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or a player's description is wrong.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// A results, openings or suite file could not be understood.
    #[error("{0}")]
    InvalidData(String),
    /// A player could not be started, or failed outside a game.
    #[error("{0}")]
    Player(String),
    /// The game's own code, or an evaluation, failed or broke its contract.
    #[error(transparent)]
    Game(oihan_search::Error),
    /// A file or socket failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn invalid_option(why: impl Display) -> Error {
        Error::InvalidOption(why.to_string())
    }
}

impl From<oihan_files::FileError> for Error {
    fn from(error: oihan_files::FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}

/// Refuses a count of `things` that is out of range.
pub(crate) fn check_count<T: PartialOrd + Display>(
    things: &str,
    count: T,
    allowed: RangeInclusive<T>,
) -> Result<(), Error> {
    if allowed.contains(&count) {
        return Ok(());
    }

    let (least, most) = allowed.into_inner();
    Err(Error::InvalidOption(format!(
        "there must be {least} to {most} {things}, not {count}"
    )))
}
