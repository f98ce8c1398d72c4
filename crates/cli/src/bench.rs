//! `oihan bench` and `oihan perft`.

use std::time::Instant;

use oihan::arena::baso::Openings;
use oihan::{Limits, backgammon, baso};
use serde_json::json;

use crate::Result;
use crate::output::{say, say_json};

#[derive(clap::Args)]
pub struct PerftOptions {
    /// Plies to count, and optionally a FEN before or after it
    #[arg(required = true, value_name = "DEPTH|FEN", num_args = 1..=2)]
    arguments: Vec<String>,
    /// Show the count under each first move too
    #[arg(long)]
    divide: bool,
}

pub fn perft(options: &PerftOptions) -> Result {
    let (fens, depths): (Vec<_>, Vec<_>) = options
        .arguments
        .iter()
        .partition(|argument| argument.contains('/'));
    let depth = if let [depth] = depths[..] {
        depth.trim().parse::<u32>().ok()
    } else {
        None
    }
    .ok_or("perft needs one depth, a whole number")?;
    let position: baso::Position = fens
        .first()
        .map(|fen| fen.parse())
        .transpose()?
        .unwrap_or_default();
    if !options.divide || !(1..=baso::MAX_PERFT_DEPTH).contains(&depth) {
        return say(position.perft(depth)?);
    }
    let mut total = 0;
    for mv in position.legal_moves() {
        let count = position.play(mv).perft(depth - 1)?;
        say(format!("{mv} {count}"))?;
        total += count;
    }
    say(total)
}

#[derive(clap::Args)]
pub struct Options {
    /// Threads to search on; with more than one, Baso Xake's count varies
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Searches positions from seeded games, and returns the nodes and the seconds.
fn bench_baso(threads: usize) -> Result<(u64, f64)> {
    let mut engine = baso::Engine::new(baso::EngineOptions::default().threads(threads))?;
    let (mut nodes, mut seconds) = (0, 0.0);
    for game in 0..12 {
        let board = Openings::new(vec![baso::Board::default()], 10 + 8 * game)?.get(1, game.into());
        let line = engine
            .analyse(&board, &Limits::new().depth(13), 1)?
            .swap_remove(0);
        (nodes, seconds) = (nodes + line.nodes, seconds + line.elapsed.as_secs_f64());
    }
    Ok((nodes, seconds))
}

/// Plays seeded games at 2-ply, and returns the nodes, the seconds and the decisions.
fn bench_backgammon(threads: usize) -> Result<(u64, f64, u32)> {
    const DECISIONS: u32 = 300;
    let mut engine =
        backgammon::Engine::new(backgammon::EngineOptions::default().threads(threads))?;
    let (mut dice, mut position, started) = (
        backgammon::DiceStream::new(1, 0),
        backgammon::Position::default(),
        Instant::now(),
    );
    for _ in 0..DECISIONS {
        let roll = dice.roll();
        let ranked = engine.analyse(
            &position.with_dice(Some(roll)),
            &backgammon::Settings::default(),
        )?;
        position = position.after(
            &ranked
                .first()
                .map_or(backgammon::Play::pass(roll), |best| best.play),
        )?;
        if !position.board().has_contact() {
            position = backgammon::Position::default();
        }
    }
    Ok((engine.nodes(), started.elapsed().as_secs_f64(), DECISIONS))
}

pub fn run(options: &Options) -> Result {
    let ((baso_nodes, baso_time), (nodes, time, decisions)) = (
        bench_baso(options.threads)?,
        bench_backgammon(options.threads)?,
    );
    let (baso_speed, speed, each) = (
        (baso_nodes as f64 / baso_time) as u64,
        (nodes as f64 / time) as u64,
        time / f64::from(decisions),
    );
    if options.json {
        let backgammon =
            json!({"nodes": nodes, "nodes_per_second": speed, "seconds_per_decision": each});
        return say_json(
            &json!({"baso": {"nodes": baso_nodes, "nodes_per_second": baso_speed}, "backgammon": backgammon}),
        );
    }
    say(format!(
        "Baso Xake   {baso_nodes:>9} nodes  {baso_speed:>9} nodes/s"
    ))?;
    say(format!(
        "Backgammon  {nodes:>9} nodes  {speed:>9} nodes/s  {:.2} ms a 2-ply decision",
        1e3 * each
    ))
}
