//! The real GNU Backgammon reads what we write, and we read what it writes of that. These tests do
//! nothing where it is not installed.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use oihan_backgammon::{Player, Rules, Win};
use oihan_records::backgammon::Match;

use crate::random::random_match;
use crate::{RIGHT, after_opening, game_text, outline, read};

/// Debian keeps it outside the usual `PATH`.
const PROGRAMS: [&str; 2] = ["gnubg", "/usr/games/gnubg"];

/// What gnubg prints for some commands, or `None` if it is not installed.
fn run(folder: &Path, commands: &[&str]) -> Option<String> {
    let start = |program| {
        let mut command = Command::new(program);
        command
            .args(["--tty", "--quiet", "--no-rc"])
            .current_dir(folder);
        command.env("HOME", folder).env("LC_ALL", "C.UTF-8");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .ok()
    };
    let mut process = PROGRAMS.into_iter().find_map(start)?;

    let script = commands.join("\n") + "\n";
    process.stdin.take()?.write_all(script.as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Has gnubg read a record in both formats, and save it in each of `answers`.
fn assert_gnubg_agrees(record: &Match, answers: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();

    for (name, load) in [
        ("ours.mat", "import mat ours.mat"),
        ("ours.sgf", "load match ours.sgf"),
    ] {
        record.save(folder.join(name)).unwrap();
        let commands = [
            "set confirm save off",
            "set display off",
            "set jacoby off",
            load,
            "save match theirs.sgf",
            "export match mat theirs.mat",
        ];
        let Some(output) = run(folder, &commands) else {
            return eprintln!("gnubg is not installed");
        };

        for answer in answers {
            let text = std::fs::read_to_string(folder.join(answer)).expect(&output);
            let theirs = outline(&read(&text));
            assert_eq!(theirs.len(), record.games.len(), "{text}");

            for (theirs, ours) in theirs.iter().zip(outline(record)) {
                assert_eq!(theirs.result, ours.result, "{name} as {answer}\n{text}");
                assert_eq!(theirs.turns, ours.turns, "{name} as {answer}\n{text}");
            }
        }
    }
}

#[test]
fn redoubles_go_both_ways() {
    let mut session = Match::new(["Ann".into(), "Bob".into()], 0);

    for answers in [
        "Beavers\n3) Drops",
        "Beavers\n3) 65: 24/13",
        &format!("Beavers\n3) Raccoons{RIGHT}Drops"),
        "Beavers\n3) Raccoons\n4) 65: 24/13",
        &format!("Beavers\n3) Raccoons{RIGHT}Raccoons"),
        &format!("Beavers\n3) Raccoons{RIGHT}Raccoons\n4) Drops"),
    ] {
        let mut game = read(&after_opening(0, &format!("2) Doubles{RIGHT}{answers}")))
            .games
            .remove(0);
        if game.winner.is_none() {
            game.resign(Player::One, Win::Gammon).unwrap();
        }
        game.score_before = session.score();
        session.games.push(game);
    }

    // Reading it again gives each position the session's score.
    assert_gnubg_agrees(&read(&session.to_sgf()), &["theirs.sgf", "theirs.mat"]);
}

#[test]
fn random_matches_go_both_ways() {
    for length in [0, 5] {
        let mut record = random_match(2, Rules::default().length(length));
        record.tags.push(("EventTime".into(), "20.15".into()));
        assert_gnubg_agrees(&record, &["theirs.sgf", "theirs.mat"]);
    }
}

#[test]
fn set_positions_and_nackgammon_go_both_ways() {
    let race = "; Set Pos=-----AA----------------c--";
    for text in [
        game_text(9, &format!("{race}/-1\n1) 21: 6/3{RIGHT}21: 2/0 2/1")),
        game_text(9, &format!("{race}/2\n1){RIGHT}21: 2/0 2/1\n2) 21: 6/3")),
        after_opening(9, &format!("2) 65: 24/13\n{race}/0\n3){RIGHT}21: 2/0 2/1")),
        format!(
            "; [Variation \"Nackgammon\"]\n{}",
            game_text(9, "1) 43: 23/20 24/20")
        ),
    ] {
        assert_gnubg_agrees(&read(&text), &["theirs.sgf"]);
    }
}
