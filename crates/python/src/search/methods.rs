//! Calling a Python game's methods, and checking their answers.

use std::iter::once;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyIterator, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::alphabeta::Pruning;
use super::board::BoardMethods;
use super::hints::HintMethods;
use super::notation::Words;
use super::numbering::Numbers;
use crate::errors::InvalidGameError;
use crate::interpreter;
use crate::learn::model::Model;
use crate::values::Object;

/// Longer texts are cut short in messages.
const MOST_CHARACTERS: usize = 120;
/// A state may have no more moves, so that an endless generator cannot fill the memory.
const MAX_MOVES: usize = 1_000_000;

/// What `oihan.search` has found on a game object.
#[derive(FromPyObject)]
pub struct Methods {
    moves: Py<PyAny>,
    play: Py<PyAny>,
    /// `play` with a look at whether it changes its state, unless that cannot be.
    pub watched_play: Option<Py<PyAny>>,
    /// If the game changes its states in place. [`Rules`](super::rules::Rules) takes them over.
    pub board: Option<BoardMethods>,
    outcome: Py<PyAny>,
    pub outcome_without_moves: Option<Py<PyAny>>,
    pub hints: HintMethods,
    pub pruning: Option<Pruning>,
    pub player: Option<Py<PyAny>>,
    pub evaluate: Option<Py<PyAny>>,
    pub key: Option<Py<PyAny>>,
    /// It gives pairs of a roll and its weight, whatever form the game's own method has.
    pub rolls: Option<Py<PyAny>>,
    pub bounds: Option<Py<PyAny>>,
    pub exact: Option<Py<PyAny>>,
    pub plies_to_limit: Option<Py<PyAny>>,
    pub reversible_plies: Option<Py<PyAny>>,
    pub numbering: Option<Numbers>,
    /// It turns an identity into a key that is the same in every process.
    pub digest: Option<Py<PyAny>>,
    /// MCTS's evaluator of batches.
    pub evaluator: Option<Py<PyAny>>,
    pub features: Option<Py<PyAny>>,
    pub symmetries: Option<Py<PyAny>>,
    /// Whether `features` gives one of OpenSpiel's players and tensors, and not a list of numbers.
    pub has_tensors: bool,
    /// What a model knows the game by.
    pub model_name: String,
    /// It takes the place of `evaluate`.
    pub model: Option<Model>,
    /// For the arena.
    pub words: Option<Words>,
    pub play_takes_roll: bool,
    pub may_be_stuck: bool,
    pub max_score: Option<f64>,
    pub repetitions_to_draw: Option<u32>,
    pub max_states: usize,
    pub stored_states: usize,
}

/// What `moves` gave, as far as it has been read.
pub enum Listing {
    Whole(Vec<Py<PyAny>>),
    /// A generator had a move, and was not asked for more.
    NotEmpty,
}

/// A value in the units of `outcome`, with the plies to the end if they are known.
#[derive(Clone, Copy)]
pub struct KnownValue {
    pub value: f64,
    pub plies: Option<u32>,
}

/// The least and the most that a value can be, in the units of `outcome`.
#[derive(Clone, Copy)]
pub struct Interval {
    pub least: f64,
    pub most: f64,
}

impl Interval {
    pub fn point(value: f64) -> Interval {
        Interval {
            least: value,
            most: value,
        }
    }

    pub fn is_point(self) -> bool {
        self.least == self.most
    }
}

/// What a method returned.
pub(super) struct Answer<'a, 'py> {
    method: &'static str,
    state: &'a Bound<'py, PyAny>,
    pub value: Bound<'py, PyAny>,
}

impl<'a, 'py> Answer<'a, 'py> {
    /// Calls `function(state, *more)`.
    pub fn of(
        method: &'static str,
        function: &Py<PyAny>,
        state: &'a Bound<'py, PyAny>,
        more: &[&Py<PyAny>],
    ) -> PyResult<Self> {
        let py = state.py();
        let argument = |index: usize| match index {
            0 => state,
            _ => more[index - 1].bind(py),
        };
        let arguments = PyTuple::new(py, (0..more.len() + 1).map(argument))?;

        let value = interpreter::call(function.bind(py), &arguments, None)?;
        Ok(Answer {
            method,
            state,
            value,
        })
    }

    fn complaint(&self, expected: &str) -> String {
        let value = brief(&self.value);
        let state = brief(self.state);
        let method = self.method;
        format!(
            "the game's {method} must return {expected}, but gave {value} for the state {state}"
        )
    }

    pub fn wrong_type(&self, expected: &str) -> PyErr {
        PyTypeError::new_err(self.complaint(expected))
    }

    pub fn wrong_value(&self, expected: &str) -> PyErr {
        InvalidGameError::new_err(self.complaint(expected))
    }

