//! Solves Connect Four: `cargo run --release -p oihan-games --example connect_four`.
//!
//! It reads positions from standard input, one a line, each as the columns played (1 to 7), and
//! prints `moves score nodes microseconds` for each.

use std::error::Error;
use std::io::{self, Write};

use oihan_games::connect_four::{ConnectFour, Position};
use oihan_search::solve::{Options, Solver};
use oihan_search::{Limits, Notation};

fn main() -> Result<(), Box<dyn Error>> {
    let game = ConnectFour {
        hints: true,
        margins: true,
    };
    let ordering = move |position: &Position| game.ordering(position);
    let mut solver = Solver::new(game, ordering, Options::default().line_plies(0))?;

    for (number, line) in (1..).zip(io::stdin().lines()) {
        // A test set has the expected score after the moves.
        let line = line?;
        let Some(moves) = line.split_whitespace().next() else {
            continue;
        };
        let position = game.parse_position(moves);
        let position = position.map_err(|why| format!("line {number}: {why}"))?;

        solver.clear();
        let report = solver.solve(&position, &[], &Limits::new(), |_| {})?;

        let score = report.value().ok_or("the search ended without a proof")?;
        let microseconds = report.elapsed.as_micros();
        writeln!(
            io::stdout(),
            "{moves} {score} {} {microseconds}",
            report.nodes
        )?;
    }
    Ok(())
}
