//! How long players may think.

use std::time::Duration;

use oihan_search::{Clock, MAX_DEPTH};

use crate::Error;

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

/// A time control as a user gives it: at most one of these, and none for the default.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct TimeOptions {
    /// The time for each move.
    pub time: Option<Duration>,
    /// The nodes for each move.
    pub nodes: Option<u64>,
    /// The depth for each move.
    pub depth: Option<u32>,
    /// A clock for the whole game.
    pub clock: Option<Clock>,
}

impl TimeOptions {
    /// The one control that was given.
    pub fn control(&self) -> Result<TimeControl, Error> {
        if let Some(depth) = self.depth
            && !(1..=MAX_DEPTH).contains(&depth)
        {
            return Err(Error::InvalidOption(format!(
                "the depth must be from 1 to {MAX_DEPTH}, not {depth}"
            )));
        }

        let controls = [
            self.time.map(TimeControl::PerMove),
            self.nodes.map(TimeControl::Nodes),
            self.depth.map(TimeControl::Depth),
            self.clock.map(TimeControl::Clock),
        ];
        let mut given = controls.into_iter().flatten();
        let control = given.next().unwrap_or_default();
        if given.next().is_some() {
            return Err(Error::InvalidOption(
                "give only one of time, nodes, depth and clock".into(),
            ));
        }
        Ok(control)
    }
}
