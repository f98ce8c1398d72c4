//! `oihan analyse`: the best moves of one position, in any game.

mod backgammon;
mod baso;
mod classic;

use std::time::Duration;

use oihan::Limits;

use crate::input::{EngineArgs, LevelArgs, PositionArgs, Positions, VariantArgs};
use crate::{Result, interrupt};

/// How long a search with no other limit takes.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// How many lines are searched and shown, unless `--top` says otherwise.
const DEFAULT_TOP: usize = 3;
/// As many moves of a line as fit in 80 columns.
const MOVES_SHOWN: usize = 9;

#[derive(clap::Args)]
pub struct Options {
    /// How many moves to search in full and show [default: show 5 plays, or 3 lines]
    #[arg(long, visible_alias = "multipv", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
    #[command(flatten)]
    level: LevelArgs,
    /// Backgammon: analyse only these plays, each in quotes or with commas between them
    #[arg(long, visible_alias = "play", value_name = "PLAY")]
    #[arg(num_args = 1.., value_delimiter = ',')]
    plays: Vec<String>,
    /// Backgammon: rank plays as if there were no cube
    #[arg(long)]
    cubeless: bool,
    /// Backgammon: analyse every position in the text; --json then prints a list
    #[arg(long)]
    all: bool,
    /// Plies to search, but not in backgammon
    #[arg(long)]
    depth: Option<u32>,
    /// Positions to search, but not in backgammon
    #[arg(long)]
    nodes: Option<u64>,
    /// Ur and Pig: the roll to play [default: the best move of each]
    #[arg(long)]
    roll: Option<String>,
    /// Baso Xake: say for certain whether there is a win within this many moves
    #[arg(long, value_name = "MOVES")]
    prove: Option<u32>,
    /// The size of the table in megabytes, but not in backgammon [default: 16]
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Baso Xake: use the hand-made evaluation
    #[arg(long, conflicts_with = "weights")]
    handmade: bool,
    #[command(flatten)]
    variant: VariantArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

impl Options {
    /// A proof ends by itself, so it gets no default time.
    fn limits(&self) -> Limits {
        let mut limits = Limits::new().stop(interrupt::stop());
        limits.time = self.level.time;
        limits.depth = self.depth;
        limits.nodes = self.nodes;

        if self.prove.is_none() && self.depth.is_none() && self.nodes.is_none() {
            limits.time.get_or_insert(DEFAULT_TIME);
        }
        limits
    }

    fn has_baso_flags(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.prove.is_some()
            || self.hash.is_some()
            || self.handmade
    }

    fn has_backgammon_flags(&self) -> bool {
        self.level.level().is_some() || !self.plays.is_empty() || self.cubeless || self.all
    }
}

pub fn run(options: &Options) -> Result {
    if let Some(board) = options.position.read_classic()? {
        return classic::run(board, options);
    }
    if options.roll.is_some() {
        return Err("--roll is for Ur and Pig; backgammon has --dice".into());
    }

    let variant = options
        .variant
        .given_or_made_for(options.engine.weights())?;
    match options
        .position
        .read_in(variant.as_ref(), options.variant.is_given())?
    {
        Positions::Backgammon(_) if options.has_baso_flags() => Err(
            "--depth, --nodes, --prove, --hash and --handmade are for Baso Xake; use --plies"
                .into(),
        ),
        Positions::Baso(_) if options.has_backgammon_flags() => Err(
            "--plies, --level, --plays, --cubeless and --all are for backgammon; use --depth"
                .into(),
        ),
        Positions::Backgammon(positions) => backgammon::run(&positions, options),
        Positions::Baso(board) => baso::run(&board, options),
    }
}
