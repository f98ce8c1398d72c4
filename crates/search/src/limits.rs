use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, check_range};

/// The deepest search that can be asked for.
pub const MAX_DEPTH: u32 = 120;
/// The most threads that can be asked for.
pub const MAX_THREADS: usize = 256;

/// Ends a search from another thread or from its progress callback. Clones share one flag, which stays set.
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
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

impl Clock {
    /// Kept in hand for the operating system and the referee.
    const RESERVE: Duration = Duration::from_millis(100);

    /// A clock with this much left and this increment.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock {
            remaining,
            increment,
        }
    }

    /// The time after which no new depth is begun, and the time at which the search is cut off.
    fn allowance(self) -> (Duration, Duration) {
        let usable = self
            .remaining
            .saturating_sub(Clock::RESERVE.min(self.remaining / 4 * 3));
        let share = (usable / 30).saturating_add(self.increment / 2);
        let most = share.saturating_mul(4).min(usable / 3);
        (share.min(most), most)
    }
}

/// When a search ends: at the first limit reached. With none it runs until stopped or [`MAX_DEPTH`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Plies to search.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Time to use.
    pub time: Option<Duration>,
    /// A game clock to take a share of.
    pub clock: Option<Clock>,
    /// A handle that ends the search.
    pub stop: Option<Stop>,
}

impl Limits {
    /// No limit yet.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// Adds a depth limit.
    #[must_use]
    pub fn depth(self, depth: u32) -> Limits {
        Limits {
            depth: Some(depth),
            ..self
        }
    }

    /// Adds a node limit.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Limits {
        Limits {
            nodes: Some(nodes),
            ..self
        }
    }

    /// Adds a time limit.
    #[must_use]
    pub fn time(self, time: Duration) -> Limits {
        Limits {
            time: Some(time),
            ..self
        }
    }

    /// Adds a game clock.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Limits {
        Limits {
            clock: Some(clock),
            ..self
        }
    }

    /// Adds a stop handle.
    #[must_use]
    pub fn stop(self, stop: &Stop) -> Limits {
        Limits {
            stop: Some(stop.clone()),
            ..self
        }
    }
}

/// The limits of one running search, shared by its threads.
pub(crate) struct Budget<'a> {
    pub depth: u32,
    pub node_limit: u64,
    started: Instant,
    target: Option<Duration>,
    deadline: Option<Duration>,
    stop: Option<&'a Stop>,
    ended: AtomicBool,
    nodes: AtomicU64,
    pub quiescence_nodes: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn start(limits: &'a Limits, least_depth: usize) -> Result<Budget<'a>, Error> {
        let depth = limits.depth.unwrap_or(MAX_DEPTH);
        check_range(
            "the depth",
            depth as usize,
            least_depth..=MAX_DEPTH as usize,
        )?;
        let (target, cutoff) = limits.clock.map(Clock::allowance).unzip();
        let (node_limit, deadline) = (
            limits.nodes.unwrap_or(u64::MAX),
            limits.time.into_iter().chain(cutoff).min(),
        );
        Ok(Budget {
            depth,
            node_limit,
            target,
            deadline,
            stop: limits.stop.as_ref(),
            ..Budget::unlimited()
        })
    }

    pub fn unlimited() -> Budget<'a> {
        Budget {
            depth: MAX_DEPTH,
            node_limit: u64::MAX,
            started: Instant::now(),
            target: None,
            deadline: None,
            stop: None,
            ended: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            quiescence_nodes: AtomicU64::new(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }

    pub fn is_on_clock(&self) -> bool {
        self.target.is_some()
    }

    /// Counts `nodes` more, and says whether the search may go on.
    pub fn spend(&self, nodes: u64) -> bool {
        let within_nodes =
            self.nodes.fetch_add(nodes, Relaxed).saturating_add(nodes) < self.node_limit;
        let within_time = self
            .deadline
            .is_none_or(|deadline| self.elapsed() < deadline);
        within_nodes
            && within_time
            && !self.ended.load(Relaxed)
            && !self.stop.is_some_and(Stop::is_stopped)
    }

    /// Whether to begin another depth. `urgency` scales the share of a game clock.
    pub fn may_deepen(&self, urgency: f64) -> bool {
        self.spend(0)
            && self
                .target
                .is_none_or(|target| self.elapsed().as_secs_f64() < urgency * target.as_secs_f64())
    }
}
