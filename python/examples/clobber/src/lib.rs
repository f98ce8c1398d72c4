//! Clobber for Python: `pip install .`, and then `clobber.Clobber()` is a game for `oihan.search`.

mod rules;

use oihan_plugin::{Game, add_game};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Clobber on a board of up to 8 by 8.
#[pyfunction]
#[pyo3(name = "Clobber", signature = (files = 5, ranks = 6))]
fn game(files: u8, ranks: u8) -> PyResult<Game> {
    let rules = rules::Clobber::new(files, ranks).map_err(PyValueError::new_err)?;
    Ok(Game::from_features(rules, rules.start()))
}

#[pymodule]
fn clobber(module: &Bound<PyModule>) -> PyResult<()> {
    add_game(module, wrap_pyfunction!(game, module)?)
}
