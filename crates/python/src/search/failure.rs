//! The exception that a Python game has raised, as [`Game::failure`](oihan::search::Game::failure)
//! needs it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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
    error: Mutex<Option<Error>>,
}

impl Failure {
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.is_set.load(Relaxed)
    }

    #[cold]
    pub fn record(&self, exception: PyErr) {
        let error = Error::callback(exception);

        // A later exception is dropped after the lock, since that can run Python code.
        self.error().get_or_insert_with(|| error.clone());
        self.0.is_set.store(true, Relaxed);
    }

    pub fn get(&self) -> Option<Error> {
        self.is_set().then(|| self.error().clone())?
    }

    /// The exception, after which the game can be used again.
    pub fn take(&self) -> Option<PyErr> {
        self.0.is_set.store(false, Relaxed);
        let error = self.error().take();
        error.map(Raise::raise)
    }

    fn error(&self) -> MutexGuard<'_, Option<Error>> {
        self.0.error.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
