//! Reading lines from something that cannot be trusted to end them, or to answer at all.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use oihan_search::Stop;

use crate::Fault;

pub enum Line {
    Text(String),
    /// The line was longer than the limit, and its end has not been read.
    TooLong,
    End,
}

/// The next line of up to `limit` bytes, without white space, NULs or a byte-order mark at its ends.
pub fn read_line(reader: &mut impl BufRead, limit: usize) -> io::Result<Line> {
    let mut bytes = Vec::new();
    reader
        .take(limit as u64 + 1)
        .read_until(b'\n', &mut bytes)?;
    let padding = |c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}';
    Ok(match bytes.last() {
        None => Line::End,
        Some(&last) if bytes.len() > limit && last != b'\n' => Line::TooLong,
        Some(_) => Line::Text(
            String::from_utf8_lossy(&bytes)
                .trim_matches(padding)
                .to_owned(),
        ),
    })
}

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

    /// How long to block before looking at the stop handle again.
    pub const SLICE: Duration = Duration::from_millis(20);

    pub fn check(&self, stop: &Stop) -> Result<(), Fault> {
        if stop.is_stopped() {
            Err(Fault::new("stopped"))
        } else if self.started.elapsed() > self.allowed {
            Err(Fault::new(format!(
                "timed out: no answer within {:.1} s",
                self.allowed.as_secs_f64()
            )))
        } else {
            Ok(())
        }
    }

    pub fn receive<T>(&self, channel: &Receiver<T>, stop: &Stop) -> Result<T, Fault> {
        loop {
            self.check(stop)?;
            match channel.recv_timeout(Deadline::SLICE) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::new("crashed or exited")),
            }
        }
    }
}
