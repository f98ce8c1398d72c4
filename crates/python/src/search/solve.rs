//! `oihan.search.solve`.

use std::path::PathBuf;

use oihan::search::Evaluator;
use oihan::search::solve::{self, Options, Solver};
use pyo3::prelude::*;

use super::game::PythonGame;
use super::node::Move;
use super::report::Report;
use super::searcher::{Attempt, Request, Searcher, table_mb};
use crate::arguments::Flag;
use crate::errors::OrRaise;
use crate::executor::{PythonExecutor, Tasks};
use crate::values::{Object, ToPython};

/// The options as arguments.
#[derive(FromPyObject)]
pub struct Settings {
    shortest: Flag,
    file: Option<PathBuf>,
    tasks: Option<Tasks>,
}

impl Settings {
    /// The executor is apart, since it needs the search's stop handle.
    pub fn options(self) -> PyResult<(Options, Option<PythonExecutor>)> {
        let mut options = Options::default().shortest(self.shortest.0);
        options.file = self.file;
        Ok((options, self.tasks.map(Tasks::checked).transpose()?))
    }
}

#[pyfunction]
pub fn search_solve<'py>(
    py: Python<'py>,
    searcher: &mut Searcher,
    request: Request<'py>,
    settings: Settings,
) -> Object<'py> {
    let options = match settings.options()? {
        (options, Some(executor)) => options.executor(executor.until(&request.stop())),
        (options, None) => options,
    };

    let build = |game: &PythonGame| solver(game, options.clone());
    let report = searcher.run(&request, build, |solver, attempt| {
        let progress = |so_far: &_| attempt.report(|| describe(attempt, so_far));
        let found = solver.solve(&attempt.root, &attempt.earlier, &attempt.limits(), progress);
        describe(attempt, &found.or_raise()?)
    })?;
    report.to_python(py)
}

#[pyfunction]
pub fn perform_solve_task(
    searcher: &mut Searcher,
    request: Request<'_>,
    task: &[u8],
) -> PyResult<Vec<u8>> {
    let stop = request.stop();
    let build = |game: &PythonGame| solver(game, Options::default());
    searcher.run(&request, build, |solver, attempt| {
        solver
            .perform(&attempt.root, &attempt.earlier, task, &stop)
            .or_raise()
    })
}

fn solver(
    game: &PythonGame,
    options: Options,
) -> PyResult<Solver<PythonGame, impl Evaluator<PythonGame> + use<>>> {
    let game = PythonGame {
        is_for_solver: true,
        ..game.clone()
    };
    let options = options.table_mb(table_mb(&game));
    Solver::new(game.clone(), game.ordering(), options).or_raise()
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
        win_in: found.plies.filter(|_| found.least > 0),
        loss_in: found.plies.filter(|_| found.least < 0),
        ..Report::default()
    })
}
