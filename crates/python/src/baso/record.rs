//! The reader and writer behind `oihan.baso.Record`.

use std::path::PathBuf;

use oihan::baso::{Board, DrawRules, Record};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::board::BasoBoard;
use crate::arguments::Whole;
use crate::errors::{OrRaise, invalid_option};
use crate::toolkit::record::by_ply;
use crate::values::{Object, ToPython, dataclass};

impl ToPython for Record {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            baso::Record {
                board: self.board.to_python(py)?,
                tags: self.tags.clone().into_py_dict(py)?,
                comments: &self.comments,
                result: self.result(),
            }
        )
    }
}

#[pyfunction]
pub fn read_games(py: Python<'_>, path: PathBuf) -> Object<'_> {
    py.detach(|| Record::load(path)).or_raise()?.to_python(py)
}

#[pyfunction]
pub fn parse_games<'py>(py: Python<'py>, text: &str) -> Object<'py> {
    let records = py.detach(|| Record::parse_all(text)).or_raise()?;
    records.to_python(py)
}

/// The board of an arena game.
#[pyfunction]
pub fn read_transcript<'py>(py: Python<'py>, text: &str) -> Object<'py> {
    let board = Board::from_transcript(text, DrawRules::default()).or_raise()?;
    board.to_python(py)
}

#[pyfunction]
#[pyo3(signature = (board, *, tags, comments, result))]
pub fn write_game(
    board: BasoBoard,
    tags: Vec<(String, String)>,
    comments: Vec<(Whole, String)>,
    result: &str,
) -> PyResult<String> {
    let comments = by_ply(comments, board.0.moves().len())?;

    let mut record = Record::from(board.0);
    record.tags = tags;
    record.comments = comments;
    record.set_result(result).map_err(invalid_option)?;
    Ok(record.to_string())
}
