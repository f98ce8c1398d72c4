//! How long players may think.

use std::fmt;
use std::time::Duration;

use oihan_search::{Clock, Limits, MAX_DEPTH};

use crate::{Error, Settings};

/// How long players may think. A player's own limits replace these.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum TimeControl {
    /// This long for each move.
    PerMove(Duration),
    /// This many nodes for each move.
    Nodes(u64),
    /// This depth for each move.
    Depth(u32),
    /// A clock for the whole game. A player who oversteps it loses.
    Clock(Clock),
}

/// 50 ms a move, at which a hundred games take a few minutes.
impl Default for TimeControl {
    fn default() -> TimeControl {
        TimeControl::PerMove(Duration::from_millis(50))
    }
}

impl TimeControl {
    /// The one limit that `limits` has, or the default if it has none.
    pub fn from_limits(limits: &Limits) -> Result<TimeControl, Error> {
        if let Some(depth) = limits
            .depth
            .filter(|depth| !(1..=MAX_DEPTH).contains(depth))
        {
            let why = format!("the depth must be from 1 to {MAX_DEPTH}, not {depth}");
            return Err(Error::InvalidOption(why));
        }

        let controls = [
            limits.time.map(TimeControl::PerMove),
            limits.nodes.map(TimeControl::Nodes),
            limits.depth.map(TimeControl::Depth),
            limits.clock.map(TimeControl::Clock),
        ];
        match Vec::from_iter(controls.into_iter().flatten())[..] {
            [] => Ok(TimeControl::default()),
            [only] => Ok(only),
            _ => Err(Error::invalid_option(
                "give only one of time, nodes, depth and clock",
            )),
        }
    }

    /// The limits of a game's first move.
    pub(crate) fn limits(self) -> Limits {
        match self {
            TimeControl::PerMove(time) => Limits::new().time(time),
            TimeControl::Nodes(nodes) => Limits::new().nodes(nodes),
            TimeControl::Depth(depth) => Limits::new().depth(depth),
            TimeControl::Clock(clock) => Limits::new().clock(clock),
        }
    }

    /// Adds it to a game's settings.
    pub(crate) fn add_to(self, settings: Settings) -> Settings {
        match self {
            TimeControl::PerMove(time) => settings.with("time", time.as_secs_f64()),
            TimeControl::Nodes(nodes) => settings.with("nodes", nodes),
            TimeControl::Depth(depth) => settings.with("depth", depth),
            TimeControl::Clock(clock) => settings
                .with("clock", clock.remaining.as_secs_f64())
                .with("increment", clock.increment.as_secs_f64()),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TimeControl::PerMove(time) => write!(f, "{} s a move", time.as_secs_f64()),
            TimeControl::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            TimeControl::Depth(depth) => write!(f, "depth {depth}"),
            TimeControl::Clock(clock) => {
                let base = clock.remaining.as_secs_f64();
                let increment = clock.increment.as_secs_f64();
                write!(f, "{base}+{increment} s")
            }
        }
    }
}

/// What a player searches under: its `own` limits if it has any, or else the game's. The game's
/// clock runs either way.
pub(crate) fn limits_for_move(own: Option<&Limits>, games: &Limits) -> Limits {
    let mut limits = own.unwrap_or(games).clone();
    limits.clock = games.clock;
    limits
}
