//! The limits of one running search, shared by its threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::check_range;
use crate::{Clock, Error, Flow, Game, Limits, MAX_DEPTH, Stop};

/// On this target `Instant::now` panics.
const HAS_SYSTEM_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// The clock and the stop handle are looked at about this often, and at least every so many nodes.
const CHECK_PERIOD: Duration = Duration::from_millis(1);
const MOST_NODES_UNCHECKED: u64 = 512;

#[derive(Clone, Copy)]
enum Stopwatch {
    System(Instant),
    Custom {
        timer: fn() -> Duration,
        started: Duration,
    },
    Absent,
}

impl Stopwatch {
    fn start(timer: Option<fn() -> Duration>) -> Stopwatch {
        match timer {
            Some(timer) => Stopwatch::Custom {
                timer,
                started: timer(),
            },
            None if HAS_SYSTEM_CLOCK => Stopwatch::System(Instant::now()),
            None => Stopwatch::Absent,
        }
    }

    fn elapsed(&self) -> Duration {
        match self {
            Stopwatch::System(started) => started.elapsed(),
            Stopwatch::Custom { timer, started } => timer().saturating_sub(*started),
            Stopwatch::Absent => Duration::ZERO,
        }
    }
}

pub struct Budget<'a> {
    pub depth_limit: Option<u32>,
    node_limit: Option<u64>,
    stopwatch: Stopwatch,
    /// The share of a game clock that the move should take.
    target: Option<Duration>,
    deadline: Option<Duration>,
    stop: Option<&'a Stop>,
    ended: AtomicBool,
    fault: OnceLock<Error>,
    nodes: AtomicU64,
    pub quiescence_nodes: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn start(limits: &'a Limits, least_depth: usize) -> Result<Budget<'a>, Error> {
        if let Some(depth) = limits.depth {
            let allowed = least_depth..=MAX_DEPTH as usize;
            check_range("the depth", depth as usize, allowed)?;
        }

        let allowance = limits.clock.map(Clock::allowance);
        let cutoff = allowance.map(|allowance| allowance.cutoff);
        let deadline = limits.time.into_iter().chain(cutoff).min();

        let stopwatch = Stopwatch::start(limits.timer);
        if deadline.is_some() && matches!(stopwatch, Stopwatch::Absent) {
            let why = "this target has no clock, so a time limit needs Limits::timer";
            return Err(Error::InvalidOption(why.into()));
        }

        Ok(Budget {
            depth_limit: limits.depth,
            node_limit: limits.nodes,
            stopwatch,
            target: allowance.map(|allowance| allowance.target),
            deadline,
            stop: limits.stop.as_ref(),
            ..Budget::unlimited()
        })
    }

    pub fn is_limited_by_depth_alone(&self) -> bool {
        self.node_limit.is_none() && self.deadline.is_none()
    }

    pub fn unlimited() -> Budget<'a> {
        Budget {
            depth_limit: None,
            node_limit: None,
            stopwatch: Stopwatch::Absent,
            target: None,
            deadline: None,
            stop: None,
            ended: AtomicBool::new(false),
            fault: OnceLock::new(),
            nodes: AtomicU64::new(0),
            quiescence_nodes: AtomicU64::new(0),
        }
    }

    /// A budget for other work in the same call, with the same clock and stop handle but nodes of
    /// its own and no depth limit.
    pub fn aside(&self, node_limit: Option<u64>) -> Budget<'a> {
        Budget {
            node_limit,
            stopwatch: self.stopwatch,
            target: self.target,
            deadline: self.deadline,
            stop: self.stop,
            ..Budget::unlimited()
        }
    }

    pub fn has_node_limit(&self) -> bool {
        self.node_limit.is_some()
    }

    /// The last depth of iterative deepening.
    pub fn last_depth(&self) -> u32 {
        self.depth_limit.unwrap_or(MAX_DEPTH)
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    pub fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_sub(self.elapsed()))
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn nodes_left(&self) -> u64 {
        match self.node_limit {
            Some(limit) => limit.saturating_sub(self.nodes()),
            None => u64::MAX,
        }
    }

    /// How many nodes a thread may visit before it looks at the limits again. That is few in a game
    /// that is slow, such as one written in Python.
    pub fn nodes_until_check(&self) -> u64 {
        let mut nodes = MOST_NODES_UNCHECKED;
        if self.deadline.is_some() || self.stop.is_some() {
            let periods = self.elapsed().as_secs_f64() / CHECK_PERIOD.as_secs_f64();
            let nodes_a_period = self.nodes() as f64 / periods.max(1.0);
            nodes = nodes.min(nodes_a_period as u64 + 1);
        }
        nodes.min(self.nodes_left())
    }

    pub fn is_on_clock(&self) -> bool {
        self.target.is_some()
    }

    pub fn count(&self, nodes: u64) {
        // Cached subtrees count in full, so a deep search can pass any integer.
        let add = |count: u64| Some(count.saturating_add(nodes));
        let _always_updates = self.nodes.fetch_update(Relaxed, Relaxed, add);
    }

    /// Counts one node, unless that would pass the limit.
    pub fn take_node(&self) -> bool {
        let limit = self.node_limit.unwrap_or(u64::MAX);
        let add = |count: u64| (count < limit).then(|| count + 1);
        self.nodes.fetch_update(Relaxed, Relaxed, add).is_ok()
    }

    /// Whether the search will end by itself, however deep the game.
    pub fn is_finite(&self) -> bool {
        self.node_limit.is_some() || self.deadline.is_some()
    }

    /// Whether the time is up or the search has been told to end.
    pub fn is_interrupted(&self) -> bool {
        let is_late = self.deadline.is_some_and(|end| self.elapsed() >= end);
        is_late || self.ended.load(Relaxed) || self.stop.is_some_and(Stop::is_stopped)
    }

    /// Whether there are nodes left and the search has not been interrupted.
    pub fn is_within_limits(&self) -> bool {
        self.nodes_left() > 0 && !self.is_interrupted()
    }

    /// Counts `nodes` more, and says whether the search may go on.
    pub fn spend(&self, nodes: u64) -> bool {
        self.count(nodes);
        self.is_within_limits()
    }

    /// Whether to begin another depth. `urgency` scales the share of a game clock.
    pub fn may_deepen(&self, urgency: f64) -> bool {
        let is_early =
            |target: Duration| self.elapsed().as_secs_f64() < urgency * target.as_secs_f64();
        self.is_within_limits() && self.target.is_none_or(is_early)
    }

    /// Whether a search that can end at any moment should go on.
    pub fn may_go_on(&self) -> bool {
        self.may_deepen(1.0)
    }

    /// Ends the search on every thread when the guard is dropped, even by a panic in the game or
    /// in a callback.
    pub fn end_on_drop(&self) -> EndOnDrop<'_> {
        EndOnDrop(&self.ended)
    }

    /// Ends the search on every thread if a panic drops the guard.
    pub fn end_on_panic(&self) -> EndOnPanic<'_> {
        EndOnPanic(&self.ended)
    }

    /// Ends the search, which will return the first such error.
    #[cold]
    pub fn fail(&self, error: Error) {
        self.fault.get_or_init(|| error);
        self.ended.store(true, Relaxed);
    }

    /// Ends the search if the game has this [`failure`](crate::Game::failure).
    #[inline(always)]
    pub fn poll(&self, failure: Option<Error>) {
        if let Some(error) = failure {
            self.fail(error);
        }
    }

    /// `progress`, with an error of its own ending the search. It hears nothing after any error.
    pub fn listening<T, R: Flow>(&self, mut progress: impl FnMut(&T) -> R) -> impl FnMut(&T) {
        move |report| {
            if self.fault.get().is_none()
                && let Err(error) = progress(report).into_result()
            {
                self.fail(error);
            }
        }
    }

    /// The error that ended the search, if one did.
    pub fn check_fault(&self) -> Result<(), Error> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// A value that the game's `method` gave. One beyond its `max_score` fails the search, because
    /// cut-offs have trusted that bound.
    #[inline(always)]
    pub fn checked_score(&self, game: &impl Game, method: &str, value: i32) -> i32 {
        let max_score = game.max_score();
        if value < -max_score || value > max_score {
            self.fail(crate::game::beyond_max_score(method, value, max_score));
            return 0;
        }
        value
    }
}

/// Sets a flag when dropped.
pub struct EndOnDrop<'a>(pub &'a AtomicBool);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Sets a flag when a panic drops it.
pub struct EndOnPanic<'a>(&'a AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