    /// The answer, or a part of it, as a number.
    pub fn number(&self, part: &Bound<'py, PyAny>, expected: &str) -> PyResult<f64> {
        let number: f64 = part.extract().map_err(|_| self.wrong_type(expected))?;
        if number.is_nan() {
            return Err(self.wrong_value(expected));
        }
        Ok(number)
    }

    pub fn final_score(&self, part: &Bound<'py, PyAny>, max_score: Option<f64>) -> PyResult<f64> {
        const EXPECTED: &str = "None or a finite number, such as 1, 0 or -1";

        // `False` for "not over yet" would pass for a draw.
        if part.extract::<bool>().is_ok() {
            return Err(self.wrong_type(EXPECTED));
        }

        let score = self.number(part, EXPECTED)?;
        match max_score {
            _ if score.is_infinite() => Err(self.wrong_value(EXPECTED)),
            Some(most) if score.abs() > most => {
                Err(self.wrong_value(&format!("a number within its max_score of {most}")))
            }
            _ => Ok(score),
        }
    }

    pub fn items(&self) -> PyResult<Vec<Py<PyAny>>> {
        let items: Vec<_> = match self.value.cast_exact::<PyList>() {
            Ok(list) => list.iter().map(Bound::unbind).collect(),
            Err(_) => self.first_items()?.iter().map(Bound::unbind).collect(),
        };

        if items.len() > MAX_MOVES {
            return Err(self.wrong_value(&format!("at most {MAX_MOVES} moves")));
        }
        Ok(items)
    }

    /// Up to one more item than is allowed. Iterating can run the game's code, so Python does it.
    fn first_items(&self) -> PyResult<Bound<'py, PyTuple>> {
        static ISLICE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        if let Ok(tuple) = self.value.cast_exact::<PyTuple>() {
            return Ok(tuple.clone());
        }
        let py = self.value.py();
        let islice = ISLICE.import(py, "itertools", "islice")?;
        let count = (MAX_MOVES + 1).into_pyobject(py)?;

        let first = call(islice, [&self.value, count.as_any()]);
        match first.and_then(|first| call(py.get_type::<PyTuple>().as_any(), [&first])) {
            Ok(tuple) => Ok(tuple.cast_into()?),
            Err(error) if self.value.hasattr("__iter__")? => Err(error),
            Err(_) => Err(self.wrong_type("a list or another iterable")),
        }
    }
}

/// `function(*arguments)`.
pub fn call<'py, const N: usize>(
    function: &Bound<'py, PyAny>,
    arguments: [&Bound<'py, PyAny>; N],
) -> Object<'py> {
    interpreter::call(function, &PyTuple::new(function.py(), arguments)?, None)
}

