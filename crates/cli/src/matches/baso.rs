//! `oihan match baso`.

use oihan::arena::baso::{BasoXake, Openings};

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
    let variant = options.variant.or_usual()?;

    let mut game = BasoXake::new(conditions.time_control()?);
    game.adjudication = conditions.adjudicate.unwrap_or_default();
    game.openings = match &conditions.openings {
        Some(path) => {
            options.tournament.refuse_replacing(path)?;
            Openings::load(&variant, path, conditions.random_plies.unwrap_or_default())?
        }
        None => Openings::of(&variant, conditions.random_plies)?,
    };
    tournament::play(game, &options.tournament)
}
