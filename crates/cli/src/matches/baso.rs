//! `oihan match baso`.

use oihan::arena::baso::{MatchOptions, Starts};

use super::conditions::ConditionArgs;
use super::tournament::{self, TournamentArgs};
use crate::Result;
use crate::input::VariantArgs;

pub const PLAYERS: &str = "\
Players:
  oihan[:time=S,depth=N,nodes=N,level=N,threads=N,hash=MB,eval=handmade,weights=FILE,name=TEXT]
  ugi:COMMAND  or  ugi:[time=S,timeout=S,option.NAME=VALUE,name=TEXT,]cmd=COMMAND
  random";

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    tournament: TournamentArgs,
    #[command(flatten)]
    variant: VariantArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
}

pub fn run(options: &Options) -> Result {
    let conditions = &options.conditions;

    let mut rules = MatchOptions::default();
    rules.thinking = conditions.thinking();
    rules.random_plies = conditions.random_plies;
    rules.adjudication = conditions.adjudicate.unwrap_or_default();
    if let Some(path) = &conditions.openings {
        options.tournament.refuse_replacing(path)?;
        rules.starts = Starts::File(path.clone());
    }

    let game = rules.game(&options.variant.or_usual()?)?;
    tournament::play(game, &options.tournament)
}
