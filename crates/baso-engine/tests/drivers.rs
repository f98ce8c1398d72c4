//! Baso Xake under the search crate's other drivers.

use oihan_baso_engine::{BasoXake, Survey, Weights};
use oihan_search::{Limits, mcts, solve};

/// The squirrel traps the last pawn, and takes it on the third ply.
fn win_in_two() -> Survey {
    Survey::of("7p/8/8/8/8/6S1/8/P7 w".parse().unwrap())
}

#[test]
fn the_solver_proves_a_win() {
    let evaluator = Weights::default().evaluator();
    let options = solve::Options::default();
    let mut solver = solve::Solver::new(BasoXake::default(), evaluator, options).unwrap();

    let limits = Limits::new().nodes(1_000_000);
    let report = solver.solve(&win_in_two(), &[], &limits, |_| {}).unwrap();
    assert_eq!(report.value(), Some(1));
}

#[test]
fn monte_carlo_search_proves_a_win() {
    let options = mcts::Options::default().seed(1);
    let mut searcher = mcts::Searcher::new(BasoXake::default(), mcts::Playouts, options).unwrap();

    let limits = Limits::new().nodes(20_000);
    let report = searcher
        .search(&win_in_two(), &[], &limits, |_| {})
        .unwrap();
    assert!(report.proved);
    assert_eq!(report.value, 1.0);
}
