//! `oihan match GAME`, for the classics.

use std::ffi::OsString;

use clap::Parser;
use oihan::arena::search::Referee;
use oihan::search::any::AnyGame;

use super::conditions::ConditionArgs;
use super::tournament::{self, TournamentArgs};
use crate::Result;

const PLAYERS: &str = "\
Players:
  oihan[:time=S,depth=N,nodes=N,level=N,model=FILE,threads=N,hash=MB,name=TEXT]
  alphabeta, expectiminimax (with dice) or mcts[:simulations=N,exploration=C], with the same
  ugi:COMMAND  or  ugi:[time=S,depth=N,timeout=S,option.NAME=VALUE,name=TEXT,]cmd=COMMAND
  uci:COMMAND and gtp:COMMAND, likewise; GTP fills in {depth}, {nodes} and {time}
  random";

/// Play engines against each other, with each opening and set of dice played from both sides
#[derive(Parser)]
#[command(name = "oihan match", no_binary_name = true, after_help = PLAYERS)]
struct Options {
    /// The game, with any options, such as othello or ur:pieces=3
    #[arg(value_parser = oihan::games::named)]
    game: AnyGame,
    #[command(flatten)]
    tournament: TournamentArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// Measure the players by their final scores, and not by who wins
    #[arg(long)]
    for_points: bool,
}

/// The `arguments` start with the game.
pub fn run(arguments: &[OsString]) -> Result {
    let options = Options::try_parse_from(arguments)?;
    let conditions = &options.conditions;

    let mut referee = Referee::of(&options.game)
        .time_control(conditions.time_control()?)
        .adjudication(conditions.adjudicate.unwrap_or_default());
    if let Some(path) = &conditions.openings {
        options.tournament.refuse_replacing(path)?;
        referee = referee.load_book(path)?;
    }
    if let Some(plies) = conditions.random_plies {
        referee = referee.random_plies(plies);
    }
    if options.for_points {
        referee = referee.for_points();
    }
    tournament::play(referee, &options.tournament)
}
