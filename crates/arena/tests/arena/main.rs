//! The arena, as its users call it.

mod adjudication;
mod any_game;
mod classics;
mod faults;
mod gnubg;
#[cfg(unix)]
mod programs;
mod repeats;
mod results_files;
mod statistics;
mod suites;
mod tournaments;
mod ugi;

use oihan_arena::{Entrant, Game, Plan, Results, Roster, Tournament};
use oihan_search::Stop;

fn run<G: Game>(game: G, players: Vec<Entrant<G>>, plan: Plan) -> Results {
    let tournament = Tournament::new(game, players, plan).unwrap();
    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {}).unwrap();
    results
}

fn run_described(game: impl Roster, players: &[&str], plan: Plan) -> Results {
    let players = game.entrants(players).unwrap();
    run(game, players, plan)
}

#[track_caller]
fn assert_refused<T>(result: Result<T, oihan_arena::Error>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}
