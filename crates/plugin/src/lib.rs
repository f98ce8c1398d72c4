//! Gives oihan's Python package a game that is written in Rust.
//!
//! A *plugin* is an extension module of your own, built with pyo3 and maturin. It has a function that
//! returns a [`Game`], and passes that to [`add_game`]. Python then gets an object like those of
//! `oihan.games`. `python/examples/clobber` is a whole project.
//!
//! The searches and the learner are compiled into the plugin, so they run at full speed. Rust has no
//! stable binary interface, so the two modules share no memory: they pass each other Python
//! objects, text and bytes.

mod engine;
mod game;
mod job;
mod state;
#[doc(hidden)]
pub mod wire;

pub use game::Game;

use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use pyo3::types::PyCFunction;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Adds a `#[pyfunction]` that returns a [`Game`] to a module, under the function's own name.
///
/// It fails with an `ImportError` unless Python's `oihan` has the same version as this crate.
pub fn add_game(module: &Bound<PyModule>, function: Bound<PyCFunction>) -> PyResult<()> {
    let py = module.py();
    let installed: String = py.import("oihan")?.getattr("__version__")?.extract()?;
    if installed != VERSION {
        return Err(PyImportError::new_err(format!(
            "{} was built with oihan {VERSION}, but oihan {installed} is installed; \
             install oihan=={VERSION}, or build it again with {installed}",
            module.name()?
        )));
    }

    let name: String = function.getattr("__name__")?.extract()?;
    let plugins = py.import("oihan.games._plugins")?;
    module.add(
        name,
        plugins.call_method1("Maker", (module.name()?, function))?,
    )
}
