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
}

/// No ID or play comes near this many bytes.
pub(crate) const MAX_TEXT: usize = 1024;

/// Trims an ID, a roll or a play, or says that it is too long.
pub(crate) fn trimmed(text: &str) -> Result<&str, String> {
    if text.len() > MAX_TEXT {
        return Err(format!(
            "{} bytes is past the limit of {MAX_TEXT}",
            text.len()
        ));
    }
    Ok(oihan_text::trimmed(text))
}
