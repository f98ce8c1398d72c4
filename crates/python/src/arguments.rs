//! Arguments whose wrong values need better errors than pyo3 gives.
//!
//! Throughout the package a wrong type is a `TypeError`, and a value out of range, however far, is
//! a `ValueError` that names the argument.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use crate::errors::invalid_option;

/// Any Python or NumPy integer. [`Whole::get`] checks its range.
#[derive(Clone, Copy)]
pub struct Whole(Option<u64>);

impl Whole {
    /// The number, or an error about the argument `name`.
    pub fn get<T: TryFrom<u64>>(self, name: &str) -> PyResult<T> {
        self.0
            .and_then(|number| T::try_from(number).ok())
            .ok_or_else(|| invalid_option(format!("{name} is negative or far too large")))
    }
}

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Whole> {
        match value.extract::<u64>() {
            Ok(number) => Ok(Whole(Some(number))),
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Ok(Whole(None)),
            Err(error) => Err(error),
        }
    }
}

/// [`Whole::get`] for an argument that may be `None`.
pub fn whole<T: TryFrom<u64>>(value: Option<Whole>, name: &str) -> PyResult<Option<T>> {
    value.map(|value| value.get(name)).transpose()
}

/// Any Python or NumPy real number.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

impl Real {
    /// The number as seconds, or an error about the argument `name`.
    pub fn seconds(self, name: &str) -> PyResult<Duration> {
        Duration::try_from_secs_f64(self.0)
            .map_err(|_| invalid_option(format!("{name} cannot be {} seconds", self.0)))
    }
}

impl FromPyObject<'_, '_> for Real {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Real> {
        match value.extract::<f64>() {
            Ok(number) => Ok(Real(number)),
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
                Err(invalid_option("the number is far too large"))
            }
            Err(error) => Err(error),
        }
    }
}

/// [`Real::seconds`] for an argument that may be `None`.
pub fn seconds(value: Option<Real>, name: &str) -> PyResult<Option<Duration>> {
    value.map(|value| value.seconds(name)).transpose()
}

/// A file's name, or its contents.
pub enum Source {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Source> {
        if value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>() {
            Ok(Source::Bytes(value.extract()?))
        } else {
            Ok(Source::File(value.extract()?))
        }
    }
}

/// A yes or no: a `bool` of Python's or NumPy's, or an integer.
///
/// Other objects are refused, since the text `"no"` would count as true.
#[derive(Clone, Copy)]
pub struct Flag(pub bool);

impl FromPyObject<'_, '_> for Flag {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Flag> {
        if value.is_none() {
            return Ok(Flag(false));
        }

        match value.extract::<i64>() {
            Ok(number) => Ok(Flag(number != 0)),
            Err(_) => value.extract().map(Flag),
        }
    }
}
