//! Games that repeat earlier games are no evidence.

use oihan_arena::backgammon::Backgammon;
use oihan_arena::baso::{BasoXake, Openings};
use oihan_arena::stats::Sprt;
use oihan_arena::{Entrant, Fault, Plan, Roster, TimeControl};
use oihan_backgammon::Position;
use oihan_baso::{Board, DrawRules};

use crate::{run, run_described};

const PLAYERS: [&str; 2] = ["oihan:depth=2,hash=1", "oihan:depth=1,hash=1"];

/// Short games, which always go the same way from each of these openings.
fn from_openings(openings: &[&str]) -> BasoXake {
    let board = |moves: &&str| Board::from_transcript(moves, DrawRules::default()).unwrap();

    let mut game = BasoXake::new(TimeControl::Depth(1));
    game.openings = Openings::new(openings.iter().map(board).collect(), 0).unwrap();
    game.adjudication.max_plies = Some(6);
    game
}

#[test]
fn each_opening_counts_once_between_players_that_never_vary() {
    let game = from_openings(&["e2e3", "d2d3", "a2a3"]);
    let results = run_described(game, &PLAYERS, Plan::pairs(10).concurrency(2));
    let matchup = &results.matchups()[0];

    assert_eq!(matchup.wins + matchup.draws + matchup.losses, 20);
    assert_eq!(matchup.pentanomial.pairs(), 3);
    assert_eq!(matchup.repeated_pairs, 7);
    assert_eq!(results.ratings()[0].games, 6);
    assert!(results.to_string().contains("7 of 10 pairs repeat"));
}

#[test]
fn an_sprt_gives_up_on_games_that_only_repeat() {
    let test = Sprt::new(0.0, 100.0, 0.05, 0.05).unwrap();
    let plan = Plan::pairs(100_000).sprt(test);
    let results = run_described(from_openings(&["e2e3"]), &PLAYERS, plan);
    let state = results.sprt().unwrap();

    assert_eq!(state.pairs, 1);
    assert_eq!(state.accepted, None);
    assert!(state.exhausted && results.is_decided());
    assert!(results.to_string().contains("the games only repeat"));
}

#[test]
fn games_that_are_alike_by_the_chance_of_dice_all_count() {
    let game = Backgammon::default();
    let broken = |_: &Position| Err(Fault::new("broken"));
    let players = vec![
        Entrant::new("broken", move || Ok(broken)),
        game.entrant("random").unwrap(),
    ];

    let matchup = &run(game, players, Plan::pairs(20)).matchups()[0];
    assert_eq!(matchup.pentanomial.0, [20, 0, 0, 0, 0]);
}
