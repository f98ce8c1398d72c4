//! What a game of backgammon is played for.

use oihan::arena::backgammon::MatchOptions;
use oihan::backgammon::Changes;

#[derive(clap::Args)]
pub struct StakesArgs {
    /// Play matches to this many points, up to 25, instead of money games
    #[arg(long, value_parser = clap::value_parser!(u16).range(..=25))]
    pub length: Option<u16>,
    /// Money games: gammons count only once the cube is turned
    #[arg(long, conflicts_with = "length")]
    jacoby: bool,
    /// Money games: allow beavers
    #[arg(long, conflicts_with = "length")]
    beavers: bool,
}

impl StakesArgs {
    /// A length of 0 means money, as it does in match files.
    pub fn is_match(&self) -> bool {
        self.length.is_some_and(|length| length > 0)
    }

    /// What these flags change in a position that has stakes of its own.
    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        changes.length = self.length;
        changes.jacoby = self.jacoby.then_some(true);
        changes.beavers = self.beavers.then_some(true);
        changes
    }

    pub fn match_options(&self, cube: bool) -> MatchOptions {
        let mut options = MatchOptions::default();
        options.length = self.length.unwrap_or(0);
        options.cube = cube;
        options.jacoby = self.jacoby;
        options.beavers = self.beavers;
        options
    }
}
