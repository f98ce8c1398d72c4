//! `oihan play` never loses a move, and never harms a file.

use std::io::{BufRead, BufReader};
use std::process::Child;

use oihan::baso;

use crate::folder::{Folder, GAME, MATCH, assert_has, success};

/// A game with what GNU Backgammon adds and oihan does not read: an analysis and a variation.
const ANALYSED: &str = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bob]RU[Crawford]
;W[31hefe]A[0][hefe E ver 3 0.55 0.17]LU[0.2]
(;PL[B]DI[42])
(;B[65agfl]C[a variation]))
";

fn moves_in(folder: &Folder, name: &str) -> String {
    baso::Record::load(folder.path(name)).unwrap()[0]
        .board
        .transcript()
}

/// Starts a game, and waits until it has its file.
fn start(folder: &Folder, line: &str) -> Child {
    let mut game = folder.command(line).spawn().unwrap();
    let mut screen = BufReader::new(game.stdout.as_mut().unwrap());
    screen.read_line(&mut String::new()).unwrap();
    game
}

#[test]
fn resuming_without_a_move_leaves_the_file_as_it_was() {
    let folder = Folder::new();

    for (game, name, text) in [
        ("baso", "game.pgn", GAME),
        ("backgammon", "game.sgf", ANALYSED),
    ] {
        folder.write(name, text);
        folder.run_typing(&format!("play {game} --resume {name}"), "hint\nquit\n");
        assert_eq!(folder.read(name), text);
    }
    assert_eq!(folder.names("."), ["game.pgn", "game.sgf"]);
}

#[test]
fn dice_that_throw_themselves_do_not_change_a_resumed_file() {
    let folder = Folder::new();
    let no_double_to_consider = "(;FF[4]GM[6]MI[length:3]RU[NoCube];W[31hefe];B[65aggl])";
    let no_opening_roll_yet = "(;FF[4]GM[6]MI[length:3]C[to be played])";
    let line = "play backgammon --two-players --resume game.sgf";

    for text in [no_double_to_consider, no_opening_roll_yet] {
        folder.write("game.sgf", text);
        folder.run_typing(line, "nonsense\nquit\n");
        assert_eq!(folder.read("game.sgf"), text);

        folder.run_typing(line, "resign\naccept\nquit\n");
        assert_has(&folder.read("game.sgf"), "RE[");
    }
}

#[test]
fn new_moves_are_added_to_an_annotated_file() {
    let folder = Folder::new();
    folder.write("game.pgn", GAME);
    folder.write("game.sgf", ANALYSED);

    folder.run_typing("play baso --resume game.pgn", "d2d3\n");
    assert_has(&folder.read("game.pgn"), "{solid} e7e6!? (1... d7d6)");
    assert_has(&moves_in(&folder, "game.pgn"), "e2e3 e7e6 d2d3");

    folder.run_typing("play backgammon --resume game.sgf", "8/4 6/4\nquit\n");
    for kept in ["A[0][hefe E ver 3 0.55 0.17]", "C[a variation]", ";B[42"] {
        assert_has(&folder.read("game.sgf"), kept);
    }
}

#[test]
fn taking_back_annotated_moves_goes_to_a_new_file() {
    let folder = Folder::new();
    folder.write("game.pgn", GAME);

    let said = folder.run_typing("play baso --resume game.pgn", "undo\nd7d6\n");

    assert_has(&said, "From now on the game is saved in oihan-baso-1.pgn");
    assert_eq!(folder.read("game.pgn"), GAME);
    assert_has(&moves_in(&folder, "oihan-baso-1.pgn"), "e2e3 d7d6");
}

#[test]
fn a_read_only_game_is_continued_in_a_new_file() {
    let folder = Folder::new();
    folder.write("game.pgn", GAME);
    folder.make_read_only("game.pgn");

    let said = folder.run_typing("play baso --resume game.pgn", "d2d3\n");

    assert_has(&said, "read-only");
    assert_eq!(folder.read("game.pgn"), GAME);
    assert_has(&moves_in(&folder, "oihan-baso-1.pgn"), "e2e3 e7e6 d2d3");
}

#[test]
fn two_games_never_share_a_file() {
    let folder = Folder::new();
    let first = start(&folder, "play baso --two-players");

    let error = folder.refused("play baso --resume oihan-baso-1.pgn");
    assert_has(&error, "in use by another game");

    let said = folder.run_typing("play baso --two-players", "d2d3\nsave oihan-baso-1.pgn\n");
    assert_has(&said, "oihan-baso-1.pgn exists");
    assert_has(&moves_in(&folder, "oihan-baso-2.pgn"), "d2d3");

    success(first.wait_with_output().unwrap());
    assert_eq!(moves_in(&folder, "oihan-baso-1.pgn"), "startpos");
}

#[test]
fn a_game_that_cannot_start_leaves_no_file() {
    let folder = Folder::new();
    folder.write("club.mat", MATCH);

    folder.refused("play baso --level 99");
    folder.refused("play backgammon --save game.xg");
    assert_has(&folder.refused("play baso --resume club.mat"), "other game");

    assert_eq!(folder.names("."), ["club.mat"]);
    assert_eq!(folder.read("club.mat"), MATCH);
}

#[test]
fn the_command_to_continue_is_safe_to_paste() {
    let said = Folder::new().run("play baso --save 'my $game.pgn'");

    assert_has(&said, "--resume 'my $game.pgn'");
}
