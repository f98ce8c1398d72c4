//! The search in WebAssembly. `node crates/search/examples/wasm.mjs` builds and runs this.
//!
//! `wasm32-unknown-unknown` has no threads and no clock. Depth and node limits need neither, and a
//! time limit takes its clock from the host.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "imports and exports are unsafe by name")]

#[path = "connect_four/rules.rs"]
mod rules;
#[path = "ur/rules.rs"]
mod ur;

use std::time::Duration;

use oihan_search::{Game, Limits, alphabeta, expectiminimax, mcts, solve};
use rules::{ConnectFour, Evaluation, Grid};

#[link(wasm_import_module = "performance")]
// SAFETY: the host's function takes nothing and returns a number.
unsafe extern "C" {
    /// Milliseconds since some moment.
    safe fn now() -> f64;
}

fn host_timer() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

/// The grid after the columns, counted from 1, that are the decimal digits of `columns`.
fn grid_after(columns: u32) -> Grid {
    let play = |grid, digit: u8| ConnectFour.play(&grid, digit - b'1');
    columns.to_string().bytes().fold(Grid::default(), play)
}

/// The column that alpha-beta plays after thinking for this long.
#[unsafe(no_mangle)]
extern "C" fn alphabeta_column(columns: u32, milliseconds: u32) -> u8 {
    let time = Duration::from_millis(milliseconds.into());
    let limits = Limits::new().time(time).timer(host_timer);

    let options = alphabeta::Options::default();
    let mut searcher = alphabeta::Searcher::new(ConnectFour, Evaluation, options).unwrap();
    let report = searcher.search(&grid_after(columns), &[], &limits, |_| {});
    report.unwrap().best_move() + 1
}

/// The column that MCTS plays after this many simulations.
#[unsafe(no_mangle)]
extern "C" fn mcts_column(columns: u32, simulations: u32) -> u8 {
    let limits = Limits::new().nodes(simulations.into());

    let options = mcts::Options::default();
    let mut searcher = mcts::Searcher::new(ConnectFour, mcts::Playouts, options).unwrap();
    let report = searcher.search(&grid_after(columns), &[], &limits, |_| {});
    report.unwrap().best_move() + 1
}

/// 1 if the side to move wins, 0 for a draw and -1 if it loses.
#[unsafe(no_mangle)]
extern "C" fn solved_value(columns: u32) -> i32 {
    let options = solve::Options::default().table_mb(16);
    let mut solver = solve::Solver::new(ConnectFour, Evaluation, options).unwrap();
    let report = solver.solve(&grid_after(columns), &[], &Limits::new(), |_| {});
    report.unwrap().least
}

/// What the first roll of the Game of Ur is worth, looking this many rolls ahead.
#[unsafe(no_mangle)]
extern "C" fn ur_value(depth: u32) -> f64 {
    let options = expectiminimax::Options::default();
    let mut searcher = expectiminimax::DiceSearcher::new(ur::Ur, ur::evaluate, options).unwrap();
    let report = searcher.value(&ur::Race::default(), &Limits::new().depth(depth), |_| {});
    report.unwrap().result
}
