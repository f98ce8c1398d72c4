//! A `Ranking` as its pickle holds it: the board's ID, the dice, each play's notation, and its
//! figures as little-endian `f64`.

use oihan::backgammon::{self as rules, Board};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};

use super::answers::{new_ranking, ranked_play_class};
use super::play::{Play, Roll};
use crate::errors::{InvalidFileError, OrRaise};
use crate::values::{Object, restored};

const VERSION: u32 = 1;

const FIELDS: usize = 11;
/// The last two are whole numbers. `None` is kept as NaN.
const FIRST_WHOLE: usize = 9;

fn field_names(py: Python<'_>) -> [&Bound<'_, PyString>; FIELDS] {
    [
        intern!(py, "win"),
        intern!(py, "win_gammon"),
        intern!(py, "win_backgammon"),
        intern!(py, "lose_gammon"),
        intern!(py, "lose_backgammon"),
        intern!(py, "equity"),
        intern!(py, "match_winning_chance"),
        intern!(py, "std_error"),
        intern!(py, "gap_std_error"),
        intern!(py, "plies"),
        intern!(py, "trials"),
    ]
}

type Packed = (u32, String, String, String, Vec<u8>);

/// It is `None` if the list is empty, or is no longer as the engine made it.
#[pyfunction]
pub fn pack_ranking(ranking: &Bound<PyList>) -> PyResult<Option<Packed>> {
    let py = ranking.py();
    let class = ranked_play_class(py)?;
    let mut roll = None;
    let mut notations = Vec::new();
    let mut numbers = Vec::new();

    for ranked in ranking {
        if !ranked.get_type().is(class) {
            return Ok(None);
        }
        let Ok(play) = ranked.getattr(intern!(py, "play"))?.cast_into::<Play>() else {
            return Ok(None);
        };
        let (board, play) = play.get().parts();
        if *roll.get_or_insert((*board, play.dice())) != (*board, play.dice()) {
            return Ok(None);
        }
        notations.push(play.to_string());

        for (index, name) in field_names(py).into_iter().enumerate() {
            let value = ranked.getattr(name)?;
            let is_kept = match index {
                FIRST_WHOLE.. => value.is_exact_instance_of::<PyInt>(),
                _ => value.is_none() || value.is_exact_instance_of::<PyFloat>(),
            };
            if !is_kept {
                return Ok(None);
            }
            numbers.extend(
                value
                    .extract::<Option<f64>>()?
                    .unwrap_or(f64::NAN)
                    .to_le_bytes(),
            );
        }
    }
    Ok(roll.map(|(board, dice)| {
        (
            VERSION,
            board.position_id(),
            dice.to_string(),
            notations.join(","),
            numbers,
        )
    }))
}

/// Stored pickles name this function.
#[pyfunction]
pub fn unpack_ranking<'py>(
    py: Python<'py>,
    version: u32,
    board: &str,
    dice: Roll,
    notations: &str,
    numbers: &[u8],
) -> Object<'py> {
    if version != VERSION {
        return Err(InvalidFileError::new_err(
            "the ranking was pickled by a later oihan",
        ));
    }
    let position = rules::Position::from(Board::from_position_id(board).or_raise()?);
    let class = ranked_play_class(py)?;
    let ranking = new_ranking(py)?;

    let (rows, _) = numbers.as_chunks::<8>().0.as_chunks::<FIELDS>();
    for (notation, row) in notations.split(',').zip(rows) {
        let play = position
            .board()
            .parse_play(notation, Some(dice.0))
            .or_raise()?;
        let fields = PyDict::new(py);
        fields.set_item(intern!(py, "play"), Play::new(&position, play))?;

        for (index, (name, &bytes)) in field_names(py).into_iter().zip(row).enumerate() {
            let number = f64::from_le_bytes(bytes);
            match index {
                FIRST_WHOLE.. => fields.set_item(name, number as i64)?,
                _ => fields.set_item(name, Some(number).filter(|it| !it.is_nan()))?,
            }
        }
        ranking.append(restored(class, &fields)?)?;
    }
    Ok(ranking.into_any())
}
