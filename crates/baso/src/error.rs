/// Why a position or move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a well-formed FEN.
    #[error("invalid FEN: {0}")]
    InvalidFen(String),
    /// The pieces cannot occur in a game.
    #[error("impossible position: {0}")]
    ImpossiblePosition(String),
    /// The text is not a move or a square.
    #[error("invalid move: {0}")]
    InvalidMove(String),
    /// The move breaks the rules in this position.
    #[error("illegal move: {0}")]
    IllegalMove(String),
    /// A depth or a draw rule is out of range.
    #[error("invalid option: {0}")]
    InvalidOption(String),
    /// The variant cannot be read or played.
    #[error("invalid variant: {0}")]
    InvalidVariant(String),
    /// The game has already ended.
    #[error("the game is over")]
    GameOver,
}
