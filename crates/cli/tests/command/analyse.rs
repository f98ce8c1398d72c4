//! `oihan analyse` in backgammon.

use oihan::backgammon::{DiceStream, Engine, Position, Settings};

use crate::folder::{Folder, assert_has};

#[test]
fn the_first_play_is_the_one_that_the_library_makes() {
    let folder = Folder::new();
    let mut engine = Engine::default();
    let mut dice = DiceStream::new(5, 0);

    let mut position = Position::default();
    let mut xgids = String::new();
    let mut made = Vec::new();
    while position.winner().is_none() {
        let rolled = position.with_dice(Some(dice.roll()));
        let play = engine.best_play(&rolled, &Settings::plies(1)).unwrap();
        position = rolled.after(&play).unwrap();

        if rolled.forced_play().is_none() {
            xgids += &format!("{}\n", rolled.xgid());
            made.push(play.to_string());
        }
    }
    folder.write("game.txt", xgids);

    let analyses = folder.json("analyse game.txt --all --level 1-ply");
    let analyses = analyses.as_array().unwrap().iter();
    let first: Vec<_> = analyses
        .map(|one| one["plays"][0]["play"].clone())
        .collect();
    assert_eq!(first, made);
}

#[test]
fn the_deep_level_gives_errors_and_repeats_on_any_threads() {
    let folder = Folder::new();
    let line = "analyse opening --dice 31 --level deep";

    let alone = folder.json(line);
    assert_eq!(alone["level"], "deep");
    assert_eq!(alone["plays"][0]["play"], "8/5 6/5");
    assert!(alone["plays"][0]["std_error"].as_f64().unwrap() > 0.0);
    assert_eq!(folder.json(&format!("{line} --threads 2")), alone);

    assert_has(&folder.run(line), " ± 0.0");
}

#[test]
fn a_time_is_spent_at_the_deep_level_unless_a_depth_is_given() {
    let folder = Folder::new();

    assert_eq!(folder.json("analyse opening --time 0.05")["level"], "deep");
    let capped = folder.json("analyse opening --time 60 --plies 0");
    assert_eq!(capped["level"], "0-ply");
}

#[test]
fn only_the_named_plays_are_analysed() {
    let folder = Folder::new();

    for plays in ["6/2 '8/5 6/5'", "'6/2, 8/5 6/5'", "6/2 --play '6/5 8/5'"] {
        let analysis = folder.json(&format!(
            "analyse opening --dice 31 --plies 1 --plays {plays}"
        ));
        let [best, worst] = &analysis["plays"].as_array().unwrap()[..] else {
            panic!("two plays were named: {analysis}");
        };
        assert_eq!(best["play"], "8/5 6/5");
        assert_eq!(worst["play"], "6/2");
        assert_eq!(worst["plies"], 1);
    }

    assert_has(&folder.refused("analyse opening --plays 6/2"), "--dice");
    let error = folder.refused("analyse opening --dice 31 --plays 13/7");
    assert_has(&error, "illegal play");
}

#[test]
fn no_response_is_shown_when_the_cube_is_unavailable() {
    let folder = Folder::new();

    for flags in ["--length 7 --score 3-6 --crawford", "--cube 2 --owner o"] {
        let line = format!("analyse opening --plies 0 {flags}");
        let text = folder.run(&line);

        assert_has(&text, "cube unavailable");
        assert!(!text.contains("take") && !text.contains("pass"), "{text}");
        assert!(folder.json(&line)["cube"]["response"].is_null());
    }
}
