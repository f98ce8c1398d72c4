//! The private module `oihan._native`. It converts types and waits politely; the Python package gives it its names.

mod arena;
mod backgammon;
mod baso;
mod convert;
mod worker;

use pyo3::prelude::*;

/// Runs the `oihan` command and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| oihan_cli::run(arguments))
}

/// The text of a record file, decoded.
#[pyfunction]
fn read_text(py: Python<'_>, path: std::path::PathBuf) -> PyResult<String> {
    use convert::OrRaise;
    let read = || {
        let bytes = oihan_files::read_bounded(&path, oihan_records::MAX_BYTES)
            .map_err(|error| error.at(&path));
        bytes.map(|bytes| oihan_files::decode(&bytes).into_owned())
    };
    py.detach(read).map_err(oihan::RecordError::from).or_raise()
}

/// Replaces a file in one step.
#[pyfunction]
fn write_text(path: std::path::PathBuf, text: &str) -> PyResult<()> {
    Ok(oihan_files::write_atomically(&path, text.as_bytes())?)
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        arena::{Results, Tournament, score_suite},
        backgammon::engine::{BackgammonEngine, load_table},
        backgammon::position::{Play, Position},
        backgammon::record::MatchRecord,
        backgammon::rollout::RolloutData,
        baso::board::{BasoBoard, Move},
        baso::engine::BasoEngine,
        baso::record::{read_games, write_game},
        main, read_text,
        worker::Stop,
        write_text,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
