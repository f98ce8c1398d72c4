//! `oihan.search.retrograde`.

use oihan::search::Error;
use oihan::search::retrograde::{Options, Table};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::methods::{Methods, call};
use super::report::Value;
use super::rules::Storing;
use super::searcher::{Attempt, Request, Searcher};
use crate::errors::{InvalidGameError, OrRaise};
use crate::values::{Object, ToPython, dataclass};

/// The states found so far, as the argument of `progress`.
struct Found(u64);

impl ToPython for Found {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(self.0.into_pyobject(py)?.into_any())
    }
}

/// Each state's identity with its `Exact`, or `None` if a limit was reached first.
#[pyfunction]
pub fn search_retrograde<'py>(
    py: Python<'py>,
    methods: Methods,
    request: Request<'py>,
) -> PyResult<Option<Py<PyDict>>> {
    let options = Options::default().max_positions(methods.max_states);

    // Each position is looked into once, so only its key is worth keeping.
    let mut searcher = Searcher::new(py, methods, Storing::Nothing)?;
    searcher.run(
        &request,
        |_| Ok(()),
        |(), attempt| {
            let starts = [attempt.root.clone()];
            let built = Table::build(
                attempt.game,
                starts,
                &options,
                &attempt.limits(),
                |so_far| {
                    attempt.report(|| Ok(Found(so_far.positions)));
                },
            );

            match built {
                Err(Error::Interrupted) => Ok(None),
                built => by_identity(attempt, &built.or_raise()?).map(Some),
            }
        },
    )
}

fn by_identity(attempt: &Attempt, table: &Table) -> PyResult<Py<PyDict>> {
    let py = attempt.py;
    let entries = PyDict::new(py);
    let insert = entries.getattr("__setitem__")?;

    for (identity, key) in attempt.game.rules.store.numbering.dictionary.bind(py) {
        let Some(exact) = table.probe(key.extract()?) else {
            continue;
        };

        let value = attempt.game.scale.outcomes(exact.value);
        if !value.is_point() {
            return Err(InvalidGameError::new_err(format!(
                "the game's outcome gave {} and {}, which are too close to tell apart",
                value.least, value.most
            )));
        }

        let entry = dataclass!(
            py,
            search::Exact {
                value: Value(value.least).to_python(py)?,
                plies: exact.plies,
            }
        )?;
        call(&insert, [&identity, &entry])?;
    }
    Ok(entries.unbind())
}
