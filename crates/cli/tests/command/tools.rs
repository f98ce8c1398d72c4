//! The commands that print a backgammon player's tables.

use crate::folder::{Folder, assert_has};

/// Two checkers on the ace point against four: the player on roll cannot lose.
const WON: &str = "--checkers 1:2 --opponent 1:4";
/// Four checkers each on the ace point: a double, and a pass for money.
const TWO_ROLLS: &str = "--checkers 1:4 --opponent 1:4";

#[test]
fn the_map_has_each_rolls_best_play() {
    let map = Folder::new().json("rolls opening --dice 52 --plies 0");

    let rolls = map["rolls"].as_array().unwrap();
    let three_one = rolls.iter().find(|roll| roll["dice"] == "31").unwrap();
    assert_eq!(rolls.len(), 21);
    assert_eq!(three_one["play"], "8/5 6/5");
    assert!(map["dice"].is_null());

    assert_has(&Folder::new().run("rolls opening --plies 0"), "31: 8/5 6/5");
}

#[test]
fn market_losers_need_the_cube() {
    let folder = Folder::new();

    assert_eq!(folder.json(&format!("market-losers {WON}"))["share"], 1.0);
    let error = folder.refused(&format!("market-losers {WON} --cube 2 --owner o"));
    assert_has(&error, "cube");
}

#[test]
fn the_cube_is_judged_at_each_score_up_to_the_one_named() {
    let table = Folder::new().json(&format!("scores {TWO_ROLLS} --away 3"));

    let scores = table["scores"].as_array().unwrap();
    assert_eq!(scores.len(), 2 * 3);
    assert!(scores.iter().all(|score| score["doubles"] == true));
}

#[test]
fn take_points_need_only_a_score() {
    let folder = Folder::new();
    let take_point = |flags| {
        let table = folder.json(&format!("take-points {flags}"));
        table["cubes"][0]["mover"]["dead_take_point"]
            .as_f64()
            .unwrap()
    };

    assert_eq!(take_point(""), 0.25);
    // At 2-away each, a pass leaves the chances of 2-away against 1-away in the Crawford game.
    assert!((take_point("--length 5 --score 3-3") - 0.323).abs() < 0.001);
}

#[test]
fn wastage_is_what_the_rolls_do_not_use() {
    let counts = Folder::new().json(&format!("pips {WON}"));

    // One roll averages 49/6 pips, and only 2 are needed.
    let wastage = counts["mover"]["wastage"].as_f64().unwrap();
    assert!((wastage - (49.0 / 6.0 - 2.0)).abs() < 1e-3);
}
