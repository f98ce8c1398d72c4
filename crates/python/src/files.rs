//! Files, read and written as the Rust crates do it.

use std::path::PathBuf;

use oihan::{Record, RecordError};
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// The bytes of a record file, unless it is too large to be one.
#[pyfunction]
pub fn read_bytes(py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
    py.detach(|| oihan_files::read_bounded(&path, oihan_records::MAX_BYTES))
        .map_err(|error| RecordError::from(error.at(&path)))
        .or_raise()
}

/// Replaces a file in one step.
#[pyfunction]
pub fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| oihan_files::write_atomically(&path, text.as_bytes()))
        .map_err(|error| oihan_files::at(error, &path))
        .or_raise()
}

/// [`write_text`] for a report or a table, which must not replace a record.
#[pyfunction]
pub fn write_export(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| Record::refuse_replacing(&path)).or_raise()?;
    write_text(py, path, text)
}
