//! Our search against the `minimax` crate, with the same rules and evaluations, on one thread.
//!
//! `cargo bench --bench minimax_peer -- PART MILLISECONDS GAMES` prints JSON. The parts are `speed`, `handmade`,
//! `network`, `tenth` (the network with a tenth of the time) and `connect-four`. `benches/peers.py` runs them all.

mod adapter;
mod baso;
mod connect_four;
#[path = "../../crates/search/examples/connect_four/rules.rs"]
mod rules;
mod speed;

use std::error::Error;
use std::time::Duration;

use oihan::arena::baso::{TimeControl, Turn};
use oihan::arena::{self, Entrant, Fault, Plan, Player, Tournament};
use oihan::baso::Position;
use oihan::search::alphabeta::{Options, Searcher};
use oihan::{Limits, Stop};
use serde_json::{Value, json};

use adapter::Peer;
use rules::{ConnectFour, Grid};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A player that is made anew for each game, as ours forgets its table then too.
struct Fresh<S, F>(fn() -> S, Option<S>, F);

impl<G: arena::Game, S, F: FnMut(&mut S, &G::View) -> Option<G::Action>> Player<G> for Fresh<S, F> {
    fn new_game(&mut self, _: u64, _: &Stop) -> std::result::Result<(), Fault> {
        self.1 = Some(self.0());
        Ok(())
    }

    fn act(&mut self, view: &G::View, _: &Stop) -> std::result::Result<G::Action, Fault> {
        self.1
            .as_mut()
            .and_then(|state| self.2(state, view))
            .ok_or_else(|| Fault::new("gave no move"))
    }
}

fn play<G: arena::Game>(game: G, players: [Entrant<G>; 2], games: u64) -> Result<Value> {
    let tournament = Tournament::new(game, players.into(), Plan::pairs(games.div_ceil(2)))?;
    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {})?;
    Ok(json!(results))
}

fn baso(ours: &str, time: Duration, games: u64) -> Result<Value> {
    let choose =
        move |peer: &mut Peer<Position>, turn: &Turn| peer.choose(turn.board.position(), time);
    let peer = Entrant::new("minimax", move || Ok(Fresh(Peer::new, None, choose)));
    play(
        arena::baso::BasoXake::new(TimeControl::PerMove(time)),
        [arena::baso::entrant(ours)?, peer],
        games,
    )
}

fn connect_four(time: Duration, games: u64) -> Result<Value> {
    let start = || {
        Searcher::new(ConnectFour, rules::evaluate, Options::default())
            .expect("the default options are valid")
    };
    let ours = move |searcher: &mut Searcher<_, _>, grid: &Grid| {
        Some(
            searcher
                .search(grid, &[], &Limits::new().time(time), |_| {})
                .ok()?
                .best()
                .first_move(),
        )
    };
    let theirs = move |peer: &mut Peer<ConnectFour>, grid: &Grid| peer.choose(grid, time);
    let players = [
        Entrant::new("oihan", move || Ok(Fresh(start, None, ours))),
        Entrant::new("minimax", move || Ok(Fresh(Peer::new, None, theirs))),
    ];
    play(connect_four::Referee, players, games)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let number = |index: usize, default: u64| {
        arguments
            .get(index)
            .map_or(Ok(default), |number| number.parse())
    };
    let (time, count) = (Duration::from_millis(number(1, 100)?), number(2, 20)?);
    let result = match arguments.first().map_or("speed", String::as_str) {
        "speed" => speed::measure(time, count),
        "handmade" => baso("oihan:eval=handmade", time, count),
        "network" => baso("oihan", time, count),
        "tenth" => baso(
            &format!("oihan:time={}", time.as_secs_f64() / 10.0),
            time,
            count,
        ),
        "connect-four" => connect_four(time, count),
        other => Err(format!("there is no part {other:?}").into()),
    };
    println!("{}", result?);
    Ok(())
}
