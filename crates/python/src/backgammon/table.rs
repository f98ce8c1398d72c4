//! The match equity table behind `oihan.backgammon.MatchEquityTable`.

use std::path::PathBuf;

use oihan::backgammon::MatchEquityTable;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::Real;
use crate::errors::OrRaise;
use crate::values::{Object, dataclass};

/// The table in a file, or the built-in one.
#[pyfunction]
pub fn load_table(py: Python<'_>, path: Option<PathBuf>) -> Object<'_> {
    let table = match path {
        Some(path) => MatchEquityTable::load(path).or_raise()?,
        None => MatchEquityTable::default(),
    };

    let mut rows = Vec::new();
    for row in table.pre_crawford() {
        rows.push(PyTuple::new(py, row)?);
    }
    dataclass!(
        py,
        backgammon::MatchEquityTable {
            pre_crawford: PyTuple::new(py, rows)?,
            post_crawford: PyTuple::new(py, table.post_crawford())?,
        }
    )
}

/// An `oihan.backgammon.MatchEquityTable` as an argument.
pub struct Table(pub MatchEquityTable);

impl FromPyObject<'_, '_> for Table {
    type Error = PyErr;

    fn extract(table: Borrowed<'_, '_, PyAny>) -> PyResult<Table> {
        let py = table.py();
        let rows: Vec<Vec<Real>> = table.getattr(intern!(py, "pre_crawford"))?.extract()?;
        let post_crawford = table.getattr(intern!(py, "post_crawford"))?.extract()?;

        let pre_crawford = rows.into_iter().map(chances).collect();
        MatchEquityTable::new(pre_crawford, chances(post_crawford))
            .map(Table)
            .or_raise()
    }
}

fn chances(row: Vec<Real>) -> Vec<f64> {
    row.into_iter().map(|chance| chance.0).collect()
}
