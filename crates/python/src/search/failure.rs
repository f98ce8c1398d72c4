//! The exception that a Python game has raised, as [`Game::failure`](oihan::search::Game::failure)
//! needs it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oihan::Stop;
use oihan::search::Error;
use pyo3::prelude::*;

use crate::errors::Raise;

/// A game's first exception, until it is taken. Clones share it.
#[derive(Clone, Default)]
pub struct Failure(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// Every call of the game reads this, so that none takes the lock before there is an error.
    is_set: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    error: Option<Error>,
    stop: Option<Stop>,
}

impl Failure {
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.is_set.load(Relaxed)
    }

    #[cold]
    pub fn record(&self, exception: PyErr) {
        let error = Error::callback(exception);
        let mut state = self.state();

        // A later exception is dropped after the lock, since that can run Python code.
        state.error.get_or_insert_with(|| error.clone());
        self.0.is_set.store(true, Relaxed);
        state.stop.iter().for_each(Stop::stop);
    }

    pub fn get(&self) -> Option<Error> {
        self.is_set().then(|| self.state().error.clone())?
    }

    /// The exception, after which the game can be used again.
    pub fn take(&self) -> Option<PyErr> {
        let mut state = self.state();
        self.0.is_set.store(false, Relaxed);
        let error = state.error.take();

        drop(state);
        error.map(Raise::raise)
    }

    /// Has an exception set `stop`, for a referee that does not ask the game whether it has failed.
    pub fn stops(&self, stop: &Stop) {
        let mut state = self.state();
        state.stop = Some(stop.clone());
        if state.error.is_some() {
            stop.stop();
        }
    }

    /// Runs `work`, and raises what the game has raised meanwhile.
    pub fn raise_from<R>(&self, work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
        let result = work();
        self.take().map_or(result, Err)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
