//! Nodes a second over positions from the engine's own games, each searcher taking its turn on each.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use oihan::Limits;
use oihan::arena::baso::Openings;
use oihan::baso::{DrawRules, Engine, Position};
use oihan::search::alphabeta::{Options, Searcher};
use oihan_baso_engine::{BasoXake, HandMade, Survey, pruning};
use serde_json::Value;

use crate::Result;
use crate::adapter::{NODES, Peer};

pub fn measure(time: Duration, positions: u64) -> Result<Value> {
    let options = Options::default().pruning(pruning());
    let mut handmade = Searcher::new(BasoXake::new(DrawRules::default()), HandMade, options)?;
    let mut engine = Engine::default();
    let (limits, mut totals) = (
        Limits::new().time(time),
        BTreeMap::<&str, (f64, f64)>::new(),
    );
    let mut add = |name, nodes: f64, elapsed: Duration| {
        let total = totals.entry(name).or_default();
        *total = (total.0 + nodes, total.1 + elapsed.as_secs_f64());
    };
    for index in 0..positions {
        let mut board = Openings::default().get(1, index);
        engine.clear();
        for _ in 0..4 + index % 10 * 6 {
            board.push(
                engine
                    .play(&board, &Limits::new().nodes(2000))?
                    .first_move(),
            )?;
        }
        engine.clear();
        let line = engine.play(&board, &limits)?;
        add("network", line.nodes as f64, line.elapsed);

        handmade.clear();
        let report = handmade.search(&Survey::of(*board.position()), &[], &limits, |_| {})?;
        add("handmade", report.nodes as f64, report.elapsed);
        add(
            "handmade_within_depth",
            (report.nodes - report.quiescence_nodes) as f64,
            report.elapsed,
        );

        let (mut peer, started) = (Peer::<Position>::new(), Instant::now());
        peer.choose(board.position(), time);
        let (elapsed, moves) = (started.elapsed(), NODES.take());
        let reported = peer
            .reported_speed(board.position())
            .ok_or("the crate reported no speed")?;
        NODES.take();
        add("minimax", moves as f64, elapsed);
        add(
            "minimax_within_depth",
            reported * elapsed.as_secs_f64(),
            elapsed,
        );
    }
    Ok(totals
        .into_iter()
        .map(|(name, (nodes, seconds))| (name, (nodes / seconds).round()))
        .collect())
}
