//! `oihan.search.solve`.

use oihan::search::Evaluator;
use oihan::search::solve::{self, Options, Solver};
use pyo3::prelude::*;

use super::game::PythonGame;
use super::node::{Move, Position};
use super::report::Report;
use super::searcher::{Attempt, Request, Searcher, table_mb};
use crate::errors::OrRaise;
use crate::values::{Object, ToPython};

#[pyfunction]
pub fn search_solve<'py>(
    py: Python<'py>,
    searcher: &mut Searcher,
    request: Request<'py>,
) -> Object<'py> {
    let report = searcher.run(&request, solver, |solver, attempt| {
        let progress = |so_far: &_| attempt.report(|| describe(attempt, so_far));
        let found = solver.solve(&attempt.root, &attempt.earlier, &attempt.limits(), progress);
        describe(attempt, &found.or_raise()?)
    })?;
    report.to_python(py)
}

fn solver(game: &PythonGame) -> PyResult<Solver<PythonGame, impl Evaluator<PythonGame> + use<>>> {
    // The solver would add the two to order its moves, and they are not on one scale.
    let has_promise = game.rules.methods.promise.is_some();
    let evaluate = game.evaluator();
    let ordering = move |position: &Position| if has_promise { 0 } else { evaluate(position) };

    let options = Options::default().table_mb(table_mb(game));
    Solver::new(game.clone(), ordering, options).or_raise()
}

fn describe(attempt: &Attempt, found: &solve::Report<Move>) -> PyResult<Report> {
    if let Some(score) = found.value() {
        attempt.game.scale.refine(score);
    }
    let bounds = attempt.game.scale.values_between(found.least, found.most);

    Ok(Report {
        pv: attempt.line_objects(&found.pv)?,
        value: found.proved.then_some(bounds.least),
        proved: found.proved && bounds.is_point(),
        depth: found.pv.len() as u32,
        nodes: found.nodes,
        seconds: attempt.seconds(),
        bounds: Some(bounds),
        ..Report::default()
    })
}
