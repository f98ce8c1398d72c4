use std::collections::BTreeMap;

use oihan::baso::{Colour, Record};
use pyo3::prelude::*;

use super::board::BasoBoard;
use crate::convert::{OrRaise, invalid_option};

/// The board, the tags, the comments and the result.
type Game = (
    BasoBoard,
    Vec<(String, String)>,
    BTreeMap<usize, String>,
    &'static str,
);

#[pyfunction]
pub fn read_games(py: Python<'_>, text: &str) -> PyResult<Vec<Game>> {
    let game = |record: Record| {
        let result = record.result();
        (
            BasoBoard(record.board),
            record.tags,
            record.comments,
            result,
        )
    };
    Ok(py
        .detach(|| Record::parse_all(text))
        .or_raise()?
        .into_iter()
        .map(game)
        .collect())
}

#[pyfunction]
pub fn write_game(
    board: BasoBoard,
    tags: Vec<(String, String)>,
    comments: BTreeMap<usize, String>,
    result: &str,
) -> PyResult<String> {
    if let Some(ply) = comments.keys().find(|&&ply| ply > board.0.moves().len()) {
        return Err(invalid_option(format!(
            "there is a comment after ply {ply}, which has not been played"
        )));
    }
    let mut record = Record::from(board.0);
    record.decided = match result {
        "1-0" => Some(Some(Colour::White)),
        "0-1" => Some(Some(Colour::Black)),
        "1/2-1/2" => Some(None),
        "*" => None,
        _ => return Err(invalid_option("the result is 1-0, 0-1, 1/2-1/2 or *")),
    };
    (record.tags, record.comments) = (tags, comments);
    Ok(record.to_string())
}
