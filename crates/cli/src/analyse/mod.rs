//! `oihan analyse`: the best moves of one position, in either game.

mod backgammon;
mod baso;

use std::time::Duration;

use crate::Result;
use crate::input::{EngineArgs, PositionArgs, Positions, seconds};

#[derive(clap::Args)]
pub struct Options {
    /// How many moves to show [default: 5 plays, or 3 lines]
    #[arg(long, visible_alias = "multipv", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
    /// Seconds to search [default: 1 for Baso Xake, no limit for backgammon]
    #[arg(long, value_parser = seconds)]
    time: Option<Duration>,
    /// Backgammon: rolls to look ahead, from 0 to 4 [default: 2]
    #[arg(long)]
    plies: Option<u32>,
    /// Backgammon: rank plays as if there were no cube
    #[arg(long)]
    cubeless: bool,
    /// Backgammon: analyse every position in the text; --json then prints a list
    #[arg(long)]
    all: bool,
    /// Baso Xake: plies to search
    #[arg(long)]
    depth: Option<u32>,
    /// Baso Xake: positions to search
    #[arg(long)]
    nodes: Option<u64>,
    /// Baso Xake: say for certain whether there is a win within this many moves
    #[arg(long, value_name = "MOVES")]
    prove: Option<u32>,
    /// Baso Xake: the size of the table in megabytes [default: 16]
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Baso Xake: use the hand-made evaluation
    #[arg(long, conflicts_with = "weights")]
    handmade: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

impl Options {
    fn has_baso_flags(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.prove.is_some()
            || self.hash.is_some()
            || self.handmade
    }

    fn has_backgammon_flags(&self) -> bool {
        self.plies.is_some() || self.cubeless || self.all
    }
}

pub fn run(options: &Options) -> Result {
    match options.position.read()? {
        Positions::Backgammon(_) if options.has_baso_flags() => Err(
            "--depth, --nodes, --prove, --hash and --handmade are for Baso Xake; use --plies"
                .into(),
        ),
        Positions::Baso(_) if options.has_backgammon_flags() => {
            Err("--plies, --cubeless and --all are for backgammon; use --depth".into())
        }
        Positions::Backgammon(positions) => backgammon::run(&positions, options),
        Positions::Baso(board) => baso::run(&board, options),
    }
}
