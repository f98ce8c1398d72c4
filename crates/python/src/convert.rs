//! Errors and numbers across the boundary.

use std::time::Duration;

use oihan::{arena, backgammon, baso};
use pyo3::exceptions::PyOverflowError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(oihan.errors, AmbiguousMoveError);
import_exception!(oihan.errors, GameOverError);
import_exception!(oihan.errors, IllegalMoveError);
import_exception!(oihan.errors, InvalidDiceError);
import_exception!(oihan.errors, InvalidFileError);
import_exception!(oihan.errors, InvalidMoveError);
import_exception!(oihan.errors, InvalidOptionError);
import_exception!(oihan.errors, InvalidPositionError);
import_exception!(oihan.errors, PlayerError);

pub trait Raise {
    fn raise(self) -> PyErr;
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Raise> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(Raise::raise)
    }
}

/// Gives each kind of error its exception. `$other` is for kinds that are not listed.
macro_rules! exceptions {
    ($error:ty, $($kind:ident => $exception:ident,)* $(@$wrapper:ident => $convert:expr,)* _ => $other:ident) => {
        impl Raise for $error {
            fn raise(self) -> PyErr {
                match self {
                    $(Self::$kind { .. } => $exception::new_err(self.to_string()),)*
                    $(Self::$wrapper(inner) => $convert(inner),)*
                    _ => $other::new_err(self.to_string()),
                }
            }
        }
    };
}

exceptions!(backgammon::Error, InvalidDice => InvalidDiceError, InvalidPlay => InvalidMoveError, IllegalPlay => IllegalMoveError,
    AmbiguousPlay => AmbiguousMoveError, GameOver => GameOverError, _ => InvalidPositionError);
exceptions!(baso::Error, InvalidMove => InvalidMoveError, IllegalMove => IllegalMoveError, InvalidOption => InvalidOptionError,
    GameOver => GameOverError, _ => InvalidPositionError);
exceptions!(backgammon::EngineError, InvalidData => InvalidFileError, @Rules => Raise::raise, @Io => PyErr::from, _ => InvalidOptionError);
exceptions!(baso::EngineError, InvalidData => InvalidFileError, @Rules => Raise::raise, @Io => PyErr::from, _ => InvalidOptionError);
exceptions!(arena::Error, InvalidData => InvalidFileError, Player => PlayerError, @Io => PyErr::from, _ => InvalidOptionError);
exceptions!(oihan::RecordError, @Io => PyErr::from, _ => InvalidFileError);

pub fn invalid_option(why: impl std::fmt::Display) -> PyErr {
    InvalidOptionError::new_err(format!("invalid option: {why}"))
}

pub fn invalid_dice(why: &str) -> PyErr {
    InvalidDiceError::new_err(format!("invalid dice: {why}"))
}

/// A whole number. One that is negative or huge is a `ValueError`, like any other that is out of range.
pub fn whole<T: TryFrom<u64>>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    let out_of_range = || invalid_option(format!("{name} is negative or far too large"));
    match value.extract::<u64>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Err(out_of_range()),
        number => T::try_from(number?).map_err(|_| out_of_range()),
    }
}

/// Keyword arguments that the Python package has gathered into a dictionary.
pub struct Options<'a, 'py>(pub &'a Bound<'py, PyAny>);

impl<'py> Options<'_, 'py> {
    /// The value, unless it is missing or `None`.
    pub fn find(&self, name: &str) -> Option<Bound<'py, PyAny>> {
        self.0.get_item(name).ok().filter(|value| !value.is_none())
    }

    pub fn whole<T: TryFrom<u64>>(&self, name: &str) -> PyResult<Option<T>> {
        self.find(name).map(|value| whole(name, &value)).transpose()
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.find(name).map_or(Ok(false), |value| value.is_truthy())
    }

    pub fn seconds(&self, name: &str) -> PyResult<Option<Duration>> {
        let convert = |seconds: f64| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| invalid_option(format!("{name} cannot be {seconds} seconds")))
        };
        self.find(name)
            .map(|value| convert(value.extract()?))
            .transpose()
    }
}

pub fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(invalid_option)
}
