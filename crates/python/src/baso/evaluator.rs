//! A Python function as the engine's evaluation.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use oihan::Stop;
use oihan::baso::{Board, DrawRules, Evaluation, Position};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::interpreter;
use crate::values::ToPython;

/// The function, and what became of it in the search in hand.
///
/// A Rust evaluation cannot fail. So an exception stops the search, and waits here to be raised.
pub struct Evaluator {
    function: Arc<Py<PyAny>>,
    search: Mutex<Search>,
}

#[derive(Default)]
struct Search {
    stop: Stop,
    exception: Option<PyErr>,
}

impl Evaluator {
    pub fn new(function: Arc<Py<PyAny>>) -> Arc<Evaluator> {
        let search = Mutex::default();
        Arc::new(Evaluator { function, search })
    }

    pub fn evaluation(self: Arc<Self>) -> Evaluation {
        Evaluation::custom(move |position| self.score(position))
    }

    /// Names the flag that ends the coming search.
    pub fn begin(&self, stop: &Stop) {
        self.search().stop = stop.clone();
    }

    /// The first exception since [`Evaluator::begin`].
    pub fn finish(&self) -> PyResult<()> {
        self.search().exception.take().map_or(Ok(()), Err)
    }

    fn score(&self, position: &Position) -> i32 {
        if self.search().exception.is_some() {
            return 0;
        }

        interpreter::attach(|py| self.ask(py, position)).unwrap_or_else(|exception| {
            let mut search = self.search();
            search.stop.stop();
            search.exception.get_or_insert(exception);
            0
        })
    }

    fn ask(&self, py: Python<'_>, position: &Position) -> PyResult<i32> {
        let board = Board::new(position.clone(), DrawRules::default());
        let arguments = PyTuple::new(py, [board.to_python(py)?])?;
        interpreter::call(self.function.bind(py), &arguments, None)?.extract()
    }

    fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
