//! Analysing Baso Xake: the best lines, or the proof of a win.

use oihan::baso::variant::Variant;
use oihan::baso::{Board, Engine, Evaluation, Line, Move, Proof};
use serde::Serialize;

use super::{DEFAULT_TOP, MOVES_SHOWN, Options};
use crate::Result;
use crate::output::{Column, GameName, Table, percent, say, say_json};

pub fn run(board: &Board, options: &Options) -> Result {
    let mut engine = build_engine(options)?;
    let limits = options.limits();

    if let Some(moves) = options.prove {
        let proof = engine.prove(board, moves, &limits)?;
        return print_proof(board, moves, &proof, options);
    }

    let top = options.top.map_or(DEFAULT_TOP, usize::from);
    let lines = engine.analyse(board, &limits, top)?;
    print_lines(board, &lines, options)
}

fn build_engine(options: &Options) -> Result<Engine> {
    let mut parts = options.engine.baso()?;
    if let Some(megabytes) = options.hash {
        parts = parts.table_mb(megabytes);
    }
    if options.handmade {
        parts.evaluation = Evaluation::HandMade;
    }
    Ok(Engine::new(parts)?)
}

fn print_proof(board: &Board, moves: u32, proof: &Proof, options: &Options) -> Result {
    if options.json {
        return say_json(&ProofJson::new(board, moves, proof));
    }

    say(format!("{}\n", board.position()))?;
    match proof {
        Proof::Win(line) => {
            let own_moves = line.len().div_ceil(2);
            let line = names(line).join(" ");
            say(format!("A forced win in {own_moves}: {line}"))
        }
        Proof::NoWin => say(format!("There is no forced win in {moves}.")),
        _ => say("The search ended before it could tell."),
    }
}

/// `lines` has at least one line, and the best comes first.
fn print_lines(board: &Board, lines: &[Line], options: &Options) -> Result {
    if options.json {
        return say_json(&AnalysisJson {
            game: GameName::Baso,
            variant: variant_text(board),
            fen: board.position().fen(),
            lines: lines.iter().map(LineJson::from).collect(),
        });
    }

    let best = &lines[0];
    say(format!("{}\n", board.position()))?;
    say(line_table(lines))?;
    say(format!(
        "\nDepth {}, {} nodes, {:.2} s",
        best.depth,
        best.nodes,
        best.elapsed.as_secs_f64()
    ))
}

fn line_table(lines: &[Line]) -> Table {
    let mut table = Table::new(&[
        Column::right(""),
        Column::right("Score"),
        Column::right("Win"),
        Column::right("Draw"),
        Column::right("Loss"),
        Column::left("Line"),
    ]);

    for (place, line) in (1..).zip(lines) {
        let shown = line.pv.len().min(MOVES_SHOWN);
        table.add_row([
            format!("{place:2}."),
            line.score.to_string(),
            percent(line.wdl.win, 0),
            percent(line.wdl.draw, 0),
            percent(line.wdl.loss, 0),
            names(&line.pv[..shown]).join(" "),
        ]);
    }
    table
}

fn variant_text(board: &Board) -> Option<String> {
    let variant = board.variant();
    (variant != Variant::usual()).then(|| variant.to_string())
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

#[derive(Serialize)]
struct ProofJson {
    game: GameName,
    variant: Option<String>,
    fen: String,
    moves: u32,
    win: Option<bool>,
    pv: Vec<String>,
}

impl ProofJson {
    fn new(board: &Board, moves: u32, proof: &Proof) -> ProofJson {
        let win = match proof {
            Proof::Win(_) => Some(true),
            Proof::NoWin => Some(false),
            _ => None,
        };
        let pv = match proof {
            Proof::Win(line) => names(line),
            _ => Vec::new(),
        };

        ProofJson {
            game: GameName::Baso,
            variant: variant_text(board),
            fen: board.position().fen(),
            moves,
            win,
            pv,
        }
    }
}

#[derive(Serialize)]
struct AnalysisJson {
    game: GameName,
    variant: Option<String>,
    fen: String,
    lines: Vec<LineJson>,
}

#[derive(Serialize)]
struct LineJson {
    #[serde(rename = "move")]
    first_move: String,
    score: Option<i32>,
    win_in: Option<u32>,
    loss_in: Option<u32>,
    wdl: [f64; 3],
    depth: u32,
    nodes: u64,
    pv: Vec<String>,
}

impl From<&Line> for LineJson {
    fn from(line: &Line) -> LineJson {
        LineJson {
            first_move: line.first_move().to_string(),
            score: line.score.estimate(),
            win_in: line.score.plies_to_win(),
            loss_in: line.score.plies_to_loss(),
            wdl: [line.wdl.win, line.wdl.draw, line.wdl.loss],
            depth: line.depth,
            nodes: line.nodes,
            pv: names(&line.pv),
        }
    }
}
