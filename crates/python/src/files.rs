//! Text files, read and written as the Rust crates do it.

use std::path::PathBuf;

use oihan::RecordError;
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// The text of a record file, decoded.
#[pyfunction]
pub fn read_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    let bytes = py
        .detach(|| oihan_files::read_bounded(&path, oihan_records::MAX_BYTES))
        .map_err(|error| RecordError::from(error.at(&path)))
        .or_raise()?;
    Ok(oihan_files::decode(&bytes).into_owned())
}

/// Replaces a file in one step.
#[pyfunction]
pub fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| oihan_files::write_atomically(&path, text.as_bytes()))
        .map_err(|error| oihan_files::at(error, &path))
        .or_raise()
}
