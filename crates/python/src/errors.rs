//! Rust's errors as the exceptions of `oihan.errors`.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use oihan::{RecordError, arena, backgammon, baso, learn, search};
use oihan_files::{FileError, OsError};
use pyo3::exceptions::PyOSError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(oihan.errors, AmbiguousMoveError);
import_exception!(oihan.errors, GameOverError);
import_exception!(oihan.errors, IllegalMoveError);
import_exception!(oihan.errors, InvalidDiceError);
import_exception!(oihan.errors, InvalidFileError);
import_exception!(oihan.errors, InvalidGameError);
import_exception!(oihan.errors, InvalidMoveError);
import_exception!(oihan.errors, InvalidOptionError);
import_exception!(oihan.errors, InvalidPositionError);
import_exception!(oihan.errors, InvalidVariantError);
import_exception!(oihan.errors, PlayerError);

/// An error that knows its exception.
pub trait Raise {
    fn raise(self) -> PyErr;
}

/// Lets `?` raise another crate's error.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Raise> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(Raise::raise)
    }
}

pub fn invalid_option(why: impl Display) -> PyErr {
    InvalidOptionError::new_err(format!("invalid option: {why}"))
}

pub fn invalid_dice(why: impl Display) -> PyErr {
    InvalidDiceError::new_err(format!("invalid dice: {why}"))
}

impl Raise for io::Error {
    fn raise(self) -> PyErr {
        oihan_files::os_error(&self).map_or_else(|| self.into(), Raise::raise)
    }
}

impl Raise for OsError {
    fn raise(self) -> PyErr {
        // Given a number, `OSError` makes the subclass that fits it, such as `FileNotFoundError`.
        let path = self.path.map(PathBuf::into_os_string);
        PyOSError::new_err((self.number, self.reason, path))
    }
}

impl Raise for backgammon::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::InvalidDice { .. } => InvalidDiceError::new_err(message),
            Self::InvalidPlay { .. } => InvalidMoveError::new_err(message),
            Self::IllegalPlay { .. } => IllegalMoveError::new_err(message),
            Self::AmbiguousPlay { .. } => AmbiguousMoveError::new_err(message),
            Self::GameOver => GameOverError::new_err(message),
            _ => InvalidPositionError::new_err(message),
        }
    }
}

impl Raise for baso::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::InvalidMove { .. } => InvalidMoveError::new_err(message),
            Self::IllegalMove { .. } => IllegalMoveError::new_err(message),
            Self::InvalidOption { .. } => InvalidOptionError::new_err(message),
            Self::InvalidVariant { .. } => InvalidVariantError::new_err(message),
            Self::GameOver => GameOverError::new_err(message),
            _ => InvalidPositionError::new_err(message),
        }
    }
}

impl Raise for backgammon::EngineError {
    fn raise(self) -> PyErr {
        match self {
            Self::Rules(error) => error.raise(),
            Self::Io(error) => error.raise(),
            Self::Evaluator(error) => match error.downcast_ref::<PyErr>() {
                Some(exception) => Python::attach(|py| exception.clone_ref(py)),
                None => invalid_option(error),
            },
            Self::InvalidData { .. } => InvalidFileError::new_err(self.to_string()),
            _ => InvalidOptionError::new_err(self.to_string()),
        }
    }
}

impl Raise for backgammon::SeasonError {
    fn raise(self) -> PyErr {
        match self {
            Self::Record(error) => error.raise(),
            Self::Engine(error) => error.raise(),
            Self::Output(error) => error.raise(),
            _ => InvalidFileError::new_err(self.to_string()),
        }
    }
}

impl Raise for baso::EngineError {
    fn raise(self) -> PyErr {
        match self {
            Self::Rules(error) => error.raise(),
            Self::Io(error) => error.raise(),
            Self::Callback(error) => search::Error::Callback(error).raise(),
            Self::InvalidData { .. } => InvalidFileError::new_err(self.to_string()),
            _ => InvalidOptionError::new_err(self.to_string()),
        }
    }
}

impl Raise for search::Error {
    fn raise(self) -> PyErr {
        if let Self::Callback(error) = &self
            && let Some(exception) = error.downcast_ref::<PyErr>()
        {
            return Python::attach(|py| exception.clone_ref(py));
        }

        let message = self.to_string();
        match self {
            Self::GameOver => GameOverError::new_err(message),
            Self::InvalidText(_) => IllegalMoveError::new_err(message),
            Self::BrokenGame(_) => InvalidGameError::new_err(message),
            Self::File(error) => match error.downcast_ref() {
                Some(FileError::Io(error)) => oihan_files::os_error(error)
                    .map_or_else(|| PyOSError::new_err(message), Raise::raise),
                _ => InvalidFileError::new_err(message),
            },
            Self::TooManyPositions { .. } => invalid_option(format!("{message}, its max_states")),
            _ => InvalidOptionError::new_err(message),
        }
    }
}

impl Raise for learn::Error {
    fn raise(self) -> PyErr {
        match self {
            Self::Search(error) => error.raise(),
            Self::Io(error) => error.raise(),
            _ => InvalidFileError::new_err(self.to_string()),
        }
    }
}

impl Raise for arena::Error {
    fn raise(self) -> PyErr {
        match self {
            Self::Io(error) => error.raise(),
            Self::Game(error) => error.raise(),
            Self::InvalidData { .. } => InvalidFileError::new_err(self.to_string()),
            Self::Player { .. } => PlayerError::new_err(self.to_string()),
            _ => InvalidOptionError::new_err(self.to_string()),
        }
    }
}

impl Raise for RecordError {
    fn raise(self) -> PyErr {
        match self {
            Self::Io(error) => error.raise(),
            _ => InvalidFileError::new_err(self.to_string()),
        }
    }
}
