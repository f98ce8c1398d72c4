//! Players: descriptions, and Python callables that answer in text.

use std::sync::Arc;
use std::time::Duration;

use oihan::arena::{Entrant, Fault, Game, Roster};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{Real, seconds};
use crate::errors::OrRaise;
use crate::interpreter;
use crate::values::Object;

/// A game that Python callables can play.
pub trait Scripted: Game<View: Clone + Send, Action: Send> {
    /// What the callable is given.
    fn show<'py>(py: Python<'py>, view: &Self::View) -> Object<'py>;

    /// What its answer means.
    fn parse(text: &str, view: &Self::View) -> Result<Self::Action, Fault>;
}

/// A Python function that takes a view of the game and returns text.
#[pyclass(frozen, from_py_object, module = "oihan._native")]
#[derive(Clone)]
pub struct Callable {
    name: String,
    function: Arc<Py<PyAny>>,
    timeout: Duration,
    /// Whether the user chose the name.
    is_named: bool,
}

#[pymethods]
impl Callable {
    #[new]
    #[pyo3(signature = (name, function, *, timeout, is_named))]
    fn new(
        name: String,
        function: Py<PyAny>,
        timeout: Option<Real>,
        is_named: bool,
    ) -> PyResult<Callable> {
        Ok(Callable {
            name,
            function: Arc::new(function),
            timeout: seconds(timeout, "timeout")?.unwrap_or(Duration::MAX),
            is_named,
        })
    }
}

impl Callable {
    /// Each player has a thread of its own, even with no timeout. A function cannot be
    /// interrupted, so that is how a stop or Ctrl-C gets away from one that is still thinking.
    fn entrant<G: Scripted>(&self) -> Entrant<G> {
        let function = Arc::clone(&self.function);
        let start = move || {
            let function = Arc::clone(&function);
            Ok(move |view: &G::View| act::<G>(&function, view))
        };

        let entrant = Entrant::new(&self.name, start).with_timeout(self.timeout);
        if self.is_named {
            entrant
        } else {
            entrant.unnamed()
        }
    }
}

fn act<G: Scripted>(function: &Py<PyAny>, view: &G::View) -> Result<G::Action, Fault> {
    let answer = Python::try_attach(|py| {
        ask::<G>(function.bind(py), view).map_err(|error| Fault::new(format!("raised {error}")))
    });

    match answer {
        Some(text) => G::parse(&text?, view),
        None => Err(Fault::new("Python is shutting down")),
    }
}

fn ask<G: Scripted>(function: &Bound<'_, PyAny>, view: &G::View) -> PyResult<String> {
    let py = function.py();
    let arguments = PyTuple::new(py, [G::show(py, view)?])?;
    interpreter::call(function, &arguments, None)?.extract()
}

/// A player as an argument.
pub enum AnyPlayer {
    Described(String),
    Callable(Callable),
}

impl AnyPlayer {
    pub fn entrant<G: Scripted + Roster>(&self, game: &G) -> PyResult<Entrant<G>> {
        match self {
            AnyPlayer::Described(description) => game.entrant(description).or_raise(),
            AnyPlayer::Callable(callable) => Ok(callable.entrant()),
        }
    }

    pub fn entrants<G: Scripted + Roster>(
        players: &[AnyPlayer],
        game: &G,
    ) -> PyResult<Vec<Entrant<G>>> {
        players.iter().map(|player| player.entrant(game)).collect()
    }
}

impl FromPyObject<'_, '_> for AnyPlayer {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<AnyPlayer> {
        if let Ok(callable) = value.cast::<Callable>() {
            return Ok(AnyPlayer::Callable(callable.get().clone()));
        }
        value.extract().map(AnyPlayer::Described)
    }
}
