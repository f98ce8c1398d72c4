//! `oihan match`: engines against each other, in the arena.

mod backgammon;
mod baso;
mod classic;
mod conditions;
pub mod results;
mod tournament;

use std::ffi::OsString;

use crate::Result;

#[derive(clap::Subcommand)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
#[command(after_help = format!("The other games are {}.", oihan::games::NAMES.join(", ")))]
pub enum Game {
    /// Baso Xake, each opening played with both colours
    #[command(after_help = baso::PLAYERS)]
    Baso(baso::Options),
    /// Backgammon, each set of dice played from both sides
    #[command(after_help = backgammon::PLAYERS)]
    Backgammon(backgammon::Options),
    #[command(external_subcommand)]
    Classic(Vec<OsString>),
}

pub fn run(game: &Game) -> Result {
    match game {
        Game::Baso(options) => baso::run(options),
        Game::Backgammon(options) => backgammon::run(options),
        Game::Classic(arguments) => classic::run(arguments),
    }
}
