use oihan_games::connect_four::Evaluation;
use oihan_search::alphabeta::{Options, Pruning, Report, Searcher};
use oihan_search::{Limits, mcts};
use serde_json::json;

use crate::PLAIN;
use crate::after;

#[test]
fn options_may_be_given_in_part() {
    let text = json!({"threads": 2, "pruning": {"reductions": true}});
    let expected = Options::default()
        .threads(2)
        .pruning(Pruning::default().reductions(true));
    assert_eq!(serde_json::from_value::<Options>(text).unwrap(), expected);

    let options: mcts::Options = serde_json::from_value(json!({"seed": 3})).unwrap();
    assert_eq!(options, mcts::Options::default().seed(3));
}

#[test]
fn a_report_keeps_its_estimates_and_forced_results() {
    let options = Options::default().table_mb(1).multipv(7);
    let mut searcher = Searcher::new(PLAIN, Evaluation, options).unwrap();
    let grid = after(&PLAIN, "4455");
    let report = searcher
        .search(&grid, &[], &Limits::new().depth(4), |_| {})
        .unwrap();

    let text = serde_json::to_value(&report).unwrap();
    assert_eq!(
        text["lines"][0]["score"],
        json!({"forced": {"value": 1, "plies": 3}})
    );
    assert!(text["lines"][6]["score"]["estimate"].is_i64());
    assert_eq!(
        serde_json::from_value::<Report<u8>>(text).unwrap().lines,
        report.lines
    );
}
