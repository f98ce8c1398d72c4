//! `oihan match baso`.

use std::path::PathBuf;
use std::time::Duration;

use oihan::Clock;
use oihan::arena::Adjudication;
use oihan::arena::baso::{MatchOptions, Starts};

use super::tournament::{self, TournamentArgs};
use crate::Result;
use crate::input::{VariantArgs, seconds};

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
    /// Seconds for each move [default: 0.05]
    #[arg(long, group = "control", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, group = "control")]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, group = "control", value_parser = clap::value_parser!(u32).range(1..=120))]
    depth: Option<u32>,
    /// A game clock in seconds with its increment, such as 1+0.01
    #[arg(long, group = "control", value_parser = clock)]
    clock: Option<Clock>,
    /// A file with a FEN or some moves on each line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Random moves that start each game [default: 8, fewer if those would decide a variant, or 0
    /// with --openings]
    #[arg(long)]
    random_plies: Option<u32>,
    /// End games early once the result is plain, such as win=600,draw=10,max_plies=400
    #[arg(long, value_name = "RULES")]
    adjudicate: Option<Adjudication>,
}

pub fn run(options: &Options) -> Result {
    let mut rules = MatchOptions::default();
    rules.thinking.time = options.time;
    rules.thinking.nodes = options.nodes;
    rules.thinking.depth = options.depth;
    rules.thinking.clock = options.clock;
    rules.random_plies = options.random_plies;
    rules.adjudication = options.adjudicate.unwrap_or_default();
    if let Some(path) = &options.openings {
        options.tournament.refuse_replacing(path)?;
        rules.starts = Starts::File(path.clone());
    }

    let game = rules.game(&options.variant.or_usual()?)?;
    tournament::play(game, &options.tournament)
}

/// Parses `BASE+INCREMENT`, or `BASE` alone.
fn clock(text: &str) -> Result<Clock, String> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    let base = seconds(base)?;

    // Unlike other times, an increment may be zero.
    let increment = if increment.parse() == Ok(0.0) {
        Duration::ZERO
    } else {
        seconds(increment)?
    };
    Ok(Clock::new(base, increment))
}
