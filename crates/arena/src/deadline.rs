//! Waiting for a player that may never answer.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use oihan_search::Stop;

use crate::Fault;

/// How long to block before looking at the stop handle again.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The end of our patience. It is kept as a length, so that `Duration::MAX` can mean no limit.
#[derive(Clone, Copy)]
pub struct Deadline {
    started: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Deadline {
        Deadline {
            started: Instant::now(),
            allowed,
        }
    }

    pub fn extended(self, by: Duration) -> Deadline {
        let allowed = self.allowed.saturating_add(by);
        Deadline { allowed, ..self }
    }

    /// Fails once the time is up or `stop` is set.
    pub fn check(&self, stop: &Stop) -> Result<(), Fault> {
        if stop.is_stopped() {
            return Err(Fault::stopped());
        }
        if self.started.elapsed() > self.allowed {
            let seconds = self.allowed.as_secs_f64();
            return Err(Fault::new(format!(
                "timed out: no answer within {seconds:.1} s"
            )));
        }
        Ok(())
    }

    pub fn receive<T>(&self, channel: &Receiver<T>, stop: &Stop) -> Result<T, Fault> {
        loop {
            self.check(stop)?;
            match channel.recv_timeout(POLL_INTERVAL) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::new("crashed or exited")),
            }
        }
    }
}
