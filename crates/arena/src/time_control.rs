//! How long players may think.

use std::fmt;
use std::time::Duration;

use oihan_search::{Clock, Limits, MAX_DEPTH};

use crate::{Error, Fault, Settings};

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

/// Applies a time control to one game.
pub(crate) struct Timekeeper {
    per_move: Limits,
    /// Each seat's clock, if the game has them.
    pub clocks: Option<[Clock; 2]>,
}

impl Timekeeper {
    pub fn new(control: TimeControl) -> Timekeeper {
        let mut per_move = Limits::new();
        let mut clocks = None;
        match control {
            TimeControl::PerMove(time) => per_move.time = Some(time),
            TimeControl::Nodes(nodes) => per_move.nodes = Some(nodes),
            TimeControl::Depth(depth) => per_move.depth = Some(depth),
            TimeControl::Clock(clock) => clocks = Some([clock; 2]),
        }
        Timekeeper { per_move, clocks }
    }

    /// The limits of the next move from this seat.
    pub fn limits(&self, seat: usize) -> Limits {
        let mut limits = self.per_move.clone();
        limits.clock = self.clocks.map(|clocks| clocks[seat]);
        limits
    }

    /// Takes a move's time off its player's clock.
    pub fn charge(&mut self, seat: usize, elapsed: Duration) -> Result<(), Fault> {
        let Some(clocks) = &mut self.clocks else {
            return Ok(());
        };

        let clock = &mut clocks[seat];
        let Some(left) = clock.remaining.checked_sub(elapsed) else {
            return Err(Fault::new("lost on time"));
        };
        clock.remaining = left.saturating_add(clock.increment);
        Ok(())
    }
}

/// What a player searches under: its `own` limits if it has any, or else the game's. The game's
/// clock runs either way.
pub(crate) fn limits_for_move(own: Option<&Limits>, games: &Limits) -> Limits {
    let mut limits = own.unwrap_or(games).clone();
    limits.clock = games.clock;
    limits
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
            let why = "give only one of time, nodes, depth and clock";
            return Err(Error::invalid_option(why));
        }
        Ok(control)
    }
}
