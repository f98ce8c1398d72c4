//! `oihan.search.expectiminimax`.

use oihan::search::DiceGame;
use oihan::search::expectiminimax::{self, DiceSearcher, Options, Selection};
use pyo3::prelude::*;

use super::game::PythonGame;
use super::node::{Move, Position};
use super::report::{Choice, Report};
use super::searcher::{Attempt, Request, Searcher};
use crate::errors::{OrRaise, invalid_option};
use crate::values::{Object, ToPython};

type Ranking = expectiminimax::Report<Vec<expectiminimax::Choice<Move>>>;

#[pyfunction]
#[pyo3(signature = (searcher, request, *, roll))]
pub fn search_expectiminimax<'py>(
    py: Python<'py>,
    searcher: &mut Searcher,
    request: Request<'py>,
    roll: Option<Bound<'py, PyAny>>,
) -> Object<'py> {
    let report = searcher.run(
        &request,
        |game| DiceSearcher::new(game.clone(), game.expectation(), options(game)).or_raise(),
        |searcher, attempt| {
            let game = attempt.game;
            if roll.is_none() && game.expected_ending(&attempt.root).is_some() {
                return value(searcher, attempt);
            }

            match game.find_roll(&attempt.root, roll.as_ref())? {
                Some(roll) => rank(searcher, attempt, roll),
                None => value(searcher, attempt),
            }
        },
    )?;
    report.to_python(py)
}

fn options(game: &PythonGame) -> Options {
    // Cutting off through the rolls needs a bound on what the other rolls could bring.
    match game.rules.methods.max_score {
        Some(_) => Options::default().selection(Selection::Star1),
        None => Options::default(),
    }
}

/// The value before the roll.
fn value<F: Fn(&Position) -> f64 + Sync>(
    searcher: &mut DiceSearcher<PythonGame, F>,
    attempt: &Attempt,
) -> PyResult<Report> {
    let describe = |found: &expectiminimax::Report<f64>| Report {
        value: Some(attempt.game.scale.points(found.result)),
        proved: found.proved,
        depth: found.depth,
        nodes: found.nodes,
        seconds: attempt.seconds(),
        ..Report::default()
    };

    let progress = |so_far: &_| attempt.report(|| Ok(describe(so_far)));
    let found = searcher.value(&attempt.root, &attempt.limits(), progress);
    Ok(describe(&found.or_raise()?))
}

/// The moves after a roll. Rust's depth leaves that move out, and Python's counts every ply.
fn rank<F: Fn(&Position) -> f64 + Sync>(
    searcher: &mut DiceSearcher<PythonGame, F>,
    attempt: &Attempt,
    roll: <PythonGame as DiceGame>::Roll,
) -> PyResult<Report> {
    let mut limits = attempt.limits();
    if limits.depth == Some(0) {
        return Err(invalid_option(
            "choosing a move needs a depth of at least 1",
        ));
    }
    limits.depth = limits.depth.map(|depth| depth - 1);

    let progress = |so_far: &_| attempt.report(|| describe_ranking(attempt, so_far));
    let found = searcher.search(&attempt.root, roll, &limits, progress);
    describe_ranking(attempt, &found.or_raise()?)
}

fn describe_ranking(attempt: &Attempt, found: &Ranking) -> PyResult<Report> {
    let describe_choice = |choice: &expectiminimax::Choice<Move>| {
        Ok(Choice {
            pv: attempt.line_objects(&[choice.mv])?,
            value: attempt.game.scale.points(choice.value),
            proved: choice.proved,
            visits: None,
        })
    };
    let choices = found.result.iter().map(describe_choice);
    let best = describe_choice(&found.result[0])?;

    Ok(Report {
        pv: best.pv,
        value: Some(best.value),
        proved: found.proved,
        depth: found.depth + 1,
        nodes: found.nodes,
        seconds: attempt.seconds(),
        choices: choices.collect::<PyResult<_>>()?,
        ..Report::default()
    })
}
