//! `oihan.backgammon.Play`, and the arguments that stand for dice and plays.

use std::hash::{Hash, Hasher};

use oihan::backgammon::{self as rules, Dice};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use super::position::Position;
use crate::errors::{OrRaise, invalid_dice};

/// Dice as an argument: two numbers in either order, or text such as `31`.
pub struct Roll(pub Dice);

impl FromPyObject<'_, '_> for Roll {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Roll> {
        if let Ok(text) = value.cast::<PyString>() {
            return text.to_cow()?.parse().map(Roll).or_raise();
        }

        match first_numbers(&value).as_deref() {
            Ok(&[first, second]) => Dice::new(first, second).map(Roll).or_raise(),
            _ => Err(invalid_dice(
                "expected two numbers from 1 to 6, such as (3, 1)",
            )),
        }
    }
}

/// Three are enough to know that there are too many, and the iterable may be endless.
fn first_numbers(iterable: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    let items = iterable.try_iter()?.take(3);
    items.map(|die| die?.extract()).collect()
}

/// The higher die first.
pub fn dice_numbers(dice: Dice) -> (u8, u8) {
    (dice.high(), dice.low())
}

/// A play as an argument: a `Play`, or its notation.
pub enum AnyPlay {
    Known(rules::Play),
    Notation(String),
}

impl AnyPlay {
    /// The play that it stands for in `position`.
    pub fn at(&self, position: &rules::Position) -> PyResult<rules::Play> {
        match self {
            AnyPlay::Known(play) => Ok(*play),
            AnyPlay::Notation(text) => {
                let play = position.board().parse_play(text, position.dice());
                play.or_raise()
            }
        }
    }

    /// [`AnyPlay::at`] for each of `plays`.
    pub fn all_at(plays: &[AnyPlay], position: &rules::Position) -> PyResult<Vec<rules::Play>> {
        plays.iter().map(|play| play.at(position)).collect()
    }
}

impl FromPyObject<'_, '_> for AnyPlay {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<AnyPlay> {
        if let Ok(play) = value.cast::<Play>() {
            Ok(AnyPlay::Known(play.get().play))
        } else if value.is_instance_of::<PyString>() {
            Ok(AnyPlay::Notation(value.extract()?))
        } else {
            let kind = value.get_type().name()?;
            Err(PyTypeError::new_err(format!(
                "a play is a Play or its notation, not {kind}"
            )))
        }
    }
}

/// Everything that a player does with one roll. `str(play)` is its notation.
///
/// The dice default to the position's. If it has none, they are worked out from the notation.
///
/// >>> play = bg.Play(bg.Position(), "8/5 6/5")
/// >>> play.dice, play.steps
/// ((3, 1), ((8, 5, False), (6, 5, False)))
#[pyclass(frozen, eq, hash, module = "oihan.backgammon")]
pub struct Play {
    play: rules::Play,
    /// The board that it was made on, from which a pickle rebuilds it.
    board: Box<rules::Board>,
}

impl Play {
    pub fn parts(&self) -> (&rules::Board, rules::Play) {
        (&self.board, self.play)
    }

    pub fn new(position: &rules::Position, play: rules::Play) -> Play {
        Play {
            play,
            board: Box::new(*position.board()),
        }
    }
}

impl PartialEq for Play {
    fn eq(&self, other: &Play) -> bool {
        self.play == other.play
    }
}

impl Hash for Play {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.play.hash(state);
    }
}

#[pymethods]
impl Play {
    #[new]
    #[pyo3(signature = (position, notation, dice = None))]
    fn parse(position: &Position, notation: String, dice: Option<Roll>) -> PyResult<Play> {
        let position = position.rolled(dice);
        let play = AnyPlay::Notation(notation).at(&position)?;
        Ok(Play::new(&position, play))
    }

    /// The roll, higher die first.
    #[getter]
    fn dice(&self) -> (u8, u8) {
        dice_numbers(self.play.dice())
    }

    /// `(from, to, hit)` for each die used. The bar is 25 and off is 0.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let steps = self.play.steps().iter();
        PyTuple::new(py, steps.map(|step| (step.from, step.to, step.hit)))
    }

    fn __str__(&self) -> String {
        self.play.to_string()
    }

    fn __repr__(&self) -> String {
        let id = self.board.position_id();
        format!("Play(Position('{id}'), '{}', {:?})", self.play, self.dice())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Position, String, String)) {
        let position = Position::from(rules::Position::from(*self.board));
        let notation = self.play.to_string();
        let dice = self.play.dice().to_string();
        (py.get_type::<Play>(), (position, notation, dice))
    }
}
