//! `oihan play backgammon` line by line: set positions, warnings, redoubles and resignations.

use oihan::backgammon::record::{Ending, Game};
use oihan::backgammon::{Action, Match, Player, Position};

use crate::folder::{Folder, assert_has};

/// The person, on roll with 2-1, has two checkers left. The opponent has borne off none.
const GAMMON_WON: &str = "XGID=------B------------o------:1:1:1:21:0:0:0:0:10";
/// The same with the sides changed.
const GAMMON_LOST: &str = "XGID=------O---------------b---:1:-1:1:21:0:0:0:0:10";
/// The last roll, which wins 26 times in 36: a double and a take.
const LAST_ROLL: &str = "XGID=--A-A-------------------a-:0:0:1:00:0:0:0:0:10";

/// What is said in a game from `position` when these lines are typed, and the game that is saved.
fn play(position: &str, typed: &str) -> (String, Game) {
    let folder = Folder::new();
    let line = format!("play backgammon --seed 1 --save game.sgf --position {position}");
    let said = folder.run_typing(&line, typed);

    let mut record = Match::load(folder.path("game.sgf")).unwrap();
    (said, record.games.remove(0))
}

#[test]
fn a_game_starts_from_any_position_and_shows_its_xgid() {
    let xgid = "XGID=-aBa--D-CB--cB---d-cB-ba--:1:-1:-1:52:1:3:0:7:10";

    let (said, game) = play(xgid, "quit\n");

    assert_has(&said, xgid);
    assert_has(&said, "Player to play 5-2");
    assert_eq!(game.position, xgid.parse::<Position>().unwrap());
}

#[test]
fn a_missed_double_is_pointed_out_before_the_dice_are_thrown() {
    let (said, game) = play(LAST_ROLL, "\nquit\n");
    assert_has(&said, "Blunder: rolling would lose");
    assert!(game.turns.is_empty());

    let (said, _) = play(LAST_ROLL, "\ndouble\nquit\n");
    assert_has(&said, "Player doubles to 2");

    let (said, _) = play(LAST_ROLL, "\n\nquit\n");
    assert_has(&said, "Player to play");
}

#[test]
fn the_computer_accepts_only_a_resignation_that_is_large_enough() {
    let (said, game) = play(GAMMON_LOST, "resign\nquit\n");
    assert_has(&said, "oihan rejects it");
    assert_eq!(game.winner, None);

    let (said, game) = play(GAMMON_LOST, "resign gammon\nquit\n");
    assert_has(&said, "oihan wins by resignation: 4 points.");
    assert_eq!((game.ending, game.points), (Ending::Resigned, 4));
}

#[test]
fn undo_takes_back_a_resignation_and_nothing_more() {
    let (_, game) = play(GAMMON_LOST, "resign gammon\nundo\nquit\n");

    assert_eq!(game.winner, None);
    assert_eq!(game.position, GAMMON_LOST.parse::<Position>().unwrap());
}

#[test]
fn the_computer_resigns_a_lost_game_once() {
    let nearly_off = GAMMON_WON.replace("------B------------o", "--B---------------o-");

    let (said, game) = play(&nearly_off, "2/off 2/1\naccept\nquit\n");
    assert_has(&said, "oihan offers to resign a gammon, for 4 points.");
    assert_eq!((game.ending, game.points), (Ending::Resigned, 4));

    let (said, game) = play(&nearly_off, "2/off 2/1\nreject\n\n1/off\nquit\n");
    assert_eq!(said.matches("offers to resign").count(), 1);
    assert_eq!(game.ending, Ending::BorneOff);
}

#[test]
fn between_two_people_the_opponent_answers() {
    let position = format!("{GAMMON_WON} --two-players");

    let (said, game) = play(&position, "resign\n6/3\nreject\nresign 3\naccept\n");

    assert_has(&said, "the resignation needs an answer");
    assert_has(&said, "Player 1 rejects it");
    assert_eq!((game.ending, game.points), (Ending::Resigned, 6));
}

/// The person, on roll with beavers agreed, bears off with 6 throws in 36, or else loses.
const LONG_SHOT: &str = "XGID=-----AA-----------------a-:0:0:1:00:0:0:2:0:10";

fn actions(game: &Game) -> Vec<Action> {
    game.turns.iter().map(|turn| turn.action.clone()).collect()
}

#[test]
fn a_beaver_can_be_passed() {
    // The first Enter plays on after the warning of a blunder.
    let (said, game) = play(LONG_SHOT, "double\n\nroll\nhint\npass\nquit\n");

    assert_has(&said, "oihan beavers to 4");
    assert_has(&said, "the redouble needs an answer: take, raccoon or pass");
    assert_has(&said, "Hint: pass");
    assert_eq!(
        actions(&game),
        [Action::Double, Action::Beaver, Action::Pass]
    );
    assert_eq!((game.winner, game.points), (Some(Player::Zero), 2));
}

#[test]
fn a_beaver_can_be_taken_or_raccooned() {
    let cube = |game: &Game| game.position.stakes().cube();

    let (_, game) = play(LONG_SHOT, "double\n\ntake\nquit\n");
    assert_eq!(cube(&game).value(), 4);
    assert!(game.position.dice().is_some());

    let (said, game) = play(LONG_SHOT, "double\n\nraccoon\nquit\n");
    assert_has(&said, "Player raccoons to 8\noihan takes");
    assert_eq!(cube(&game).value(), 8);
    assert_eq!(cube(&game).owner(), Some(Player::Zero));

    let (said, game) = play(LONG_SHOT, "double\n\nraccoon\nundo\nquit\n");
    assert_eq!(said.matches("Player is redoubled").count(), 2);
    assert_eq!(cube(&game).value(), 4);
}

#[test]
fn the_computer_raccoons_a_wrong_beaver() {
    let doubled = "XGID=--A-A-------------------a-:0:0:1:D:0:0:2:0:10";

    let (said, game) = play(doubled, "beaver\n\nraccoon\npass\nquit\n");

    assert_has(&said, "oihan raccoons to 8");
    assert_has(&said, "the redouble needs an answer: take or pass");
    assert_eq!((game.winner, game.points), (Some(Player::One), 4));
}

#[test]
fn a_raccoon_keeps_to_the_cubes_limit() {
    let limit_of_four = LONG_SHOT.replace(":10", ":2");

    let (said, _) = play(&limit_of_four, "double\n\nquit\n");

    assert_has(&said, "Player is redoubled: type take or pass.");
}

#[test]
fn the_end_of_a_match_rates_the_whole_of_it() {
    let (said, _) = play(
        &format!("{LAST_ROLL} --length 2"),
        "double\n4/off 2/off\nresign\n",
    );

    assert_has(&said, "and the match");
    assert_has(&said, "Player: PR 0.0 in the match");
}
