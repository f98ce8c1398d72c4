//! The Python forms of what searches find.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::methods::Interval;
use crate::values::{Object, ToPython, dataclass, tuple};

/// Up to here a float holds every integer.
const LARGEST_WHOLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A value in the game's units. A whole one becomes an `int`, as the game most likely gave it.
#[derive(Clone, Copy)]
pub struct Value(pub f64);

impl ToPython for Value {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        if self.0.fract() == 0.0 && self.0.abs() <= LARGEST_WHOLE {
            return (self.0 as i64).into_bound_py_any(py);
        }
        self.0.into_bound_py_any(py)
    }
}

/// One of the root's moves.
pub struct Choice {
    pub pv: Vec<Py<PyAny>>,
    pub value: f64,
    pub proved: bool,
    pub visits: Option<u32>,
}

impl ToPython for Choice {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let pv = PyTuple::new(py, &self.pv)?;
        dataclass!(
            py,
            search::Choice {
                move: self.pv.first(),
                value: Value(self.value).to_python(py)?,
                pv: pv,
                proved: self.proved,
                visits: self.visits,
            }
        )
    }
}

#[derive(Default)]
pub struct Report {
    pub pv: Vec<Py<PyAny>>,
    pub value: Option<f64>,
    pub proved: bool,
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
    pub choices: Vec<Choice>,
    pub win_in: Option<u32>,
    pub loss_in: Option<u32>,
    /// Only the solver has them.
    pub bounds: Option<Interval>,
}

impl ToPython for Report {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let pv = PyTuple::new(py, &self.pv)?;
        let least = self.bounds.map(|bounds| Value(bounds.least));
        let most = self.bounds.map(|bounds| Value(bounds.most));

        dataclass!(
            py,
            search::Report {
                move: self.pv.first(),
                value: self.value.map(Value).to_python(py)?,
                pv: pv,
                proved: self.proved,
                depth: self.depth,
                nodes: self.nodes,
                time: self.seconds,
                choices: tuple(py, &self.choices)?,
                win_in: self.win_in,
                loss_in: self.loss_in,
                least: least.to_python(py)?,
                most: most.to_python(py)?,
            }
        )
    }
}
