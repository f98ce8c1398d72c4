//! Variants of Baso Xake in every command.

use crate::folder::{Folder, assert_has};

const SMALL: &str = "'rwbwr/ppppp/5/5/PPPPP/RWBWR w B=2'";
const TALL: &str = "'pppp/4/4/4/4/4/4/4/4/4/PPPP w'";

#[test]
fn perft_counts_a_variants_moves() {
    let said = Folder::new().run(&format!("perft 1 --variant {TALL}"));
    assert_has(&said, "4");
    assert!(!said.contains("e2e3"));
}

#[test]
fn a_position_is_analysed_by_its_variants_rules() {
    let line = "analyse 'p7/8/B7/8/8/8/8/7P w' --depth 2";
    let folder = Folder::new();

    assert_has(
        &folder.run(&format!("{line} --variant 'usual B=2'")),
        "a6a8",
    );
    assert!(!folder.run(line).contains("a6a8"));
}

#[test]
fn an_impossible_variant_is_refused_with_the_reason() {
    let error = Folder::new().refused("perft 1 --variant 'bb2/4/4/PP2 w'");
    assert_has(&error, "Black has no pawn");
}

#[test]
fn a_game_is_played_saved_resumed_and_reviewed() {
    let folder = Folder::new();
    let play = format!("play baso --two-players --variant {TALL} --save game.pgn");
    folder.run_typing(&play, "a1a2\nd11d10\nquit\n");
    folder.run_typing("play baso --resume game.pgn --two-players", "a2a3\nquit\n");

    let record = folder.read("game.pgn");
    assert_has(&record, "[Variant \"Baso Xake: pppp/");
    assert_has(&record, "d11d10");
    assert_has(&record, "a2a3");

    folder.run("review game.pgn --nodes 200 --html report.html");
    assert_has(&folder.read("report.html"), "d11d10");
}

#[test]
fn learnt_weights_play_their_variant_and_no_other() {
    let folder = Folder::new();
    let said = folder.run(&format!("learn small.bin --variant {SMALL} --games 4"));
    assert_has(&said, "Learnt from 4 games");
    assert!(!said.contains("quirrel"));

    let contest = "match baso oihan:weights=small.bin random --nodes 200 --games 2";
    assert_has(&folder.run(&format!("{contest} --variant {SMALL}")), "100");
    assert_has(&folder.refused(contest), "made for");
}

#[test]
fn learning_ends_at_once_if_it_cannot_be_saved() {
    let line = format!("learn no/such/folder.bin --variant {SMALL} --time 3600");
    assert_has(&Folder::new().refused(&line), "no/such/folder.bin");
}

#[test]
fn an_engine_in_another_process_is_told_the_variant() {
    let server = shlex::try_quote(env!("CARGO_BIN_EXE_oihan")).unwrap();
    let engine = shlex::try_quote(&format!("ugi:cmd={server} ugi"))
        .unwrap()
        .into_owned();
    let line = format!("match baso {engine} random --variant {SMALL} --nodes 500 --games 2");

    let said = Folder::new().run(&line);
    assert_has(&said, "100");
    assert!(!said.contains("forfeit"), "{said}");
}

#[test]
fn a_study_finds_that_one_sided_armies_are_unbalanced() {
    let line = "study --variant 'pppp/4/4/PPPP/WWBB w' --scale 0.03 --seed 3";
    let folder = Folder::new();
    let said = folder.run(&format!("{line} --threads 1"));

    assert_has(&said, "Its faults: unbalanced");
    assert_has(&said, "One more wolf, Elo");
    assert_eq!(said, folder.run(&format!("{line} --threads 2")));
}

#[test]
fn the_rules_are_those_of_the_variant() {
    let folder = Folder::new();
    assert_has(
        &folder.run("rules"),
        "The bear (B) takes 1 step, and captures everything.",
    );

    let said = folder.run("rules --variant 'pwwp/4/4/PWWP w W=3 W=P P=-'");
    assert_has(
        &said,
        "The wolf (W) takes up to 3 steps, and captures only the pawn.",
    );
    assert_has(&said, "The pawn (P) takes 1 step, and captures nothing.");
    assert!(!said.contains("bear"));
}
