//! The Rust engines behind one Python `Engine`.
//!
//! A Rust engine answers one question at a time, but Python can ask again while it is busy: from
//! another thread, or from a progress callback. Waiting for it could last for ever, so such a call
//! gets another engine with the same options. So does a forked child, which has copies of the
//! engines but none of their threads.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{mem, process};

use pyo3::prelude::*;

use crate::errors::{OrRaise, Raise};

/// An engine that can be made again from its options.
pub trait Rebuild: Send + Sized {
    type Options: Clone + Send + Sync;
    type Error: Raise + Send;

    fn build(options: Self::Options) -> Result<Self, Self::Error>;
}

struct Idle<E> {
    /// Boxed, since an engine is large and moves in and out at each call.
    engines: Vec<Box<E>>,
    /// The process whose threads they use.
    process: u32,
    /// Counts the calls of [`Pool::reset`].
    generation: u64,
}

impl<E> Idle<E> {
    /// Dropping another process's engines would wait for threads that do not exist here.
    fn abandon_if_forked(&mut self) {
        let process = process::id();
        if self.process != process {
            mem::forget(mem::take(&mut self.engines));
            self.process = process;
        }
    }
}

impl<E> Drop for Idle<E> {
    fn drop(&mut self) {
        self.abandon_if_forked();
    }
}

/// As many engines as there have been calls at once; usually one.
pub struct Pool<E: Rebuild> {
    options: E::Options,
    idle: Mutex<Idle<E>>,
}

impl<E: Rebuild> Pool<E> {
    /// Builds the first engine at once, which checks the options.
    pub fn new(py: Python<'_>, options: E::Options) -> PyResult<Pool<E>> {
        let idle = Idle {
            engines: Vec::new(),
            process: process::id(),
            generation: 0,
        };
        let pool = Pool {
            options,
            idle: Mutex::new(idle),
        };

        pool.lend(py, |_| Ok(()))?;
        Ok(pool)
    }

    pub fn options(&self) -> &E::Options {
        &self.options
    }

    /// Runs `work` with an engine that no other call is using.
    pub fn lend<R>(&self, py: Python<'_>, work: impl FnOnce(&mut E) -> PyResult<R>) -> PyResult<R> {
        let mut idle = self.idle(py);
        let generation = idle.generation;
        let spare = idle.engines.pop();
        drop(idle);

        let mut engine = match spare {
            Some(engine) => engine,
            None => Box::new(py.detach(|| E::build(self.options.clone())).or_raise()?),
        };
        let result = work(&mut engine);

        let mut idle = self.idle(py);
        if idle.generation == generation {
            idle.engines.push(engine);
        }
        result
    }

    /// Keeps one engine, after `forget` has emptied its memory. Those in use are not taken back.
    pub fn reset(&self, py: Python<'_>, forget: impl FnOnce(&mut E) + Send) -> PyResult<()> {
        let mut idle = self.idle(py);
        idle.generation += 1;
        idle.engines.truncate(1);
        drop(idle);

        self.lend(py, |engine| {
            py.detach(|| forget(engine));
            Ok(())
        })
    }

    /// Python forks with the GIL held, so a lock that is only held with the GIL is free in a child.
    fn idle(&self, _attached: Python<'_>) -> MutexGuard<'_, Idle<E>> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.abandon_if_forked();
        idle
    }
}
