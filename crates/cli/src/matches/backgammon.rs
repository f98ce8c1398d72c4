//! `oihan match backgammon`.

use super::tournament::{self, TournamentArgs};
use crate::Result;
use crate::input::StakesArgs;

pub const PLAYERS: &str = "\
Players:
  oihan[:plies=N,level=deep,time=S,cubeful=false,threads=N,weights=FILE,name=TEXT]
  gnubg[:plies=N,cubeful=false,timeout=S,name=TEXT,cmd=PROGRAM]
  external:address=HOST:PORT
  random";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    tournament: TournamentArgs,
    #[command(flatten)]
    stakes: StakesArgs,
    /// Play without the cube
    #[arg(long)]
    cubeless: bool,
    /// Do not measure the luck of the dice
    #[arg(long)]
    no_luck: bool,
}

pub fn run(options: &Options) -> Result {
    let mut rules = options.stakes.match_options(!options.cubeless);
    rules.luck_adjusted = !options.no_luck;

    tournament::play(rules.game()?, &options.tournament)
}
