//! How hard the backgammon engine thinks.

use std::time::Duration;

use oihan::backgammon::{Level, Settings};

use super::seconds;

#[derive(clap::Args)]
pub struct LevelArgs {
    /// Backgammon: rolls to look ahead, from 0 to 4 [default: 2]
    #[arg(long)]
    plies: Option<u32>,
    /// Backgammon: `deep` to decide by short rollouts, or a depth such as 3-ply
    #[arg(long, conflicts_with = "plies")]
    level: Option<Level>,
    /// Seconds for each decision; in backgammon, the deep level spends them unless a depth is given
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
}

impl LevelArgs {
    /// The level that was named, if any. A time alone names none.
    pub fn level(&self) -> Option<Level> {
        self.level.or(self.plies.map(Level::Plies))
    }

    pub fn settings(&self) -> Settings {
        Settings::new(self.level(), self.time)
    }
}
