//! No command loses a file that was there, or its own work when its reader goes.

use std::fs;
use std::process::Output;

use crate::folder::{BLUNDER, Folder, MATCH, assert_has, success};

const LEARN: &str = "learn --variant 'rwbwr/ppppp/5/5/PPPPP/RWBWR w' --games 2";
const CONTEST: &str = "match baso random random:name=other --games 2";

/// Runs a command whose standard output nobody reads.
fn run_unread(folder: &Folder, line: &str) -> Output {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    folder.command(line).stdout(writer).output().unwrap()
}

fn folder_of_matches() -> Folder {
    let folder = Folder::new();
    folder.write("matches/a.mat", MATCH);
    folder.write("matches/b.mat", BLUNDER);
    folder
}

#[test]
fn files_are_written_when_the_reader_has_gone() {
    let exports = "--plies 0 --csv out/p.csv --cards out/cards.txt";
    let lines = [
        format!("review matches/b.mat {exports} --html out/page.html"),
        format!("review matches {exports} --html out/page.html"),
        format!("review matches {exports} --json"),
        format!("review matches {exports} --season"),
        format!("{CONTEST} --export out/games.pgn"),
        format!("{LEARN} out/weights.bin"),
    ];
    for line in lines {
        let [read, unread] = [folder_of_matches(), folder_of_matches()];
        for folder in [&read, &unread] {
            fs::create_dir(folder.path("out")).unwrap();
        }

        read.run(&line);
        success(run_unread(&unread, &line));

        assert!(!read.names("out").is_empty());
        assert_eq!(unread.names("out"), read.names("out"), "{line}");
    }
}

#[test]
fn a_failure_is_reported_when_the_reader_has_gone() {
    let folder = folder_of_matches();
    folder.write("matches/c.mat", "no match");

    let output = run_unread(&folder, "review matches --plies 0 --csv p.csv");

    assert_eq!(output.status.code(), Some(1));
    assert_has(&folder.read("p.csv"), "Zoe");
}

#[test]
fn work_that_would_only_be_printed_ends_with_its_reader() {
    let folder = folder_of_matches();
    folder.write("matches/c.mat", "no match, and never reached");

    success(run_unread(&folder, "review matches --plies 0"));
}

#[test]
#[cfg(unix)]
fn an_export_to_a_closed_pipe_leaves_the_other_to_be_written() {
    for input in ["matches", "matches/b.mat"] {
        let folder = folder_of_matches();
        let line = format!("review {input} --plies 0 --csv /dev/stdout --cards cards.txt");

        success(run_unread(&folder, &line));
        assert_has(&folder.read("cards.txt"), "Zoe");
    }
}

#[test]
fn learning_replaces_nothing() {
    let folder = folder_of_matches();
    folder.write("notes.txt", "mine");
    folder.run(&format!("{LEARN} trained.bin"));

    for name in ["trained.bin", "matches/a.mat", "notes.txt"] {
        let before = fs::read(folder.path(name)).unwrap();
        for options in ["--seed 1", "--from trained.bin"] {
            let refusal = folder.refused(&format!("{LEARN} {name} {options}"));
            assert_has(&refusal, "the file exists");
        }
        assert!(fs::read(folder.path(name)).unwrap() == before);
    }
    folder.run(&format!("{LEARN} better.bin --from trained.bin"));
}

#[test]
fn two_learners_never_share_a_file() {
    let folder = Folder::new();
    let _other_learner = oihan_files::Lock::acquire(&folder.path("new.bin")).unwrap();

    assert_has(&folder.refused(&format!("{LEARN} new.bin")), "in use");
}

#[test]
fn no_output_replaces_weights_a_rollout_or_results() {
    let folder = folder_of_matches();
    folder.run(&format!("{LEARN} weights"));
    folder.run("rollout opening --trials 2 --truncate 1 --save rollout");
    folder.run(&format!("{CONTEST} --results results"));

    for name in ["weights", "rollout", "results"] {
        let before = fs::read(folder.path(name)).unwrap();
        for line in [
            "convert matches/a.mat",
            "review matches/a.mat --plies 0 --csv",
            "review matches --plies 0 --cards",
            &format!("{CONTEST} --export"),
        ] {
            assert_has(&folder.refused(&format!("{line} {name}")), "would replace");
        }
        assert!(fs::read(folder.path(name)).unwrap() == before);
    }
}

#[test]
fn an_export_replaces_its_earlier_self_and_no_other_games() {
    let money = "match backgammon random random:name=other --games 2";

    for (contest, name) in [(CONTEST, "a.pgn"), (money, "a.mat"), (money, "a.sgf")] {
        let folder = Folder::new();
        folder.write(name, MATCH);
        let line = format!("{contest} --export {name}");

        assert_has(&folder.refused(&line), "would replace a recorded game");
        assert_eq!(folder.read(name), MATCH);

        fs::remove_file(folder.path(name)).unwrap();
        folder.run(&line);
        let first = folder.read(name);
        folder.run(&line.replace("--games 2", "--games 4"));
        assert!(folder.read(name).len() > first.len());
    }
}
