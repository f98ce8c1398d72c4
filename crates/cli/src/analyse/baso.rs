use std::time::Duration;

use oihan::Limits;
use oihan::baso::{Board, Engine, Evaluation, Line, Move, Proof};
use serde_json::{Value, json};

use super::Options;
use crate::Result;
use crate::output::{interrupt, say, say_json};

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn prove(engine: &Engine, board: &Board, moves: u32, limits: &Limits, json: bool) -> Result {
    let (win, line, words) = match engine.prove(board, moves, limits)? {
        Proof::Win(line) => (
            Some(true),
            names(&line),
            format!("A forced win in {}:", line.len().div_ceil(2)),
        ),
        Proof::NoWin => (
            Some(false),
            Vec::new(),
            format!("There is no forced win in {moves}."),
        ),
        _ => (
            None,
            Vec::new(),
            "The search ended before it could tell.".into(),
        ),
    };
    match json {
        true => say_json(
            &json!({"game": "baso", "fen": board.position().fen(), "moves": moves, "win": win, "pv": line}),
        ),
        false => say(format!("{}\n\n{words} {}", board.position(), line.join(" ")).trim_end()),
    }
}

fn line_json(line: &Line) -> Value {
    json!({
        "move": line.first_move().to_string(), "score": line.score.estimate(),
        "win_in": line.score.plies_to_win(), "loss_in": line.score.plies_to_loss(),
        "wdl": [line.wdl.win, line.wdl.draw, line.wdl.loss], "depth": line.depth, "nodes": line.nodes, "pv": names(&line.pv),
    })
}

pub(super) fn run(board: &Board, options: &Options) -> Result {
    let mut built_from = options.engine.baso()?.table_mb(options.hash.unwrap_or(16));
    if options.handmade {
        built_from.evaluation = Evaluation::HandMade;
    }
    let (mut engine, mut limits) = (Engine::new(built_from)?, Limits::new().stop(interrupt()));
    (limits.time, limits.depth, limits.nodes) = (options.time, options.depth, options.nodes);
    if let Some(moves) = options.prove {
        return prove(&engine, board, moves, &limits, options.json);
    }
    if options.depth.is_none() && options.nodes.is_none() {
        limits.time.get_or_insert(Duration::from_secs(1));
    }
    let lines = engine.analyse(board, &limits, options.top.unwrap_or(3).into())?;
    if options.json {
        return say_json(
            &json!({"game": "baso", "fen": board.position().fen(), "lines": lines.iter().map(line_json).collect::<Value>()}),
        );
    }
    say(format!(
        "{}\n\n         Score   Win Draw Loss  Line",
        board.position()
    ))?;
    for (line, place) in lines.iter().zip(1..) {
        let chances = [line.wdl.win, line.wdl.draw, line.wdl.loss]
            .map(|chance| format!("{:3.0}%", 100.0 * chance))
            .join(" ");
        say(format!(
            "{place:2}. {:>10}  {chances}  {}",
            line.score,
            names(&line.pv[..line.pv.len().min(9)]).join(" ")
        ))?;
    }
    say(format!(
        "\nDepth {}, {} nodes, {:.2} s",
        lines[0].depth,
        lines[0].nodes,
        lines[0].elapsed.as_secs_f64()
    ))
}
