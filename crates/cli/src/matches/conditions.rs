//! The time control, openings and adjudication of any game but backgammon.

use std::path::PathBuf;
use std::time::Duration;

use oihan::arena::{Adjudication, Error, TimeControl};
use oihan::{Clock, Limits};

use crate::input::seconds;

#[derive(clap::Args)]
pub struct ConditionArgs {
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
    /// A file with a position or some moves on each line
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Random moves that start each game [default: 8 in Baso Xake and 4 in other games without
    /// dice, fewer if those would decide the game, or 0 with --openings]
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=100))]
    pub random_plies: Option<u32>,
    /// End games early once the result is plain, such as win=600,draw=10,max_plies=400
    #[arg(long, value_name = "RULES")]
    pub adjudicate: Option<Adjudication>,
}

impl ConditionArgs {
    pub fn time_control(&self) -> Result<TimeControl, Error> {
        let mut limits = Limits::new();
        limits.time = self.time;
        limits.nodes = self.nodes;
        limits.depth = self.depth;
        limits.clock = self.clock;
        TimeControl::from_limits(&limits)
    }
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
