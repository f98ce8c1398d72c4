use oihan_files::FileError;
use oihan_search::CallbackError;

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
    /// Weights, a match equity table, a stored rollout or an evaluator's answer made no sense.
    #[error("{0}")]
    InvalidData(String),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(std::io::Error),
    /// The rollout to be resumed is not the one that was asked for. Nothing was changed.
    #[error("the saved rollout cannot be resumed: it differs in its {differs_in}")]
    #[non_exhaustive]
    OtherRollout {
        /// The first difference, such as `seed` or `position`.
        differs_in: &'static str,
    },
    /// A rollout was to be kept in a file or extended, and the engine's evaluator has no
    /// [name](crate::EngineOptions::named_evaluator).
    #[error(
        "a rollout can be continued only by an evaluator with a name: give it one with \
         `evaluator_name=` in Python, or `EngineOptions::named_evaluator` in Rust"
    )]
    UnnamedEvaluator,
    /// A rollout was to be extended or merged, and does not say which evaluator played it.
    #[error(
        "the rollout was played by an evaluator without a name, so it cannot be extended or \
         merged: name the evaluator with `evaluator_name=` in Python, or \
         `EngineOptions::named_evaluator` in Rust, and give that name to the rollout's \
         `with_evaluator_name`"
    )]
    UnnamedRollout,
    /// Your own [`Evaluator`](crate::Evaluator) returned this error, which `downcast_ref` gives back.
    #[error("the evaluator failed: {0}")]
    Evaluator(CallbackError),
}

impl From<oihan_search::Error> for Error {
    fn from(error: oihan_search::Error) -> Error {
        match error {
            oihan_search::Error::GameOver => oihan_backgammon::Error::GameOver.into(),
            oihan_search::Error::InvalidOption(why) => Error::InvalidOption(why),
            oihan_search::Error::Callback(error) => Error::Evaluator(error),
            // The rules are sound, so the wrong answer was an evaluator's.
            oihan_search::Error::BrokenGame(why) => Error::InvalidData(why),
            other => Error::InvalidOption(other.to_string()),
        }
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        error.into_io().map_or_else(Error::InvalidData, Error::Io)
    }
}
