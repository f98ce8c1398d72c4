//! What passes between a plugin and oihan's own module. Most of it goes as JSON.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use oihan_files::FileError;
use oihan_search::Error;
use oihan_search::any::Traits;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub fn write(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(value).map_err(|error| Error::InvalidOption(error.to_string()))
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(|error| {
        Error::BrokenGame(format!("its plugin was built with another oihan: {error}"))
    })
}

/// What holds for a whole game.
#[derive(Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub traits: Traits,
    pub player_names: [String; 2],
}

/// What is nearly always asked of a state.
#[derive(Serialize, Deserialize, Default)]
pub struct Facts {
    pub player: usize,
    pub key: u64,
    pub final_score: Option<i32>,
    pub actions: usize,
    pub roll_weights: Vec<f64>,
    pub reversible_plies: usize,
}

/// The learner's options that are plain data.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub time: Option<Duration>,
    pub games: Option<u64>,
    pub threads: Option<usize>,
    pub seed: u64,
    pub file: Option<PathBuf>,
    pub width: Option<usize>,
}

/// How far it has come.
#[derive(Serialize, Deserialize)]
pub struct Learning {
    pub share: f64,
    pub games: u64,
    pub elapsed: Duration,
    pub line: String,
}

impl From<&oihan_learn::Progress> for Learning {
    fn from(so_far: &oihan_learn::Progress) -> Learning {
        Learning {
            share: so_far.share,
            games: so_far.games,
            elapsed: so_far.elapsed,
            line: so_far.to_string(),
        }
    }
}

/// What a long call says. Each comes with some pieces of data.
#[derive(Serialize, Deserialize)]
pub enum Event {
    Progress,
    /// The executor has these to run, and the call waits for the answers.
    Tasks,
    Done,
    Failed(Fault),
}

/// An [`Error`] in a form that can be sent.
#[derive(Serialize, Deserialize)]
pub enum Fault {
    InvalidOption(String),
    GameOver,
    BrokenGame(String),
    TooManyPositions(usize),
    NotEnoughMemory(u64, u64),
    Interrupted,
    InvalidText(String),
    Contents(String),
    System(i32, Option<PathBuf>),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        match error {
            Error::InvalidOption(why) => Fault::InvalidOption(why),
            Error::GameOver => Fault::GameOver,
            Error::BrokenGame(why) => Fault::BrokenGame(why),
            Error::TooManyPositions { limit } => Fault::TooManyPositions(limit),
            Error::NotEnoughMemory {
                needed_mb,
                available_mb,
            } => Fault::NotEnoughMemory(needed_mb, available_mb),
            Error::Interrupted => Fault::Interrupted,
            Error::InvalidText(why) => Fault::InvalidText(why),
            Error::File(cause) => match cause.downcast_ref() {
                Some(FileError::Io(error)) => Fault::of_system(error),
                _ => Fault::Contents(cause.to_string()),
            },
            other => Fault::BrokenGame(other.to_string()),
        }
    }
}

impl From<oihan_learn::Error> for Fault {
    fn from(error: oihan_learn::Error) -> Fault {
        match error {
            oihan_learn::Error::Search(error) => error.into(),
            oihan_learn::Error::Io(error) => Fault::of_system(&error),
            other => Fault::Contents(other.to_string()),
        }
    }
}

impl Fault {
    fn of_system(error: &io::Error) -> Fault {
        match oihan_files::os_error(error) {
            Some(known) if cfg!(unix) => Fault::System(known.number, known.path),
            _ => Fault::Contents(error.to_string()),
        }
    }

    /// The fault that one of a plugin's methods has raised, if it is one.
    pub fn of_exception(py: Python, exception: &PyErr) -> Option<Fault> {
        let (json,): (Vec<u8>,) = exception.value(py).getattr("args").ok()?.extract().ok()?;
        read(&json).ok()
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::InvalidOption(why) => Error::InvalidOption(why),
            Fault::GameOver => Error::GameOver,
            Fault::BrokenGame(why) => Error::BrokenGame(why),
            Fault::TooManyPositions(limit) => Error::TooManyPositions { limit },
            Fault::NotEnoughMemory(needed_mb, available_mb) => Error::NotEnoughMemory {
                needed_mb,
                available_mb,
            },
            Fault::Interrupted => Error::Interrupted,
            Fault::InvalidText(why) => Error::InvalidText(why),
            Fault::Contents(why) => FileError::Contents(why).into(),
            Fault::System(number, path) => {
                let error = FileError::Io(io::Error::from_raw_os_error(number));
                path.iter().fold(error, |error, path| error.at(path)).into()
            }
        }
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> PyErr {
        PyValueError::new_err((write(&fault).unwrap_or_default(),))
    }
}

/// Runs some of the user's code, whose panic is a mistake in the game.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let why = text
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        Err(Fault::BrokenGame(format!("it panicked: {why}")))
    })
}
