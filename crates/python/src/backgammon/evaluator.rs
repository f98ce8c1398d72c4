//! A Python function in the place of the networks. Arrays cross as bytes, which NumPy wraps.

use std::sync::Arc;

use oihan::backgammon::{self as rules, Board, EngineOptions, EvaluatorError, Probabilities};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::position::Position;
use crate::interpreter;

/// The five chances of one board, as little-endian `f32`.
type Row = [[u8; 4]; 5];

/// A byte for each place of each player of each position.
#[pyfunction]
pub fn checker_counts(positions: Vec<PyRef<'_, Position>>) -> Vec<u8> {
    count_bytes(positions.iter().map(|position| position.0.board()))
}

fn count_bytes<'a>(boards: impl Iterator<Item = &'a Board>) -> Vec<u8> {
    boards.flat_map(rules::checker_counts).flatten().collect()
}

/// A function from the bytes of [`checker_counts`] to those of the chances.
#[pyclass(frozen, from_py_object, module = "oihan._native")]
#[derive(Clone)]
pub struct BackgammonEvaluator {
    function: Arc<Py<PyAny>>,
    name: Option<String>,
}

#[pymethods]
impl BackgammonEvaluator {
    #[new]
    #[pyo3(signature = (function, *, name))]
    fn new(function: Py<PyAny>, name: Option<String>) -> BackgammonEvaluator {
        let function = Arc::new(function);
        BackgammonEvaluator { function, name }
    }
}

impl BackgammonEvaluator {
    /// The options with this in the place of their networks.
    pub fn added_to(self, options: EngineOptions) -> EngineOptions {
        match self.name.clone() {
            Some(name) => options.named_evaluator(&name, self),
            None => options.evaluator(self),
        }
    }
}

impl rules::Evaluator for BackgammonEvaluator {
    fn evaluate(&self, boards: &[Board]) -> Result<Vec<Probabilities>, EvaluatorError> {
        let counts = count_bytes(boards.iter());

        let answer: Vec<u8> = interpreter::attach(|py| {
            let arguments = PyTuple::new(py, [counts])?;
            interpreter::call(self.function.bind(py), &arguments, None)?.extract()
        })?;

        let (numbers, _) = answer.as_chunks();
        let (rows, _) = numbers.as_chunks();
        Ok(rows.iter().map(chances).collect())
    }
}

fn chances(row: &Row) -> Probabilities {
    row.map(f32::from_le_bytes).into()
}
