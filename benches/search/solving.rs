//! Solving Connect Four from its plain rules: our solver, the `minimax` crate and `game-solver`.

use std::collections::BTreeMap;

use cpu_time::ThreadTime;
use oihan_search::solve::{Options, Solver};
use oihan_search::{Limits, Notation};
use serde_json::{Value, json};

use crate::connect_four::{CELLS, ConnectFour, Evaluation, Grid, PLAIN};
use crate::minimax_adapter::Peer;
use crate::{Result, game_solver_adapter};

/// The same as the `minimax` crate gets.
const TABLE_MB: usize = 16;

/// A position with who wins it.
struct Case {
    grid: Grid,
    value: i32,
}

/// The mean CPU seconds that each of `solvers` takes, over the first `count` lines of a test set.
/// Tables are emptied before each position, outside the timing.
pub fn measure(path: &str, count: usize, solvers: &[String]) -> Result<Value> {
    let text = std::fs::read_to_string(path)?;
    let cases = text.lines().take(count).map(read_case);
    let cases = cases.collect::<Result<Vec<Case>>>()?;

    let options = Options::default().table_mb(TABLE_MB).line_plies(0);
    let mut ours = Solver::new(PLAIN, Evaluation, options)?;

    let mut seconds = BTreeMap::<&str, f64>::new();
    for solver in solvers {
        for case in &cases {
            let taken = time(solver, &mut ours, case)?;
            *seconds.entry(solver).or_default() += taken / cases.len() as f64;
        }
    }
    Ok(json!(seconds))
}

/// Reads the columns played and the score.
fn read_case(line: &str) -> Result<Case> {
    let (columns, score) = line.split_once(' ').ok_or("a line has no score")?;
    let grid = PLAIN.parse_position(columns)?;
    let value = score.trim().parse::<i32>()?.signum();
    Ok(Case { grid, value })
}

fn time(solver: &str, ours: &mut Solver<ConnectFour, Evaluation>, case: &Case) -> Result<f64> {
    let grid = &case.grid;
    match solver {
        "oihan" => {
            ours.clear();
            time_answer(case, || {
                let report = ours.solve(grid, &[], &Limits::new(), |_| {});
                report.ok()?.value()
            })
        }
        "minimax" => {
            let mut peer = Peer::<ConnectFour>::new();
            // The crate notices a full grid only when it looks for moves there.
            let plies = (CELLS - grid.discs()) as u8 + 1;
            time_answer(case, || Some(peer.solve(grid, plies)))
        }
        "game-solver" => time_answer(case, || Some(game_solver_adapter::solve(grid))),
        other => Err(format!("there is no solver {other:?}").into()),
    }
}

fn time_answer(case: &Case, solve: impl FnOnce() -> Option<i32>) -> Result<f64> {
    let started = ThreadTime::now();
    let answer = solve();
    let seconds = started.elapsed().as_secs_f64();

    if answer != Some(case.value) {
        return Err(format!("a solver gave {answer:?} for a value of {}", case.value).into());
    }
    Ok(seconds)
}
