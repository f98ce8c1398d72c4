//! Analysing a classic: the best lines, or before the dice are thrown the best move of each roll.

use oihan::Limits;
use oihan::any::{Board, Engine};
use serde::Serialize;

use super::{DEFAULT_TOP, MOVES_SHOWN, Options};
use crate::Result;
use crate::input::classic::word;
use crate::output::{Column, Table, percent, say, say_json};

pub fn run(mut board: Board, options: &Options) -> Result {
    let has_baso_flags = options.prove.is_some() || options.handmade || options.variant.is_given();
    if has_baso_flags || options.has_backgammon_flags() {
        let known = "--time, --depth, --nodes, --top, --roll, --hash and --threads";
        return Err(format!("{} is analysed with {known}", board.game().name()).into());
    }
    if board.ending().is_some() {
        return Err(oihan::search::Error::GameOver.into());
    }
    if let Some(roll) = &options.roll {
        if !board.state().is_before_roll() {
            return Err("--roll needs a position in which the dice are to be thrown".into());
        }
        board.push_word(roll)?;
    }

    let mut engine = options.engine.classic(board.game(), options.hash)?;
    let mut limits = options.limits();
    let top = options.top.map(usize::from);

    let mut lines = Vec::new();
    if board.state().is_before_roll() {
        let rolls = board.state().actions();
        limits.time = limits.time.map(|time| time / rolls as u32);
        for roll in 0..rolls {
            board.push(roll)?;
            lines.extend(search(&mut engine, &board, &limits, top.unwrap_or(1))?);
            board.pop();
        }
    } else {
        lines = search(&mut engine, &board, &limits, top.unwrap_or(DEFAULT_TOP))?;
    }

    let game = board.game();
    if options.json {
        return say_json(&AnalysisJson {
            game: word(game),
            variant: game.name().split_once(": ").map(|(_, options)| options),
            fen: board.state().to_string(),
            lines,
        });
    }

    let mover = game.player_names()[board.state().player()];
    say(format!("{}\n{mover} to move\n", board.state().diagram()))?;
    say(line_table(&lines))
}

fn search(engine: &mut dyn Engine, board: &Board, limits: &Limits, top: usize) -> Result<Vec<Row>> {
    let found = engine.think(board, limits, top, &mut |_| Ok(()))?;
    let roll = board.words().last().filter(|_| board.game().has_dice());

    let mut rows = Vec::new();
    for line in &found.lines {
        let pv = board.state().write_line(&line.pv);
        rows.push(Row {
            roll: roll.clone(),
            first_move: pv[0].clone(),
            score: line.score.estimate(),
            final_score: line.score.final_score(),
            expectation: board.game().expectation(line)?,
            proved: line.proved,
            depth: line.depth,
            nodes: found.nodes,
            pv,
            score_text: line.score.to_string(),
        });
    }
    Ok(rows)
}

fn line_table(rows: &[Row]) -> Table {
    let mut table = Table::new(&[
        Column::right("Score"),
        Column::right("Expected"),
        Column::right("Depth"),
        Column::left("Line"),
    ]);

    for row in rows {
        let roll = row.roll.as_ref().map(|roll| format!("{roll}: "));
        let shown = row.pv.len().min(MOVES_SHOWN);
        table.add_row([
            row.score_text.clone(),
            percent(row.expectation, 1),
            row.depth.to_string(),
            roll.unwrap_or_default() + &row.pv[..shown].join(" "),
        ]);
    }
    table
}

#[derive(Serialize)]
struct AnalysisJson<'a> {
    game: String,
    variant: Option<&'a str>,
    fen: String,
    lines: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    roll: Option<String>,
    #[serde(rename = "move")]
    first_move: String,
    score: Option<i32>,
    final_score: Option<i32>,
    expectation: f64,
    proved: bool,
    depth: u32,
    nodes: u64,
    pv: Vec<String>,
    #[serde(skip)]
    score_text: String,
}
