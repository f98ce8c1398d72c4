//! `analyse`, `play`, `review` and `convert` with the classics.

use crate::folder::{Folder, assert_has};

#[test]
fn a_position_is_analysed_in_any_of_its_forms() {
    let folder = Folder::new();
    let best = |line: &str| folder.json(line)["lines"][0].clone();

    let analysis = folder.json("analyse connect-four 454545 --depth 2");
    assert_eq!(analysis["lines"][0]["move"], "4");

    // Written out, it starts with hyphens.
    let fen = analysis["fen"].as_str().unwrap();
    assert_eq!(
        best(&format!("analyse connect-four {fen} --depth 2"))["move"],
        "4"
    );
    assert_eq!(
        best("analyse connect-four 4545 moves 4 5 --depth 2")["move"],
        "4"
    );
    assert_eq!(
        best("analyse pig '0 0 97 1' --roll 5 --depth 1")["move"],
        "hold+5"
    );

    assert_has(&folder.run("analyse ur --nodes 100"), "0: pass");
    assert_has(&folder.refused("analyse othello moves a1"), "illegal move");
    assert_has(&folder.refused("analyse ur:pieces=x"), "pieces");
}

#[test]
fn a_game_is_played_saved_resumed_and_reviewed() {
    let folder = Folder::new();
    let line = "play connect-four --position 454545 --level 1 --seed 1 --save game.pgn";

    let said = folder.run_typing(line, "9\nhint\n1\nundo\nquit\n");
    for wanted in ["illegal move", "Hint: 4", "Blunder", "O wins", "Taken back"] {
        assert_has(&said, wanted);
    }

    let said = folder.run_typing("play connect-four --resume game.pgn", "4\n");
    assert_has(&said, "X wins");
    assert_has(&folder.read("game.pgn"), "[O \"oihan level 1\"]");

    let reviews = folder.json("review game.pgn --nodes 100");
    assert_eq!(reviews[0]["game"], "connect-four");
    assert_eq!(reviews[0]["result"], "1-0");

    folder.run("convert game.pgn copy.pgn");
    assert_eq!(folder.read("copy.pgn"), folder.read("game.pgn"));
    assert_has(
        &folder.refused("play othello --resume game.pgn"),
        "another game",
    );
}

#[test]
fn the_dice_are_thrown_and_the_computer_may_start() {
    let folder = Folder::new();
    let said = folder.run_typing("play ur:pieces=2 --second --seed 1 --save ur.pgn", "quit\n");

    assert_has(&said, "Light rolls");
    assert_has(&said, "Dark to move");
    assert_eq!(
        folder.json("review ur.pgn --nodes 100")[0]["variant"],
        "pieces=2"
    );
}

#[test]
fn bare_moves_are_reviewed_as_the_game_that_is_named() {
    let folder = Folder::new();
    folder.write("moves.txt", "f5 d6 c3");

    let reviews = folder.json("review moves.txt --game othello --nodes 100");
    assert_eq!(reviews[0]["decisions"][2]["played"], "c3");
}

#[test]
fn a_matchs_games_are_exported_under_their_players_names() {
    let folder = Folder::new();
    let players = "oihan:level=6,name=strong random";
    folder.run(&format!(
        "match connect-four {players} --games 4 --random-plies 3 --export games.pgn"
    ));

    let reviews = folder.json("review games.pgn --nodes 10");
    assert_eq!(reviews.as_array().unwrap().len(), 4);
    for review in reviews.as_array().unwrap() {
        let winner = usize::from(review["result"] == "0-1");
        assert_eq!(review["players"][winner], "strong");
    }
}
