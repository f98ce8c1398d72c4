//! What a game of backgammon is played for.

use oihan::arena::backgammon::MatchOptions;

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

    pub fn match_options(&self, cube: bool) -> MatchOptions {
        let mut options = MatchOptions::default();
        options.length = self.length.unwrap_or(0);
        options.cube = cube;
        options.jacoby = self.jacoby;
        options.beavers = self.beavers;
        options
    }
}
