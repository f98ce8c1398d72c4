//! A backgammon match as a user asks for it.

use oihan_backgammon::{Rules, Stakes};

use super::Backgammon;
use crate::Error;

/// The settings of a match, with the defaults that the command and the Python package share.
///
/// ```
/// use oihan_arena::backgammon::MatchOptions;
///
/// let mut options = MatchOptions::default();
/// options.length = 7;
/// assert_eq!(options.stakes()?.match_length(), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The points that win a match, or 0, the default, for money games.
    pub length: u16,
    /// Whether the doubling cube is in use, as it is by default.
    pub cube: bool,
    /// In money games, whether gammons count only once the cube is turned.
    pub jacoby: bool,
    /// In money games, whether a player who is doubled may redouble at once and keep the cube.
    pub beavers: bool,
    /// Whether to measure the luck of the dice, as it is by default.
    pub luck_adjusted: bool,
    /// Whether to keep the moves of each game, as it does by default.
    pub transcripts: bool,
}

impl Default for MatchOptions {
    fn default() -> MatchOptions {
        MatchOptions {
            length: 0,
            cube: true,
            jacoby: false,
            beavers: false,
            luck_adjusted: true,
            transcripts: true,
        }
    }
}

impl MatchOptions {
    /// The stakes of the first game.
    pub fn stakes(&self) -> Result<Stakes, oihan_backgammon::Error> {
        Rules::default()
            .length(self.length)
            .cube(self.cube)
            .jacoby(self.jacoby)
            .beavers(self.beavers)
            .stakes()
    }

    /// The referee of such a match.
    pub fn game(&self) -> Result<Backgammon, Error> {
        let stakes = self.stakes().map_err(Error::invalid_option)?;

        let mut game = Backgammon::new(stakes)?;
        game.luck_adjusted = self.luck_adjusted;
        game.transcripts = self.transcripts;
        Ok(game)
    }
}
