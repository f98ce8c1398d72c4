//! `oihan match`, `oihan results` and `oihan suite`.

use oihan::backgammon::Match;
use oihan::baso;

use crate::folder::{Folder, assert_has};

const BASO: &str = "match baso oihan random --nodes 50";

#[test]
fn adjudicated_games_are_exported_as_records() {
    let folder = Folder::new();

    let flags = "--games 2 --random-plies 2 --adjudicate max_plies=4 --export games.pgn";
    let results = folder.json(&format!("{BASO} {flags}"));

    assert_eq!(results["matchups"][0]["draws"], 2);
    let games = baso::Record::load(folder.path("games.pgn")).unwrap();
    assert_eq!(games.len(), 2);
    for game in games {
        assert_eq!(game.result(), "1/2-1/2");
        assert_eq!(game.board.moves().len(), 2 + 4);
    }
}

#[test]
fn stored_backgammon_matches_are_exported_one_to_a_file() {
    let folder = Folder::new();
    folder.run("match backgammon random random --length 1 --games 2 --no-luck --results run");

    folder.run("results run --export match.sgf");

    assert_eq!(folder.names("."), ["match-1.sgf", "match-2.sgf", "run"]);
    let record = Match::load(folder.path("match-2.sgf")).unwrap();
    assert!(record.winner().is_some());
}

#[test]
fn a_numbered_export_passes_over_other_files() {
    let folder = Folder::new();
    folder.write("match-1.mat", "my own");
    folder.run("match backgammon random random --length 1 --games 2 --no-luck --results run");

    // The second export finds its own files again.
    folder.run("results run --export match.mat");
    folder.run("results run --export match.mat");

    let names = ["match-1.mat", "match-2.mat", "match-3.mat", "run"];
    assert_eq!(folder.names("."), names);
    assert_eq!(folder.read("match-1.mat"), "my own");
}

#[test]
fn an_export_that_cannot_be_written_is_refused_before_the_games() {
    let folder = Folder::new();

    let error = folder.refused(&format!("{BASO} --results run --export missing/games.pgn"));

    assert_has(&error, "missing/games.pgn");
    assert!(folder.names(".").is_empty());
}

#[test]
fn an_export_replaces_neither_the_results_nor_the_openings() {
    let folder = Folder::new();
    folder.write("openings", "e2e3\n");
    folder.run(&format!("{BASO} --games 2 --results run"));
    let stored = folder.read("run");

    for line in [
        "results run --export run".to_owned(),
        format!("{BASO} --games 2 --results run --export ./run"),
        format!("{BASO} --openings openings --export openings"),
    ] {
        assert_has(&folder.refused(&line), "would replace the");
    }
    folder.refused(&format!("{BASO} --openings openings --results openings"));

    assert_eq!(folder.read("run"), stored);
    assert_eq!(folder.read("openings"), "e2e3\n");
}

#[test]
fn a_sequential_test_can_be_in_normalised_elo() {
    let folder = Folder::new();
    let llr =
        |flags| folder.json(&format!("{BASO} --games 8 --sprt 0,50 {flags}"))["sprt"]["llr"].take();

    assert_ne!(llr("--normalised"), llr(""));
    assert_has(
        &folder.refused(&format!("{BASO} --sprt 0,500 --normalised")),
        "100",
    );
}

#[test]
fn a_suite_compares_later_players_with_the_first() {
    let folder = Folder::new();
    folder.write(
        "cube.tsv",
        "tm0BBByz7wYAAA:UQmgAAAAEAAA 0.99 0.9 1.0\n".repeat(3),
    );

    let output = folder.run("suite cube.tsv oihan:plies=0 oihan:plies=0,name=twin");

    assert_has(&output, "against the first player: +0.00000");
}

#[test]
fn a_classic_is_played_by_name_and_continued() {
    let folder = Folder::new();
    let line = "match kalah:seeds=3 oihan:level=7 random --for-points --results run --games";

    folder.run(&format!("{line} 2"));
    let results = folder.json(&format!("{line} 4"));

    assert_has(
        results["game"].as_str().unwrap(),
        "Kalah: seeds=3 for points",
    );
    assert_eq!(results["matchups"][0]["wins"], 4);
    assert_has(&folder.refused("ugi chess"), "othello");
}

#[test]
fn a_served_classic_plays_in_a_match() {
    let folder = Folder::new();
    let server = shlex::try_quote(env!("CARGO_BIN_EXE_oihan")).unwrap();

    for game in ["othello", "ur"] {
        let engine = format!("ugi:{server} ugi {game}");
        let engine = shlex::try_quote(&engine).unwrap();
        let results = folder.json(&format!("match {game} {engine} random --depth 2 --games 2"));

        assert_eq!(
            results["matchups"][0]["forfeits"],
            serde_json::json!([0, 0])
        );
        assert_eq!(results["matchups"][0]["wins"], 2);
    }
}
