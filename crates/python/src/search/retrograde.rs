//! `oihan.search.retrograde`.

use std::path::PathBuf;

use oihan::search::Error;
use oihan::search::any;
use oihan::search::retrograde::{DiceTable, Options, Progress, Table};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::methods::{Interval, Methods, call};
use super::report::Value;
use super::rules::Storing;
use super::searcher::{Attempt, Request, Searcher};
use crate::arguments::{Whole, whole};
use crate::errors::{InvalidGameError, OrRaise};
use crate::values::{Object, ToPython, dataclass};

/// The options as arguments.
#[derive(FromPyObject)]
pub struct Settings {
    max_states: Whole,
    threads: Option<Whole>,
    file: Option<PathBuf>,
}

impl Settings {
    pub fn options(self) -> PyResult<Options> {
        let mut options = Options::default().max_positions(self.max_states.get("max_states")?);
        options.threads = whole(self.threads, "threads")?;
        options.file = self.file;
        Ok(options)
    }
}

/// A table whose keys are integers that mean the same in every process.
#[pyclass(frozen, module = "oihan._native")]
pub struct StoredTable(any::Table);

impl StoredTable {
    /// It is `None` if a limit was reached first.
    pub fn of(built: Result<any::Table, Error>) -> PyResult<Option<StoredTable>> {
        match built {
            Err(Error::Interrupted) => Ok(None),
            built => Ok(Some(StoredTable(built.or_raise()?))),
        }
    }
}

#[pymethods]
impl StoredTable {
    #[new]
    fn new(data: &[u8], has_dice: bool) -> PyResult<StoredTable> {
        let table = match has_dice {
            true => DiceTable::from_bytes(data).map(any::Table::Expected),
            false => Table::from_bytes(data).map(any::Table::Exact),
        };
        table.map(StoredTable).or_raise()
    }

    fn __getnewargs__(&self) -> (Vec<u8>, bool) {
        match &self.0 {
            any::Table::Exact(table) => (table.to_bytes(), false),
            any::Table::Expected(table) => (table.to_bytes(), true),
        }
    }

    fn __len__(&self) -> usize {
        match &self.0 {
            any::Table::Exact(table) => table.len(),
            any::Table::Expected(table) => table.len(),
        }
    }

    fn error(&self) -> f64 {
        match &self.0 {
            any::Table::Exact(_) => 0.0,
            any::Table::Expected(table) => table.error(),
        }
    }

    fn get<'py>(&self, py: Python<'py>, key: u64) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = match &self.0 {
            any::Table::Exact(table) => table.probe(key).map(|it| (it.value.into(), it.plies)),
            any::Table::Expected(table) => table.probe(key).map(|value| (value, None)),
        };
        found
            .map(|(value, plies)| exact(py, value, plies))
            .transpose()
    }
}

fn exact(py: Python<'_>, value: f64, plies: Option<u32>) -> Object<'_> {
    let value = Value(value).to_python(py)?;
    dataclass!(
        py,
        search::Exact {
            value: value,
            plies: plies
        }
    )
}

/// The table and its error, or `None` if a limit was reached first. Unless the game has a numbering
/// or a digest, the table is a dictionary of the states' identities.
#[pyfunction]
pub fn search_retrograde<'py>(
    py: Python<'py>,
    methods: Methods,
    request: Request<'py>,
    settings: Settings,
) -> PyResult<Option<(Py<PyAny>, f64)>> {
    let is_stored = methods.numbering.is_some() || methods.digest.is_some();
    let mut options = settings.options()?;
    if methods.numbering.is_some() {
        // Other threads would wait for the GIL, which this one keeps.
        options.threads = Some(1);
    }

    // Each position is looked into once, so only its key is worth keeping.
    let mut searcher = Searcher::new(py, methods, Storing::Nothing)?;
    searcher.run(
        &request,
        |_| Ok(()),
        |(), attempt| {
            let Some(table) = StoredTable::of(build(attempt, &options))? else {
                return Ok(None);
            };
            let error = attempt.game.scale.points(table.error());
            let entries = match is_stored {
                true => table.into_py_any(py)?,
                false => by_identity(attempt, &table.0)?.into_any(),
            };
            Ok(Some((entries, error)))
        },
    )
}

fn build(attempt: &Attempt, options: &Options) -> Result<any::Table, Error> {
    let game = attempt.game;
    let starts = [attempt.root.clone()];
    let limits = attempt.limits();
    let progress = |so_far: &Progress| {
        // The game's own code may not run for a long time, and Ctrl-C is seen only then.
        game.ask(|_| attempt.py.check_signals());
        attempt.report(|| Ok(Value(so_far.positions as f64)));
        game.failure.get().map_or(Ok(()), Err)
    };

    match game.rules.has_dice() {
        true => {
            DiceTable::build(game, starts, options, &limits, progress).map(any::Table::Expected)
        }
        false => Table::build(game, starts, options, &limits, progress).map(any::Table::Exact),
    }
}

fn by_identity(attempt: &Attempt, table: &any::Table) -> PyResult<Py<PyDict>> {
    let py = attempt.py;
    let scale = &attempt.game.scale;
    let entries = PyDict::new(py);
    let insert = entries.getattr("__setitem__")?;

    for (identity, key) in attempt.game.rules.store.numbering.dictionary.bind(py) {
        let key = key.extract()?;
        let found = match table {
            any::Table::Exact(table) => table
                .probe(key)
                .map(|it| (scale.outcomes(it.value), it.plies)),
            any::Table::Expected(table) => table
                .probe(key)
                .map(|it| (Interval::point(scale.points(it)), None)),
        };
        let Some((value, plies)) = found else {
            continue;
        };

        if !value.is_point() {
            return Err(InvalidGameError::new_err(format!(
                "the game's outcome gave {} and {}, which are too close to tell apart",
                value.least, value.most
            )));
        }
        call(&insert, [&identity, &exact(py, value.least, plies)?])?;
    }
    Ok(entries.unbind())
}
