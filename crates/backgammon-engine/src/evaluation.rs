//! What the engine says of a position or a play.

use oihan_backgammon::Play;

use crate::Probabilities;

/// What a position is worth to one player.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, Settings};
///
/// // Having the first roll is a small advantage.
/// let start = Engine::default().evaluate(&Position::default(), &Settings::plies(1))?;
/// assert!((0.5..0.55).contains(&start.probabilities.win));
/// assert!(start.equity > 0.0);
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// The equity for each unit on the cube. In a match it is normalised, so that a single win is 1
    /// and a single loss -1.
    pub equity: f64,
    /// In a match, the equity as the chance of winning it.
    pub match_winning_chance: Option<f64>,
    /// The rolls that were looked ahead: the depth of the search, or the length of each trial.
    pub plies: u32,
    /// The standard error of the equity, if the deep level rolled it out.
    pub std_error: Option<f64>,
    /// The trials that the deep level played, or 0 for a search.
    pub trials: u64,
}

/// A play with its worth to the player who makes it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct RankedPlay {
    /// The play.
    pub play: Play,
    /// Its worth, cubeful or cubeless as asked.
    pub evaluation: Evaluation,
    /// The standard error of its gap to the best play, if the deep level rolled it out.
    pub gap_std_error: Option<f64>,
}
