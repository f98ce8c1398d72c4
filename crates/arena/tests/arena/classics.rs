//! Games that come as an `AnyGame`.

use std::sync::Arc;

use oihan_arena::search::Referee;
use oihan_arena::{Plan, TimeControl};
use oihan_games::{NAMES, Othello, named};
use oihan_search::any::Blind;

use crate::{assert_refused, run, run_described};

fn referee(name: &str) -> Referee {
    Referee::of(&named(name).unwrap()).time_control(TimeControl::Nodes(300))
}

#[test]
fn the_engine_beats_random_play_and_each_transcript_replays_to_its_result() {
    for name in NAMES {
        let game = named(name).unwrap();
        let results = run_described(referee(name), &["oihan", "random"], Plan::pairs(4));
        assert!(results.matchups()[0].wins >= 6, "{results}");

        for played in results.games() {
            let board = game.parse_transcript(played.verdict.transcript.as_ref().unwrap());
            let ending = board.unwrap().ending().unwrap();
            assert_eq!(ending.winner(), played.verdict.winner());
        }
    }
}

#[test]
fn a_higher_level_wins_whatever_the_time_control() {
    let referee = referee("othello").time_control(TimeControl::Nodes(1));
    let results = run_described(referee, &["oihan:level=6", "oihan:level=1"], Plan::pairs(3));
    assert_eq!(results.matchups()[0].wins, 6);
}

#[test]
fn a_player_can_bring_its_own_evaluation() {
    let referee = referee("othello");
    let blind = Othello::default().blind_drivers();
    let own = Arc::clone(referee.game().drivers());

    let entrant = |drivers| referee.entrant_with("alphabeta:hash=1", drivers).unwrap();
    let players = vec![entrant(own), entrant(blind)];
    assert!(run(referee, players, Plan::pairs(4)).matchups()[0].wins >= 7);
}

#[test]
fn a_book_has_moves_or_positions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.txt");
    let load = |text: &str| {
        std::fs::write(&path, text).unwrap();
        referee("breakthrough").max_plies(0).load_book(&path)
    };

    let fen = "8/1p6/8/8/8/8/P7/8 b";
    let book = format!("\u{feff}A2A3 b7b6 # usual\r\n\r\n\"{fen}\",,\r\n{fen} moves b7b6");
    let results = run_described(load(&book).unwrap(), &["random"; 2], Plan::pairs(3));
    let openings = results.games().step_by(2);
    assert_eq!(
        Vec::from_iter(openings.map(|game| game.verdict.transcript.clone().unwrap())),
        [
            "startpos moves a2a3 b7b6".into(),
            format!("fen {fen}"),
            format!("fen {fen} moves b7b6")
        ]
    );

    assert_refused(load("a2a3\na2a3 a2a3"), "line 2: illegal move");
    assert_refused(load("8/8/8/8/8/8/8/p7 w"), "line 1: the game is over");
    assert_refused(load("# nothing"), "no opening");
}
