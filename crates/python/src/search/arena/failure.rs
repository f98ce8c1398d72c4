//! Carrying an exception of the game's from the arena's threads to the caller.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use crate::search::escape::{self, Escape};

/// The first exception that was caught where it could not be raised. Clones share it.
#[derive(Clone, Default)]
pub struct Failure(Arc<Mutex<Option<PyErr>>>);

impl Failure {
    pub fn record(&self, exception: PyErr) {
        self.first().get_or_insert(exception);
    }

    /// Runs `work`, and raises whatever left it or was recorded meanwhile.
    pub fn raise_from<R>(&self, work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
        let result = caught(work);
        self.first().take().map_or(result, Err)
    }

    fn first(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `work` that uses a game of the arena's.
pub fn caught<R>(work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
    escape::catch(work).map_err(|escape| match escape {
        Escape::Exception(exception) => exception,
        Escape::Rescale(_) => unreachable!("every outcome fits the arena's scale"),
    })
}
