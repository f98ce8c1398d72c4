//! What is behind `oihan.search.choose` and `oihan.search.play`.

use std::io;
use std::path::PathBuf;

use oihan::any::{Driver, Level, PlayError, PlayOptions, Terminal, play_on};
use oihan::search::Error;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::record::{self, HostedRecord};
use crate::arguments::{Whole, whole};
use crate::errors::{OrRaise, Raise, invalid_dice, invalid_option};
use crate::interpreter;
use crate::limits::Limits;
use crate::search::any::HostedGame;
use crate::values::Object;
use crate::worker::Controls;

#[pyfunction]
#[pyo3(signature = (game, limits, controls, *, roll, level, seed, earlier))]
pub fn choose_at_level<'py>(
    game: &Bound<'py, PyAny>,
    limits: &Limits,
    controls: &Controls,
    roll: Option<&Bound<'py, PyAny>>,
    level: Whole,
    seed: Whole,
    earlier: Vec<Bound<'py, PyAny>>,
) -> Object<'py> {
    let level = Level::new(level.get("level")?).or_raise()?;
    let seed = seed.get("seed")?;
    let hosted: HostedGame = game.extract()?;

    let keys = earlier.iter().map(|state| Ok(hosted.state(state)?.key()));
    let keys = keys.collect::<PyResult<Vec<u64>>>()?;
    let mut board = hosted.board.clone().with_earlier(keys);

    let state = board.state();
    match roll {
        _ if state.actions() == 0 => return Err(Error::GameOver.raise()),
        Some(_) if !state.is_before_roll() => return Err(invalid_dice("the game has no rolls")),
        Some(roll) => board.push(hosted.action(state, roll)?).or_raise()?,
        None if !state.is_before_roll() => {}
        None if state.actions() == 1 => board.push(0).or_raise()?,
        None => return Err(invalid_dice("a move comes after the roll, so give one")),
    }

    let action = super::run(game, &limits.0, controls, |limits, _| {
        let mut engine = board.game().engine(Driver::default())?;
        level.choose(&mut engine, &board, seed, limits)
    })?;
    hosted.action_object(game.py(), board.state(), action)
}

/// Python's `print` and `input`.
#[derive(FromPyObject)]
pub struct Console(Py<PyAny>, Py<PyAny>);

impl Terminal for Console {
    fn say(&mut self, text: &str) -> io::Result<()> {
        let said = interpreter::attach(|py| {
            py.check_signals()?;
            interpreter::call(self.0.bind(py), &PyTuple::new(py, [text])?, None).map(drop)
        });
        said.map_err(io::Error::other)
    }

    fn ask(&mut self) -> io::Result<Option<String>> {
        let typed = interpreter::attach(|py| {
            interpreter::call(self.1.bind(py), &PyTuple::empty(py), None)?.extract()
        });
        typed.map_err(io::Error::other)
    }
}

#[pyfunction]
#[pyo3(signature = (start, console, limits, *, level, player, seed, file))]
pub fn play_in_terminal<'py>(
    start: &Bound<'py, PyAny>,
    mut console: Console,
    limits: &Limits,
    level: Option<Whole>,
    player: Whole,
    seed: Option<Whole>,
    file: Option<PathBuf>,
) -> Object<'py> {
    let level = whole(level, "level")?.map(Level::new).transpose();
    let mut options = PlayOptions::default()
        .level(level.or_raise()?)
        .player(player.get("player")?);
    options.seed = whole(seed, "seed")?.unwrap_or(options.seed);
    options.time = limits.0.time;
    options.file = file;

    let py = start.py();
    let HostedRecord { game, record } = start.extract()?;
    match py.detach(|| play_on(&mut console, record, options)) {
        Ok(played) => record::fields(py, &game, &played),
        Err(PlayError::Search(error)) => Err(error.raise()),
        Err(PlayError::Record(error)) => Err(error.raise()),
        Err(PlayError::Terminal(error)) => Err(error.into()),
        Err(other) => Err(invalid_option(other)),
    }
}
