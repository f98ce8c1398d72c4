//! Players: descriptions, and Python callables.

use std::sync::Arc;
use std::time::Duration;

use oihan::arena::backgammon::{Action, Backgammon};
use oihan::arena::baso::BasoXake;
use oihan::arena::search::Turn;
use oihan::arena::{Entrant, Fault, Game, Roster};
use oihan::backgammon::Position;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::arguments::{Real, seconds};
use crate::errors::OrRaise;
use crate::interpreter;
use crate::search::any::HostedGame;
use crate::values::ToPython;

/// How a Python function is asked to act in one game.
pub trait Ask<View, Action>: Clone + Send + Sync + 'static {
    /// The error is what the function raised, and the fault is a wrong answer.
    fn ask(&self, function: &Bound<PyAny>, view: &View) -> PyResult<Result<Action, Fault>>;
}

impl Ask<Turn, usize> for HostedGame {
    fn ask(&self, function: &Bound<PyAny>, turn: &Turn) -> PyResult<Result<usize, Fault>> {
        let py = function.py();
        let state = turn.board.state();

        let mut arguments = vec![self.state_object(py, state)?];
        arguments.extend(self.roll_object(py, &turn.board).transpose()?);

        let answer = interpreter::call(function, &PyTuple::new(py, arguments)?, None)?;
        let action = self.action(state, &answer);
        Ok(action.map_err(|error| Fault::new(error.value(py))))
    }
}

impl Ask<Turn, usize> for BasoXake {
    fn ask(&self, function: &Bound<PyAny>, turn: &Turn) -> PyResult<Result<usize, Fault>> {
        let board = match self.board(turn) {
            Ok(board) => board,
            Err(fault) => return Ok(Err(fault)),
        };
        let text = answer_in_words(function, &board)?;
        Ok(turn.board.state().parse(&text).map_err(Fault::from))
    }
}

impl Ask<Position, Action> for Backgammon {
    fn ask(&self, function: &Bound<PyAny>, position: &Position) -> PyResult<Result<Action, Fault>> {
        let text = answer_in_words(function, position)?;
        Ok(Action::parse(&text, position).map_err(Fault::new))
    }
}

/// `str(function(view))`.
fn answer_in_words(function: &Bound<PyAny>, view: &impl ToPython) -> PyResult<String> {
    let py = function.py();
    let call =
        |callable, argument| interpreter::call(callable, &PyTuple::new(py, [argument])?, None);

    let as_text = py.get_type::<PyString>().into_any();
    call(&as_text, call(function, view.to_python(py)?)?)?.extract()
}

/// A Python function as a player.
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
    fn entrant<G>(&self, asker: impl Ask<G::View, G::Action>) -> Entrant<G>
    where
        G: Game<View: Clone + Send, Action: Send>,
    {
        let function = Arc::clone(&self.function);
        let act = move |view: &G::View| {
            interpreter::attach(|py| asker.ask(function.bind(py), view))
                .unwrap_or_else(|error| Err(Fault::new(format!("raised {error}"))))
        };
        let start = move || Ok(act.clone());

        let entrant = Entrant::new(&self.name, start).with_timeout(self.timeout);
        if self.is_named {
            entrant
        } else {
            entrant.unnamed()
        }
    }
}

/// A player as an argument.
pub enum AnyPlayer {
    Described(String),
    Callable(Callable),
}

impl AnyPlayer {
    pub fn entrant<G: Roster<View: Clone + Send, Action: Send>>(
        &self,
        game: &G,
        asker: &impl Ask<G::View, G::Action>,
    ) -> PyResult<Entrant<G>> {
        match self {
            AnyPlayer::Described(description) => game.entrant(description).or_raise(),
            AnyPlayer::Callable(callable) => Ok(callable.entrant(asker.clone())),
        }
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
