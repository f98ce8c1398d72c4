//! `oihan match`: engines against each other, in the arena.

mod backgammon;
mod baso;
pub mod results;
mod tournament;

use crate::Result;

#[derive(clap::Subcommand)]
pub enum Game {
    /// Baso Xake, each opening played with both colours
    #[command(after_help = baso::PLAYERS)]
    Baso(baso::Options),
    /// Backgammon, each set of dice played from both sides
    #[command(after_help = backgammon::PLAYERS)]
    Backgammon(backgammon::Options),
}

pub fn run(game: &Game) -> Result {
    match game {
        Game::Baso(options) => baso::run(options),
        Game::Backgammon(options) => backgammon::run(options),
    }
}
