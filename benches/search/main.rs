//! The generic drivers on the classics. `benches/search_peers.py` runs every part.
//!
//! `cargo bench --bench search -- PART` prints JSON. The parts are `solve FILE COUNT SOLVER...`,
//! `match MILLISECONDS GAMES [reductions]`, `mcts SIMULATIONS THREADS` and `star DEPTH`.

#[path = "../common/arguments.rs"]
mod arguments;
mod connect_four;
#[path = "../common/duel.rs"]
mod duel;
mod game_solver_adapter;
#[path = "../common/minimax_adapter.rs"]
mod minimax_adapter;
mod solving;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use oihan::arena::search::{Referee, Thinker, Turn};
use oihan::arena::{Entrant, TimeControl};
use oihan::games::ur::{self, Ur};
use oihan_search::alphabeta::{self, Pruning};
use oihan_search::expectiminimax::{self, DiceSearcher, Selection};
use oihan_search::{DiceGame, Limits, mcts};
use serde_json::{Value, json};

use connect_four::{ConnectFour, Evaluation, Grid, PLAIN};
use minimax_adapter::Peer;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let figures = match arguments::arguments().as_slice() {
        [part, file, count, solvers @ ..] if part == "solve" => {
            solving::measure(file, count.parse()?, solvers)?
        }
        [part, milliseconds, games, pruning @ ..] if part == "match" => {
            let time = Duration::from_millis(milliseconds.parse()?);
            play(time, games.parse()?, read_pruning(pruning)?)?
        }
        [part, simulations, threads] if part == "mcts" => {
            simulations_a_second(simulations.parse()?, threads.parse()?)?
        }
        [part, depth] if part == "star" => seconds_by_selection(depth.parse()?)?,
        [] => simulations_a_second(100_000, 1)?,
        _ => return Err("the parts are solve, match, mcts and star".into()),
    };
    println!("{figures}");
    Ok(())
}

fn read_pruning(words: &[String]) -> Result<Pruning> {
    match words {
        [] => Ok(Pruning::default()),
        [word] if word == "reductions" => Ok(Pruning::default().reductions(true)),
        _ => Err("only `reductions` can follow the number of games".into()),
    }
}

/// Connect Four between our alpha-beta and the `minimax` crate.
fn play(time: Duration, games: u64, pruning: Pruning) -> Result<Value> {
    let referee = Referee::new(PLAIN, Grid::default());
    let referee = referee.time_control(TimeControl::PerMove(time));

    let ours = Entrant::new("alphabeta", move || {
        let options = alphabeta::Options::default().pruning(pruning);
        let searcher = alphabeta::Searcher::new(PLAIN, Evaluation, options);
        Ok(Thinker::new(searcher?))
    });

    let choose = move |peer: &mut Peer<ConnectFour>, turn: &Turn| {
        let chosen = peer.choose(turn.position().ok()?, time)?;
        turn.action_of(chosen).ok()
    };
    duel::play(referee, ours, choose, games)
}

/// UCT with random playouts, from Connect Four's empty grid.
fn simulations_a_second(simulations: u64, threads: usize) -> Result<Value> {
    let options = mcts::Options::default().threads(threads);
    let mut searcher = mcts::Searcher::new(PLAIN, mcts::Playouts, options)?;

    let limits = Limits::new().nodes(simulations);
    let report = searcher.search(&Grid::default(), &[], &limits, |_| {})?;
    Ok(json!(report.nodes as f64 / report.elapsed.as_secs_f64()))
}

/// The time for each exact selection to value the positions of a game of Ur.
fn seconds_by_selection(depth: u32) -> Result<Value> {
    let limits = Limits::new().depth(depth);
    let mut seconds = BTreeMap::<String, f64>::new();

    for position in ur_positions()? {
        for selection in [Selection::FullWidth, Selection::Star1, Selection::Star2] {
            let options = expectiminimax::Options::default().selection(selection);
            let mut searcher = DiceSearcher::new(Ur::default(), ur::evaluate, options)?;

            let report = searcher.value(&position, &limits, |_| {})?;
            *seconds.entry(format!("{selection:?}")).or_default() += report.elapsed.as_secs_f64();
        }
    }
    Ok(json!(seconds))
}

/// Every fifth position of one game, from its start to its end.
fn ur_positions() -> Result<Vec<ur::Position>> {
    let game = Ur::default();
    let mut searcher = DiceSearcher::new(game, ur::evaluate, expectiminimax::Options::default())?;
    let mut rolls = [2, 1, 3, 2, 4, 1, 3, 0, 2, 3, 1].into_iter().cycle();
    let mut position = game.start();
    let mut positions = Vec::new();

    while game.outcome(&position).is_none()
        && let Some(roll) = rolls.next()
    {
        positions.push(position);
        let ranking = searcher.search(&position, roll, &Limits::new().depth(1), |_| {})?;
        position = game.play(&position, ranking.best_move());
    }
    Ok(positions.into_iter().step_by(5).collect())
}
