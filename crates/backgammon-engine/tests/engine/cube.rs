//! The cube and the match score.

use oihan_backgammon_engine::{
    CubeAction, CubeDecision, CubeResponse, Engine, EngineOptions, MatchEquityTable, Settings,
};

use crate::support::*;

const CLOSED_OUT: &str = "cBBBBBBC-----------cccc---";

fn verdict(board: &str, state: &str) -> String {
    cube(&position(board, state)).to_string()
}

#[test]
fn the_reported_redouble_is_judged_right() {
    let position = "tm0BBByz7wYAAA:UQmgAAAAEAAA".parse().unwrap();
    assert_eq!(cube(&position).to_string(), "No redouble, take");
}

#[test]
fn the_trailer_is_level_after_the_crawford_game() {
    for (crawford, expected) in [(0, 0.49), (1, 0.32)] {
        let chance_on_roll = |turn: i32| {
            let start = position(START, &format!("0:0:{turn}:00:5:6:{crawford}:7:10"));
            let evaluation = Engine::default().evaluate(&start, &Settings::default());
            evaluation.unwrap().match_winning_chance.unwrap()
        };

        let trailer_first = chance_on_roll(1);
        let leader_first = 1.0 - chance_on_roll(-1);
        assert_near((trailer_first + leader_first) / 2.0, expected, 0.015);
    }
}

/// What both players would lose by following `decision`, if the reference is right.
fn cost(decision: &CubeDecision, reference: &Reference) -> f64 {
    let doubled = reference.double_take.min(1.0);
    let chosen = match decision.action {
        CubeAction::Double => doubled,
        _ => reference.no_double,
    };
    let conceded = match decision.response {
        CubeResponse::Pass => 1.0,
        _ => reference.double_take,
    };
    (reference.no_double.max(doubled) - chosen) + (conceded - doubled)
}

#[test]
fn cube_decisions_cost_little() {
    let mut engine = Engine::default();
    let mut costs = Vec::new();
    for reference in references(include_str!("../data/cube.tsv")) {
        let decision = engine.cube(&reference.position, &Settings::default());
        costs.push(cost(&decision.unwrap(), &reference));
    }

    let mean = costs.iter().sum::<f64>() / costs.len() as f64;
    assert_near(mean, 0.0, 0.002);
}

#[test]
fn the_optional_rules_count() {
    let jacoby = "0:0:1:00:0:0:1:0:10";
    assert_eq!(verdict(CLOSED_OUT, MONEY), "Too good to double, pass");
    assert_eq!(verdict(CLOSED_OUT, jacoby), "Double, pass");

    let beavers = "0:0:1:00:0:0:2:0:10";
    let beavers_with_no_room = "0:0:1:00:0:0:2:0:1";
    assert_eq!(verdict(START, MONEY), "No double, take");
    assert_eq!(verdict(START, beavers), "No double, beaver");
    assert!(verdict(START, beavers_with_no_room).ends_with("take"));
}

#[test]
fn the_trailer_doubles_at_once_after_the_crawford_game() {
    let decision = cube(&position(START, "0:0:1:00:2:6:0:7:10"));
    assert_eq!(decision.action, CubeAction::Double);
    assert_eq!(decision.answer(), Some(CubeResponse::Take));
}

#[test]
fn an_unavailable_cube_has_no_answer() {
    let opponents_cube = "1:-1:1:00:0:0:0:0:10";
    let crawford_game = "0:0:1:00:3:6:1:7:10";
    let one_point_from_the_match = "0:0:1:00:6:3:0:7:10";
    let cube_wins_the_match = "1:1:1:00:5:0:0:7:10";
    let cube_at_its_limit = "1:1:1:00:0:0:0:0:1";

    for state in [
        opponents_cube,
        crawford_game,
        one_point_from_the_match,
        cube_wins_the_match,
        cube_at_its_limit,
    ] {
        let decision = cube(&position(START, state));
        assert_eq!(decision.to_string(), "No double, cube unavailable");
        assert_eq!(decision.answer(), None);
    }
}

/// A table for two points in which the leader has 90%, and the trailer what is given.
fn table_xml(trailer: &str) -> String {
    format!(
        "<met><pre-crawford-table><row><me>.5</me><me>0.9</me></row>
        <row><me>{trailer}</me><me>.5</me></row></pre-crawford-table>
        <post-crawford-table><row><me>.5</me></row></post-crawford-table></met>"
    )
}

#[test]
fn another_match_equity_table_is_used() {
    let table = MatchEquityTable::from_xml(&table_xml("0.1")).unwrap();
    let mut engine = Engine::new(EngineOptions::default().match_equity_table(table)).unwrap();

    let sure_win = position("-A----------------------b-", "0:0:1:00:0:0:0:2:10");
    let evaluation = engine.evaluate(&sure_win, &Settings::default()).unwrap();
    assert_near(evaluation.match_winning_chance.unwrap(), 0.9, 1e-6);
}

#[test]
fn a_bad_match_equity_table_is_refused_with_its_fault() {
    for (text, fault) in [
        (table_xml("x"), "line 2"),
        (table_xml("0.4"), "sum to 1"),
        (table_xml("10"), "row 2, entry 1"),
        ("<a>".repeat(99), "nested"),
    ] {
        let message = MatchEquityTable::from_xml(&text).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
