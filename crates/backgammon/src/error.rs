//! The crate's error, and the limit on the length of one value.

/// Why a position, roll or play was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a well-formed ID.
    #[error("invalid ID: {0}")]
    InvalidId(String),
    /// The checkers, cube or score cannot occur in a game.
    #[error("impossible position: {0}")]
    ImpossiblePosition(String),
    /// The dice are missing or out of range.
    #[error("invalid dice: {0}")]
    InvalidDice(String),
    /// The text is not play notation.
    #[error("invalid play: {0}")]
    InvalidPlay(String),
    /// The play or cube action breaks the rules in this position.
    #[error("illegal play: {0}")]
    IllegalPlay(String),
    /// The notation fits plays that reach different positions.
    #[error("ambiguous play: {0}")]
    AmbiguousPlay(String),
    /// The game has already ended.
    #[error("the game is over")]
    GameOver,
    /// The ID is sound, but of a moment with no play or cube decision to be made, such as after a
    /// resignation.
    #[error("nothing to analyse: {0}")]
    NothingToAnalyse(String),
    /// One position was wanted, and the text holds this many. [`Position::find_all`] reads them
    /// all.
    ///
    /// [`Position::find_all`]: crate::Position::find_all
    #[error("the text holds {0} different positions; give one at a time")]
    SeveralPositions(usize),
}

/// No ID or play comes near this many bytes.
const MAX_TEXT: usize = 1024;

/// Trims an ID, a roll or a play, or says that it is too long.
pub(crate) fn trimmed(text: &str) -> Result<&str, String> {
    let length = text.len();
    if length > MAX_TEXT {
        return Err(format!("{length} bytes is past the limit of {MAX_TEXT}"));
    }
    Ok(oihan_text::trimmed(text))
}
