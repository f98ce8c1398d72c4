//! A Python function as the engine's evaluation.

use oihan::baso::{Board, DrawRules, Evaluation};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::interpreter;
use crate::values::ToPython;

/// An exception in `function` ends the search, and comes out of it.
pub fn evaluation(function: Py<PyAny>) -> Evaluation {
    Evaluation::fallible(move |position| {
        interpreter::attach(|py| {
            let board = Board::new(position.clone(), DrawRules::default());
            let arguments = PyTuple::new(py, [board.to_python(py)?])?;
            interpreter::call(function.bind(py), &arguments, None)?.extract::<i32>()
        })
    })
}
