//! How a caller says when a search must end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The deepest search that can be asked for.
pub const MAX_DEPTH: u32 = 120;
/// The most threads that can be asked for.
pub const MAX_THREADS: usize = 256;

/// Ends a search from another thread or from its progress callback. Clones share one flag, which
/// stays set.
///
/// ```
/// use oihan_search::{Limits, Stop};
///
/// let stop = Stop::new();
/// let limits = Limits::new().stop(&stop);
///
/// stop.stop();
/// assert!(limits.stop.is_some_and(|handle| handle.is_stopped()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A handle that has not been stopped.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Asks every search that holds this handle to return what it has.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Stop::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The clock of the side to move. The search decides how much of it to spend.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// How much of a clock one move may take.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// No new depth is begun after this.
    pub target: Duration,
    /// The search is cut off here.
    pub cutoff: Duration,
}

impl Clock {
    /// Kept in hand for the operating system and the referee.
    const RESERVE: Duration = Duration::from_millis(100);
    /// A game's length is unknown, so each move plans as if this many were left.
    const MOVES_TO_GO: u32 = 30;
    /// A depth that has been begun may overrun the target by this factor, so that it is not wasted.
    const OVERRUN: u32 = 4;

    /// A clock with this much left and this increment.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock {
            remaining,
            increment,
        }
    }

    pub(crate) fn allowance(self) -> Allowance {
        // A nearly empty clock still gives up a quarter, or no move could be searched at all.
        let reserve = Clock::RESERVE.min(self.remaining / 4 * 3);
        let usable = self.remaining.saturating_sub(reserve);

        let share = (usable / Clock::MOVES_TO_GO).saturating_add(self.increment / 2);
        let cutoff = share.saturating_mul(Clock::OVERRUN).min(usable / 3);
        Allowance {
            target: share.min(cutoff),
            cutoff,
        }
    }
}

/// When a search ends: at the first limit reached. With none it runs until it is stopped, has
/// proved its result, or reaches [`MAX_DEPTH`].
///
/// ```
/// use std::time::Duration;
/// use oihan_search::Limits;
///
/// let limits = Limits::new().depth(12).time(Duration::from_millis(500));
/// assert_eq!(limits.nodes, None);
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Limits {
    /// Plies to search. A ply is one move by one player.
    pub depth: Option<u32>,
    /// Positions to visit; for MCTS, simulations.
    pub nodes: Option<u64>,
    /// Time to use.
    pub time: Option<Duration>,
    /// A game clock to take a share of.
    pub clock: Option<Clock>,
    /// A handle that ends the search.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop: Option<Stop>,
    /// Reads the time since any fixed moment, in place of the system's clock.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub timer: Option<fn() -> Duration>,
}

impl Limits {
    /// No limit yet.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// Adds a depth limit.
    #[must_use]
    pub fn depth(mut self, depth: u32) -> Limits {
        self.depth = Some(depth);
        self
    }

    /// Adds a node limit.
    #[must_use]
    pub fn nodes(mut self, nodes: u64) -> Limits {
        self.nodes = Some(nodes);
        self
    }

    /// Adds a time limit.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Limits {
        self.time = Some(time);
        self
    }

    /// Adds a game clock.
    #[must_use]
    pub fn clock(mut self, clock: Clock) -> Limits {
        self.clock = Some(clock);
        self
    }

    /// Adds a stop handle.
    #[must_use]
    pub fn stop(mut self, stop: &Stop) -> Limits {
        self.stop = Some(stop.clone());
        self
    }

    /// Measures time with this function. `wasm32-unknown-unknown` has no clock of its own, so a
    /// time limit there needs one, such as a wrapper of JavaScript's `performance.now()`.
    #[must_use]
    pub fn timer(mut self, timer: fn() -> Duration) -> Limits {
        self.timer = Some(timer);
        self
    }
}
