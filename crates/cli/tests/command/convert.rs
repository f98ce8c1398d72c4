//! `oihan convert`.

use std::fs;

use oihan::backgammon::Match;
use oihan::baso;

use crate::folder::{Folder, GAME, MATCH, assert_has, success};

/// What happened in a match, without what only says where in a file it was.
fn story(record: &Match) -> Vec<String> {
    let mut lines = vec![format!("{:?} to {}", record.players, record.length)];
    for game in &record.games {
        for turn in &game.turns {
            let position = turn.position.xgid();
            lines.push(format!("{position} {:?} {}", turn.action, turn.comment));
        }
        lines.push(format!("{:?} wins {}", game.winner, game.points));
    }
    lines
}

#[test]
fn a_match_goes_to_sgf_and_back_unchanged() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);

    folder.run("convert club.mat club.SGF");
    folder.run("convert club.SGF back.txt");
    assert!(folder.read("club.SGF").starts_with("(;"));
    assert_has(&folder.read("back.txt"), "5 point match");

    let original = story(&MATCH.parse().unwrap());
    assert_has(&original[1], "the best start");
    for name in ["club.SGF", "back.txt"] {
        assert_eq!(story(&Match::load(folder.path(name)).unwrap()), original);
    }
}

#[test]
fn baso_xake_games_keep_their_tags_and_comments() {
    let folder = Folder::new();
    folder.write("two.txt", GAME.repeat(2));

    folder.run("convert two.txt two.pgn");

    let game: baso::Record = GAME.parse().unwrap();
    let converted = baso::Record::load(folder.path("two.pgn")).unwrap();
    assert_eq!(converted, [game.clone(), game]);
}

#[test]
fn an_illegal_play_is_converted_with_a_warning() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH.replace("13/10 24/23", "13/10 24/22"));

    let output = folder.command("convert club.mat a.sgf").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "warning: line 17");
    assert_eq!(success(output), "");
    assert_eq!(Match::load(folder.path("a.sgf")).unwrap().games.len(), 2);
}

#[test]
fn a_file_that_is_no_record_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("notes.txt", "no match here");
    folder.write("old.sgf", "precious");

    let error = folder.refused("convert notes.txt old.sgf");
    assert_has(&error, "notes.txt: line 1");
    assert_eq!(folder.read("old.sgf"), "precious");
    assert_eq!(folder.names("."), ["notes.txt", "old.sgf"]);
}

#[test]
fn the_input_is_never_replaced() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);
    fs::hard_link(folder.path("club.mat"), folder.path("twin.sgf")).unwrap();

    for output in ["club.mat", "./club.mat", "twin.sgf"] {
        let error = folder.refused(&format!("convert club.mat {output}"));
        assert_has(&error, "would replace the input");
    }
    assert_eq!(folder.read("club.mat"), MATCH);
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);
    folder.write("old.sgf", "precious");
    folder.make_read_only("old.sgf");

    assert_has(&folder.refused("convert club.mat old.sgf"), "read-only");
    assert_eq!(folder.read("old.sgf"), "precious");
    assert_eq!(folder.names("."), ["club.mat", "old.sgf"]);
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link_and_into_a_pipe() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);
    std::os::unix::fs::symlink("real.sgf", folder.path("link.sgf")).unwrap();

    folder.run("convert club.mat link.sgf");
    assert!(folder.path("link.sgf").is_symlink());
    assert!(folder.read("real.sgf").starts_with("(;"));

    assert_has(&folder.run("convert real.sgf /dev/stdout"), "5 point match");
}

#[test]
fn a_match_without_the_crawford_rule_does_not_gain_it() {
    let folder = Folder::new();
    let one_away = "(;FF[4]GM[6]MI[length:3][game:0][ws:2][bs:0]PW[Ann]PB[Bob];W[31hefe])";
    folder.write("a.sgf", one_away);

    folder.run("convert a.sgf b.mat");
    folder.run("convert b.mat c.sgf");

    for name in ["b.mat", "c.sgf"] {
        let record = Match::load(folder.path(name)).unwrap();
        assert!(!record.games[0].position.stakes().is_crawford(), "{name}");
    }
    assert!(!folder.read("c.sgf").contains("Crawford"));
}

#[test]
fn a_name_that_ends_in_xg_is_refused() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);

    assert_has(&folder.refused("convert club.mat club.XG"), "club.XG");
    assert_eq!(folder.names("."), ["club.mat"]);
}
