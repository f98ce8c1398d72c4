//! `oihan.baso.Move`.

use oihan::baso as rules;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::OrRaise;
use crate::values::{Object, ToPython};

/// A Baso Xake move.
///
/// `str(move)` is `e2e3`, or `e4e5w` with a promotion, and `Move(text)` reads the same.
///
/// >>> move = baso.Move("e4e5w")
/// >>> move.from_square, move.to_square, move.promotion
/// ('e4', 'e5', 'wolf')
#[pyclass(frozen, eq, ord, hash, module = "oihan.baso")]
#[derive(PartialEq, PartialOrd, Hash)]
pub struct Move(pub rules::Move);

#[pymethods]
impl Move {
    #[new]
    fn new(text: &str) -> PyResult<Move> {
        text.parse().map(Move).or_raise()
    }

    /// The square left, such as `e2`.
    #[getter(from_square)]
    fn origin(&self) -> String {
        self.0.from().to_string()
    }

    /// The square reached.
    #[getter]
    fn to_square(&self) -> String {
        self.0.to().to_string()
    }

    /// The animal that a pawn becomes, such as `wolf`, or `None`.
    #[getter]
    fn promotion(&self) -> Option<String> {
        self.0.promotion().map(|piece| piece.to_string())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Move>(), (self.0.to_string(),))
    }
}

impl ToPython for rules::Move {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Move(*self).into_bound_py_any(py)
    }
}
