//! Nodes a second over positions from the engine's own games. Each searcher takes its turn on each.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use oihan::Limits;
use oihan::baso::{DrawRules, Engine};
use oihan::search::alphabeta::{Options, Searcher};
use oihan_baso::usual::Position;
use oihan_baso_engine::{BasoXake, HandMade, Survey, pruning};
use serde_json::Value;

use crate::Result;
use crate::minimax_adapter::{NODES, Peer};
use crate::positions::baso_board;

#[derive(Default)]
struct Total {
    nodes: f64,
    seconds: f64,
}

#[derive(Default)]
struct Totals(BTreeMap<&'static str, Total>);

impl Totals {
    fn add(&mut self, name: &'static str, nodes: f64, elapsed: Duration) {
        let total = self.0.entry(name).or_default();
        total.nodes += nodes;
        total.seconds += elapsed.as_secs_f64();
    }

    fn rates(&self) -> Value {
        let rate = |total: &Total| (total.nodes / total.seconds).round();
        self.0
            .iter()
            .map(|(&name, total)| (name, rate(total)))
            .collect()
    }
}

pub fn measure(time: Duration, positions: u64) -> Result<Value> {
    let options = Options::default().pruning(pruning());
    let mut handmade = Searcher::new(BasoXake::new(DrawRules::default()), HandMade, options)?;
    let mut engine = Engine::default();
    let limits = Limits::new().time(time);
    let mut totals = Totals::default();

    for index in 0..positions {
        // From the opening to the late middle game.
        engine.clear();
        let board = baso_board(&mut engine, index, 4 + index % 10 * 6);

        engine.clear();
        let line = engine.play(&board, &limits)?;
        totals.add("network", line.nodes as f64, line.elapsed);

        handmade.clear();
        let report =
            handmade.search(&Survey::of(board.position().clone()), &[], &limits, |_| {})?;
        let within_depth = report.nodes - report.quiescence_nodes;
        totals.add("handmade", report.nodes as f64, report.elapsed);
        totals.add("handmade_within_depth", within_depth as f64, report.elapsed);

        let position = board.position().usual().ok_or("the game is a variant")?;
        time_peer(&position, time, &mut totals)?;
    }
    Ok(totals.rates())
}

fn time_peer(position: &Position, time: Duration, totals: &mut Totals) -> Result<()> {
    let mut peer = Peer::<Position>::new();
    NODES.set(0);

    let started = Instant::now();
    peer.choose(position, time);
    let elapsed = started.elapsed();
    totals.add("minimax", NODES.get() as f64, elapsed);

    let reported = peer
        .reported_speed(position)
        .ok_or("the crate reported no speed")?;
    totals.add(
        "minimax_within_depth",
        reported * elapsed.as_secs_f64(),
        elapsed,
    );
    Ok(())
}
