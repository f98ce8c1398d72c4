//! The reader and writer behind `oihan.search.Record`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use oihan::any::{AnyGame, Record};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::Whole;
use crate::errors::{OrRaise, invalid_option};
use crate::games::CompiledGame;
use crate::search::any::HostedGame;
use crate::values::Object;

/// What `oihan.search._record.native_record` makes.
pub struct HostedRecord {
    pub game: HostedGame,
    pub record: Record,
}

impl<'py> FromPyObject<'_, 'py> for HostedRecord {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<HostedRecord> {
        let any_game = object.getattr("game")?;
        let game: HostedGame = any_game.extract()?;

        // A game in Python has no usual start, so its records name theirs.
        let mut board = match any_game.getattr("rules")?.is_instance_of::<CompiledGame>() {
            true => game.board.clone(),
            false => game.game().board_at(game.board.state().clone()),
        };
        for made in object.getattr("moves")?.try_iter()? {
            if board.state().actions() == 0 {
                board.push(0).or_raise()?;
            }
            board.push(game.action(board.state(), &made?)?).or_raise()?;
        }

        let mut record = Record::from(board);
        let comments = object.getattr("comments")?.extract()?;
        record.comments = by_ply(comments, record.board.actions().len())?;
        record.tags = object.getattr("tags")?.extract()?;

        let result: String = object.getattr("result")?.extract()?;
        record.set_result(&result).map_err(invalid_option)?;
        Ok(HostedRecord { game, record })
    }
}

/// The fields of a `Record` but its game.
pub fn fields<'py>(py: Python<'py>, game: &HostedGame, record: &Record) -> Object<'py> {
    let states = record.board.states();
    let made = states.iter().zip(record.board.actions());
    let moves = made.map(|(state, &action)| game.action_object(py, state, action));

    let fields = PyDict::new(py);
    fields.set_item("start", game.state_object(py, &states[0])?)?;
    fields.set_item("moves", moves.collect::<PyResult<Vec<_>>>()?)?;
    fields.set_item("tags", record.tags.clone().into_py_dict(py)?)?;
    fields.set_item("comments", &record.comments)?;
    fields.set_item("result", record.result())?;
    Ok(fields.into_any())
}

#[pyfunction]
pub fn write_record(record: HostedRecord) -> PyResult<String> {
    let text = record.record.to_string();
    record.record.board.state().check().or_raise()?;
    Ok(text)
}

/// The state at the end of a record, before any roll that is yet to be played.
#[pyfunction]
pub fn last_state(py: Python<'_>, record: HostedRecord) -> Object<'_> {
    record.game.state_object(py, record.record.board.state())
}

#[pyfunction]
pub fn parse_records<'py>(
    py: Python<'py>,
    game: HostedGame,
    text: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    // The caller's start is the usual one for records that name none.
    let own = game.game();
    let start = game.board.state().clone();
    let rules = AnyGame::from_parts(own.name(), start, own.drivers().clone());
    let records = py.detach(|| Record::parse_all(&rules, text));

    // An exception in the game is no fault of the text.
    game.board.state().check().or_raise()?;
    let records = records.or_raise()?;
    records.iter().map(|each| fields(py, &game, each)).collect()
}

/// The line and the text of the first starting position that a record names.
#[pyfunction]
pub fn first_position(text: &str) -> Option<(usize, String)> {
    oihan_records::first_tag(text, "FEN")
}

#[pyfunction]
pub fn read_record_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    let bytes = crate::files::read_bytes(py, path)?;
    Ok(oihan_files::decode(&bytes).into_owned())
}

/// Refuses a comment past the end of the game, which writing would lose.
pub fn by_ply(comments: Vec<(Whole, String)>, played: usize) -> PyResult<BTreeMap<usize, String>> {
    let mut checked = BTreeMap::new();
    for (ply, comment) in comments {
        let ply = ply.get("a comment's ply")?;
        if ply > played {
            return Err(invalid_option(format!(
                "there is a comment after ply {ply}, which has not been played"
            )));
        }
        checked.insert(ply, comment);
    }
    Ok(checked)
}
