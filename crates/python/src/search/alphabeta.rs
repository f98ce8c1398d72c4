//! `oihan.search.alphabeta`.

use std::sync::Arc;

use oihan::search::alphabeta::{self, Line, Options};
use pyo3::prelude::*;

use super::estimate::MARGIN;
use super::game::PythonGame;
use super::methods::Interval;
use super::node::{Move, Position};
use super::report::{Choice, Report};
use super::searcher::{Attempt, Request, Searcher, table_mb};
use crate::arguments::Whole;
use crate::errors::OrRaise;
use crate::values::{Object, ToPython};

/// What `oihan.search.Pruning` holds.
#[derive(Clone, Copy, FromPyObject)]
pub struct Pruning {
    null_move: bool,
    unverified_depth: u32,
    reductions: bool,
    /// In the units of the game's evaluation.
    pub futility: Option<f64>,
    late_moves: bool,
    singular_extensions: bool,
}

impl Pruning {
    /// With a futility margin in the search's own units.
    pub fn with_margin(self, margin: impl FnOnce(f64) -> i32) -> alphabeta::Pruning {
        alphabeta::Pruning::default()
            .null_move(self.null_move)
            .unverified_depth(self.unverified_depth)
            .reductions(self.reductions)
            .futility(self.futility.map(margin))
            .late_moves(self.late_moves)
            .singular_extensions(self.singular_extensions)
    }
}

/// The options that suit a game in Python, with its own pruning.
pub fn options_for(game: &PythonGame) -> Options {
    let pruning = game
        .rules
        .methods
        .pruning
        .map(|it| it.with_margin(|_| MARGIN));
    Options::default()
        .table_mb(table_mb(game))
        .aspiration(game.units().aspiration())
        .pruning(pruning.unwrap_or_default())
}

#[pyfunction]
#[pyo3(signature = (searcher, request, *, multipv))]
pub fn search_alphabeta<'py>(
    py: Python<'py>,
    searcher: &mut Searcher,
    request: Request<'py>,
    multipv: Whole,
) -> Object<'py> {
    let multipv = multipv.get("multipv")?;
    let report = searcher.run(
        &request,
        |game| {
            let options = options_for(game).multipv(multipv);
            alphabeta::Searcher::new(game.clone(), game.evaluator(), options).or_raise()
        },
        |searcher, attempt| {
            let options = searcher
                .options()
                .clone()
                .skips_depths(!attempt.is_watched());
            searcher.set_options(options).or_raise()?;

            let progress = |so_far: &_| attempt.report(|| describe(attempt, so_far));
            let found =
                searcher.search(&attempt.root, &attempt.earlier, &attempt.limits(), progress);
            describe(attempt, &found.or_raise()?)
        },
    )?;
    report.to_python(py)
}

fn describe(attempt: &Attempt, found: &alphabeta::Report<Move>) -> PyResult<Report> {
    let best = found.best();

    let proved_score = found.proved_value();
    if let Some(score) = proved_score {
        attempt.game.scale.refine(score);
    }
    let proved_value = proved_score.map(|score| attempt.game.scale.outcomes(score));
    let proved = proved_value.is_some_and(Interval::is_point);

    let choices = found.lines.iter().enumerate().map(|(rank, line)| {
        Ok(Choice {
            pv: attempt.line_objects(&line.pv)?,
            value: value_of(attempt, line)?,
            proved: proved && rank == 0,
            visits: None,
        })
    });

    Ok(Report {
        pv: attempt.line_objects(&best.pv)?,
        value: Some(value_of(attempt, best)?),
        proved,
        depth: best.depth,
        nodes: found.nodes,
        seconds: attempt.seconds(),
        choices: choices.collect::<PyResult<_>>()?,
        win_in: best.score.plies_to_win(),
        loss_in: best.score.plies_to_loss(),
        bounds: None,
    })
}

/// A forced result in the units of `outcome`, or else an estimate in those of `evaluate`.
fn value_of(attempt: &Attempt, line: &Line<Move>) -> PyResult<f64> {
    let game = attempt.game;
    if let Some(score) = line.score.final_score() {
        return Ok(game.scale.outcomes(score).least);
    }
    let Some(rounded) = line.score.estimate().filter(|&rounded| rounded != 0) else {
        return Ok(0.0);
    };

    // The evaluation at the end of the line has the digits that the search dropped.
    let rules = &game.rules;
    let play = |position: Position, &mv| rules.play(&position, mv);
    let end = line.pv.iter().try_fold(Arc::clone(&attempt.root), play)?;

    if rules.outcome(&end)?.is_none() {
        let whole = game.estimate(&end)?;
        if game.units().encode(whole).abs() == rounded.abs() {
            return Ok(whole.copysign(rounded.into()));
        }
    }
    Ok(game.units().decode(rounded))
}
