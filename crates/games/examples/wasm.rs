//! The search in WebAssembly. `node crates/games/examples/wasm.mjs` builds and runs this.
//!
//! `wasm32-unknown-unknown` has no threads and no clock. Depth and node limits need neither, and a
//! time limit takes its clock from the host.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "imports and exports are unsafe by name")]

use std::time::Duration;

use oihan_games::connect_four::{ConnectFour, Evaluation, Position};
use oihan_games::ur::{self, Ur};
use oihan_search::{Limits, Notation, alphabeta, expectiminimax, mcts, solve};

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
fn grid_after(columns: u32) -> Position {
    let position = ConnectFour::default().parse_position(&columns.to_string());
    position.unwrap()
}

/// The column that alpha-beta plays after thinking for this long.
#[unsafe(no_mangle)]
extern "C" fn alphabeta_column(columns: u32, milliseconds: u32) -> u8 {
    let time = Duration::from_millis(milliseconds.into());
    let limits = Limits::new().time(time).timer(host_timer);

    let options = alphabeta::Options::default();
    let mut searcher =
        alphabeta::Searcher::new(ConnectFour::default(), Evaluation, options).unwrap();
    let report = searcher.search(&grid_after(columns), &[], &limits, |_| {});
    report.unwrap().best_move() + 1
}

/// The column that MCTS plays after this many simulations.
#[unsafe(no_mangle)]
extern "C" fn mcts_column(columns: u32, simulations: u32) -> u8 {
    let limits = Limits::new().nodes(simulations.into());

    let options = mcts::Options::default();
    let mut searcher =
        mcts::Searcher::new(ConnectFour::default(), mcts::Playouts, options).unwrap();
    let report = searcher.search(&grid_after(columns), &[], &limits, |_| {});
    report.unwrap().best_move() + 1
}

/// 1 if the side to move wins, 0 for a draw and -1 if it loses.
#[unsafe(no_mangle)]
extern "C" fn solved_value(columns: u32) -> i32 {
    let options = solve::Options::default().table_mb(16);
    let mut solver = solve::Solver::new(ConnectFour::default(), Evaluation, options).unwrap();
    let report = solver.solve(&grid_after(columns), &[], &Limits::new(), |_| {});
    report.unwrap().least
}

/// What the first roll of the Game of Ur is worth, looking this many rolls ahead.
#[unsafe(no_mangle)]
extern "C" fn ur_value(depth: u32) -> f64 {
    let options = expectiminimax::Options::default();
    let mut searcher =
        expectiminimax::DiceSearcher::new(Ur::default(), ur::evaluate, options).unwrap();
    let report = searcher.value(
        &ur::Position::default(),
        &Limits::new().depth(depth),
        |_| {},
    );
    report.unwrap().result
}
