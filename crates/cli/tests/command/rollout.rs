//! `oihan rollout`.

use std::thread::sleep;
use std::time::Duration;

use crate::folder::{Folder, assert_has};

/// A good play and a dreadful one, in trials that are over at once.
const QUICK: &str = "rollout opening --dice 31 --plays '8/5 6/5' 6/2 --truncate 1 --cubeless";

#[test]
fn a_saved_rollout_is_extended_to_what_one_run_gives() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --trials 10 --save saved"));

    let same_command = folder.json(&format!("{QUICK} --trials 20 --save saved"));
    assert_eq!(same_command, folder.json(&format!("{QUICK} --trials 20")));

    let resumed = folder.json("rollout --resume saved --trials 30");
    assert_eq!(resumed, folder.json(&format!("{QUICK} --trials 30")));
    assert_eq!(folder.json("rollout --resume saved"), resumed);
}

#[test]
fn a_killed_rollout_resumes() {
    let folder = Folder::new();
    let line = format!("{QUICK} --trials 432");

    let mut run = folder
        .command(&format!("{line} --save saved"))
        .spawn()
        .unwrap();
    let has_saved = || {
        folder
            .path("saved")
            .metadata()
            .is_ok_and(|file| file.len() > 0)
    };
    while !has_saved() && run.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
    run.kill().unwrap();
    run.wait().unwrap();

    assert_eq!(folder.json("rollout --resume saved"), folder.json(&line));
}

#[test]
fn another_rollouts_file_is_left_alone() {
    let folder = Folder::new();
    folder.write("notes", "precious");
    let first = folder.json(&format!("{QUICK} --trials 4 --save saved"));

    let error = folder.refused(&format!("{QUICK} --trials 4 --save saved --seed 2"));
    assert_has(&error, "seed");
    assert_eq!(folder.json("rollout --resume saved"), first);

    assert_has(&folder.refused(&format!("{QUICK} --save notes")), "notes");
    assert_eq!(folder.read("notes"), "precious");
}

#[test]
fn a_hopeless_play_ends_the_rollout_early() {
    let rollout = Folder::new().json(&format!("{QUICK} --trials 1296 --drop-hopeless 3"));

    assert_eq!(rollout["trials"], 144);
    assert_eq!(rollout["results"][0]["name"], "8/5 6/5");
}

#[test]
fn deeper_first_turns_are_played_at_their_own_depth() {
    let folder = Folder::new();
    let results = |flags| folder.json(&format!("{QUICK} --trials 36 {flags}"))["results"].take();

    let deeper_first = results("--first-turns 1 --first-plies 1");
    assert_eq!(deeper_first, results("--plies 1"));
    assert_ne!(deeper_first, results("--plies 0"));
}

#[test]
fn a_rollout_that_ended_early_says_why_and_can_be_extended() {
    for rule in ["--drop-hopeless", "--target-error"] {
        let folder = Folder::new();
        let line = format!("{QUICK} {rule} 3 --save saved");
        let output = folder.command(&line).output().unwrap();
        let remarks = String::from_utf8(output.stderr).unwrap();
        assert_has(
            &remarks,
            &format!("after 144 of 1296 trials, because {rule}"),
        );

        assert_eq!(folder.json("rollout --resume saved")["trials"], 144);
        let extended = folder.json("rollout --resume saved --trials 150");
        assert_eq!(extended, folder.json(&format!("{QUICK} --trials 150")));
    }
}

#[test]
fn the_default_plays_include_the_deep_levels_choice() {
    let position = "XGID=--aBaBCBB---bBb--c-cc--AA-:0:0:1:52:3:2:0:7:10";
    let table = Folder::new().run(&format!("rollout {position} --trials 1 --truncate 1"));
    assert_has(&table, "23/16");
}
