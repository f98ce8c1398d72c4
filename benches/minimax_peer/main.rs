//! Baso Xake's engine against the `minimax` crate, on one thread. `benches/peers.py` runs every
//! part.
//!
//! `cargo bench --bench minimax_peer -- PART MILLISECONDS COUNT` prints JSON. The part `speed`
//! times COUNT positions. The parts `handmade`, `network` and `tenth`, which is the network with a
//! tenth of the time, play COUNT games.

#[path = "../common/arguments.rs"]
mod arguments;
mod baso;
#[path = "../common/duel.rs"]
mod duel;
#[path = "../common/minimax_adapter.rs"]
mod minimax_adapter;
#[path = "../common/positions.rs"]
mod positions;
mod speed;

use std::error::Error;
use std::time::Duration;

use oihan::arena::TimeControl;
use oihan::arena::baso::{BasoXake, entrant};
use oihan::arena::search::Turn;
use oihan_baso::usual::Position;
use serde_json::Value;

use minimax_adapter::Peer;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments = arguments::arguments();
    let argument = |index: usize, default| arguments.get(index).map_or(default, String::as_str);
    let time = Duration::from_millis(argument(1, "100").parse()?);
    let count = argument(2, "20").parse()?;

    let figures = match argument(0, "speed") {
        "speed" => speed::measure(time, count)?,
        "handmade" => play("oihan:eval=handmade", time, count)?,
        "network" => play("oihan", time, count)?,
        "tenth" => {
            let ours = format!("oihan:time={}", time.as_secs_f64() / 10.0);
            play(&ours, time, count)?
        }
        other => return Err(format!("there is no part {other:?}").into()),
    };
    println!("{figures}");
    Ok(())
}

fn play(ours: &str, time: Duration, games: u64) -> Result<Value> {
    let referee = BasoXake::new(TimeControl::PerMove(time));
    let choose = move |peer: &mut Peer<Position>, turn: &Turn| {
        let position = turn.position::<oihan_baso::Position>().ok()?.usual();
        let chosen = peer.choose(&position.expect("the game is the usual one"), time);
        turn.action_of(chosen?.widened()).ok()
    };
    duel::play(referee, entrant(ours)?, choose, games)
}