/// An object's `repr`, for a message.
pub fn brief(object: &Bound<'_, PyAny>) -> String {
    let text = format!("{object:?}");
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

impl Methods {
    pub fn moves(
        &self,
        state: &Bound<'_, PyAny>,
        roll: Option<&Py<PyAny>>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        Answer::of("moves", &self.moves, state, roll.as_slice())?.items()
    }

    /// Reads no more of `moves` than shows whether there is one. A board's `key` is given, since a
    /// generator may be holding a move on the board when it yields.
    pub fn peek_at_moves(
        &self,
        state: &Bound<'_, PyAny>,
        key: Option<&Py<PyAny>>,
    ) -> PyResult<Listing> {
        static ITER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        static NEXT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let py = state.py();
        let mut answer = Answer::of("moves", &self.moves, state, &[])?;
        let is_lazy = answer.value.is_instance_of::<PyIterator>()
            || !answer.value.hasattr(intern!(py, "__len__"))?
                && answer.value.hasattr(intern!(py, "__iter__"))?;
        if !is_lazy {
            return answer.items().map(Listing::Whole);
        }

        // The generator stands for its own end, since it is surely not a move.
        answer.value = call(ITER.import(py, "builtins", "iter")?, [&answer.value])?;
        let first = call(
            NEXT.import(py, "builtins", "next")?,
            [&answer.value, &answer.value],
        )?;
        if first.is(&answer.value) {
            return Ok(Listing::Whole(Vec::new()));
        }
        match key {
            Some(key) if self.identity(state)?.ne(key)? => Ok(Listing::Whole(
                once(first.unbind()).chain(answer.items()?).collect(),
            )),
            _ => Ok(Listing::NotEmpty),
        }
    }

    pub fn play<'py>(
        &self,
        state: &Bound<'py, PyAny>,
        roll: Option<&Py<PyAny>>,
        mv: &Py<PyAny>,
        is_watched: bool,
    ) -> Object<'py> {
        let watched = self.watched_play.as_ref().filter(|_| is_watched);
        let play = watched.unwrap_or(&self.play);
        let answer = match roll {
            Some(roll) if self.play_takes_roll => Answer::of("play", play, state, &[roll, mv]),
            _ => Answer::of("play", play, state, &[mv]),
        }?;

        if answer.value.is_none() {
            return Err(answer.wrong_type("a new state"));
        }
        Ok(answer.value)
    }

    pub fn outcome(&self, state: &Bound<'_, PyAny>) -> PyResult<Option<f64>> {
        let answer = Answer::of("outcome", &self.outcome, state, &[])?;
        if answer.value.is_none() {
            return Ok(None);
        }
        answer.final_score(&answer.value, self.max_score).map(Some)
    }

    /// The object by which a state is told from others.
    pub fn identity<'py>(&self, state: &Bound<'py, PyAny>) -> Object<'py> {
        let Some(key) = &self.key else {
            return Ok(state.clone());
        };

        let answer = Answer::of("key", key, state, &[])?;
        if answer.value.is_none() {
            return Err(answer.wrong_type("something hashable that tells states apart"));
        }
        Ok(answer.value)
    }

    /// Explains the error that hashing an identity gave.
    pub fn unhashable(&self, py: Python<'_>, error: PyErr) -> PyErr {
        if !error.is_instance_of::<PyTypeError>(py) {
            return error;
        }

        let rule = match self.key {
            Some(_) => "the game's key must return something hashable",
            None => {
                "the states given and those from play must be hashable, or the game needs a key"
            }
        };
        let explained = PyTypeError::new_err(format!("{rule}: {}", error.value(py)));
        explained.set_cause(py, Some(error));
        explained
    }

    /// Shows Python's collector the methods, which refer to a game that may refer back.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        let optional = [
            &self.player,
            &self.evaluate,
            &self.key,
            &self.rolls,
            &self.bounds,
            &self.exact,
            &self.outcome_without_moves,
            &self.evaluator,
            &self.features,
            &self.symmetries,
            &self.watched_play,
            &self.plies_to_limit,
            &self.reversible_plies,
            &self.digest,
        ];
        [&self.moves, &self.play, &self.outcome]
            .into_iter()
            .chain(optional.into_iter().flatten())
            .chain(self.hints.all())
            .try_for_each(|method| visit.call(method))
    }
}

pub fn player(method: &Py<PyAny>, state: &Bound<'_, PyAny>) -> PyResult<u8> {
    const EXPECTED: &str = "0 or 1";

    let answer = Answer::of("player", method, state, &[])?;
    match answer.number(&answer.value, EXPECTED)? {
        0.0 => Ok(0),
        1.0 => Ok(1),
        _ => Err(answer.wrong_value(EXPECTED)),
    }
}

/// The answer of a method that counts plies.
pub fn plies(name: &'static str, method: &Py<PyAny>, state: &Bound<'_, PyAny>) -> PyResult<u32> {
    const EXPECTED: &str = "a whole number of zero or more";

    let answer = Answer::of(name, method, state, &[])?;
    let plies = answer.number(&answer.value, EXPECTED)?;
    if plies < 0.0 || plies != plies.floor() {
        return Err(answer.wrong_value(EXPECTED));
    }
    Ok(plies as u32)
}

pub fn evaluate(method: &Py<PyAny>, state: &Bound<'_, PyAny>) -> PyResult<f64> {
    let answer = Answer::of("evaluate", method, state, &[])?;
    answer.number(&answer.value, "a number")
}

pub fn bounds(method: &Py<PyAny>, state: &Bound<'_, PyAny>) -> PyResult<Option<Interval>> {
    const EXPECTED: &str = "None, or the least and the most as a pair of numbers";

    let answer = Answer::of("bounds", method, state, &[])?;
    if answer.value.is_none() {
        return Ok(None);
    }

    let pair = answer.value.extract::<[Bound<'_, PyAny>; 2]>();
    let [least, most] = pair.map_err(|_| answer.wrong_type(EXPECTED))?;
    let least = answer.number(&least, EXPECTED)?;
    let most = answer.number(&most, EXPECTED)?;
    if least > most || least == f64::INFINITY || most == f64::NEG_INFINITY {
        return Err(answer.wrong_value(EXPECTED));
    }
    Ok(Some(Interval { least, most }))
}

pub fn exact(
    method: &Py<PyAny>,
    state: &Bound<'_, PyAny>,
    max_score: Option<f64>,
) -> PyResult<Option<KnownValue>> {
    let answer = Answer::of("exact", method, state, &[])?;
    if answer.value.is_none() {
        return Ok(None);
    }

    let with_plies = answer.value.extract::<(Bound<'_, PyAny>, Option<u32>)>();
    let (value, plies) = with_plies.unwrap_or_else(|_| (answer.value.clone(), None));
    let value = answer.final_score(&value, max_score)?;
    Ok(Some(KnownValue { value, plies }))
}
