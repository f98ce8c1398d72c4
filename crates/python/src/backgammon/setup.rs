//! The arguments that build a position or change one.

use oihan::backgammon::{self as rules, BAR, Board, Player, Side};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::arguments::Whole;
use crate::errors::{OrRaise, Raise};

/// The places of one player's checkers: off, the 24 points and the bar.
const PLACES: usize = BAR as usize + 1;

pub fn impossible(why: impl Into<String>) -> PyErr {
    rules::Error::ImpossiblePosition(why.into()).raise()
}

/// An argument for which `None` is a value, so that leaving it out has to be told apart.
pub enum Given<T> {
    No,
    Yes(Option<T>),
}

impl<T> Given<T> {
    /// The form that [`rules::Changes`] takes.
    pub fn change<U>(self, convert: impl FnOnce(T) -> U) -> Option<Option<U>> {
        match self {
            Given::No => None,
            Given::Yes(value) => Some(value.map(convert)),
        }
    }
}

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Given<T> {
    type Error = T::Error;

    fn extract(value: Borrowed<'a, 'py, PyAny>) -> Result<Given<T>, T::Error> {
        value.extract().map(Given::Yes)
    }
}

/// A player as an argument: 0 or 1.
pub struct Seat(pub Player);

impl FromPyObject<'_, '_> for Seat {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Seat> {
        match value.extract::<Whole>()?.get::<u8>("a player")? {
            0 => Ok(Seat(Player::Zero)),
            1 => Ok(Seat(Player::One)),
            other => Err(impossible(format!("a player is 0 or 1, not {other}"))),
        }
    }
}

/// The scores of both players.
pub struct Score(pub [u16; 2]);

impl FromPyObject<'_, '_> for Score {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Score> {
        let [first, second]: [Whole; 2] = items(&value, "the score", "numbers")?;
        Ok(Score([first.get("a score")?, second.get("a score")?]))
    }
}

/// One player's checkers: a mapping from points to counts, or a count for each place.
pub struct Checkers(pub Side);

impl FromPyObject<'_, '_> for Checkers {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Checkers> {
        let side = match value.cast::<PyMapping>() {
            Ok(stacks) => side_from_stacks(&stacks),
            Err(_) => side_from_counts(&value),
        };
        side.map(Checkers)
    }
}

fn side_from_stacks(mapping: &Bound<'_, PyMapping>) -> PyResult<Side> {
    let mut stacks = Vec::new();
    for item in mapping.items()? {
        let (point, count): (Bound<'_, PyAny>, Whole) = item.extract()?;
        let point = if point.eq("bar")? {
            BAR
        } else {
            point.extract::<Whole>()?.get("a point")?
        };
        stacks.push((point, count.get("a count of checkers")?));
    }
    Side::from_points(stacks).or_raise()
}

fn side_from_counts(counts: &Bound<'_, PyAny>) -> PyResult<Side> {
    let [off, on_the_board @ ..]: [Whole; PLACES] = items(counts, "a player's checkers", "counts")?;

    let mut points = [0; PLACES - 1];
    for (point, count) in points.iter_mut().zip(on_the_board) {
        *point = count.get("a count of checkers")?;
    }
    let side = Side::new(points).or_raise()?;

    // Those off follow from the rest, so 0 will do. Another number shows a slip.
    match off.get::<u8>("a count of checkers")? {
        stated if stated == 0 || stated == side.off() => Ok(side),
        stated => Err(impossible(format!(
            "the counts leave {} checkers off, and not {stated}",
            side.off()
        ))),
    }
}

/// Both players' checkers, those of the player on roll first.
pub struct BothSides(pub Board);

impl FromPyObject<'_, '_> for BothSides {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<BothSides> {
        let [Checkers(mover), Checkers(opponent)] = items(&value, "checkers", "sides")?;
        Board::new(mover, opponent).map(BothSides).or_raise()
    }
}

/// Exactly `N` items of an iterable, which may be endless.
fn items<'py, T, const N: usize>(
    iterable: &Bound<'py, PyAny>,
    name: &str,
    unit: &str,
) -> PyResult<[T; N]>
where
    T: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    let expected = || format!("{name} must be {N} {unit}");
    if iterable.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(format!("{}, not text", expected())));
    }

    let found = iterable.try_iter()?.take(N + 1);
    let found: Vec<T> = found.map(|item| item?.extract()).collect::<PyResult<_>>()?;
    found.try_into().map_err(|_| impossible(expected()))
}
