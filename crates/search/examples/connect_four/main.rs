//! Connect Four: `cargo run --release -p oihan-search --example connect_four` plays a game.
//!
//! With `-- solve` it reads positions from standard input, one a line, each as the columns played
//! (1 to 7), and prints `moves score nodes microseconds` for each.

mod expert;
mod rules;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use expert::{Expert, Threats};
use oihan_search::{Game, Limits, alphabeta, legal_moves, solve};
use rules::{COLUMNS, ConnectFour, Evaluation, Grid, ROWS, STRIDE};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        None => play_a_game(),
        Some("solve") => solve_each_line(),
        Some(other) => Err(format!("{other:?} is not a command; try \"solve\" or none").into()),
    };

    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn play_a_game() -> Result<()> {
    let options = alphabeta::Options::default();
    let mut searcher = alphabeta::Searcher::new(ConnectFour, Evaluation, options)?;
    let limits = Limits::new().time(Duration::from_millis(50));

    let mut grid = Grid::default();
    while !legal_moves(&ConnectFour, &grid).is_empty() {
        let report = searcher.search(&grid, &[], &limits, |_| {})?;
        let column = report.best_move();
        let best = report.best();

        println!(
            "column {}: {} at depth {}",
            column + 1,
            best.score,
            best.depth
        );
        grid = ConnectFour.play(&grid, column);
    }

    draw(&grid);
    Ok(())
}

fn draw(grid: &Grid) {
    let is_firsts_turn = grid.all.count_ones().is_multiple_of(2);
    let firsts_discs = if is_firsts_turn {
        grid.own
    } else {
        grid.other()
    };

    for row in (0..ROWS).rev() {
        let symbol = |column: u8| match 1 << (STRIDE * column + row) {
            cell if firsts_discs & cell != 0 => " X",
            cell if grid.all & cell != 0 => " O",
            _ => " .",
        };
        println!("{}", (0..COLUMNS).map(symbol).collect::<String>());
    }
}

fn solve_each_line() -> Result<()> {
    let options = solve::Options::default().line_plies(0);
    let mut solver = solve::Solver::new(Expert, expert::guess, options)?;

    for (number, line) in (1..).zip(io::stdin().lines()) {
        // A test set has the expected score after the moves.
        let line = line?;
        let Some(moves) = line.split_whitespace().next() else {
            continue;
        };
        let position = replay(moves).map_err(|error| format!("line {number}: {error}"))?;

        solver.clear();
        let started = Instant::now();
        let report = solver.solve(&position, &[], &Limits::new(), |_| {})?;
        let microseconds = started.elapsed().as_micros();

        let score = report.value().ok_or("the search ended without a proof")?;
        writeln!(
            io::stdout(),
            "{moves} {score} {} {microseconds}",
            report.nodes
        )?;
    }
    Ok(())
}

fn replay(moves: &str) -> Result<Threats> {
    let mut position = Threats::default();

    for (number, symbol) in (1..).zip(moves.chars()) {
        let is_named = |&column: &u8| symbol.to_digit(10) == Some(u32::from(column) + 1);
        let Some(column) = legal_moves(&Expert, &position).into_iter().find(is_named) else {
            return Err(
                format!("move {number}, {symbol:?}, is not a column that can be played").into(),
            );
        };
        position = Expert.play(&position, column);
    }
    Ok(position)
}
