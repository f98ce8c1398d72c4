//! The search plays Connect Four against itself: `cargo run --release -p oihan-search --example connect_four`.

mod rules;

use std::time::Duration;

use oihan_search::alphabeta::{Game, Options, Searcher};
use oihan_search::{Error, Limits};
use rules::{ConnectFour, Grid, evaluate};

fn draw(grid: &Grid) {
    let first_player = if grid.all.count_ones().is_multiple_of(2) {
        grid.own
    } else {
        grid.own ^ grid.all
    };
    for row in (0..6).rev() {
        let cell = |column: u32| {
            [" .", " O", " X"][((grid.all >> (7 * column + row) & 1)
                + (first_player >> (7 * column + row) & 1)) as usize]
        };
        println!("{}", (0..7).map(cell).collect::<String>());
    }
}

fn main() -> Result<(), Error> {
    let mut searcher = Searcher::new(ConnectFour, evaluate, Options::default())?;
    let (mut grid, limits) = (
        Grid::default(),
        Limits::new().time(Duration::from_millis(50)),
    );
    // The search refuses a finished game, which ends the loop.
    while let Ok(report) = searcher.search(&grid, &[], &limits, |_| {}) {
        let best = report.best();
        println!(
            "column {}: {} at depth {}",
            best.first_move() + 1,
            best.score,
            best.depth
        );
        grid = ConnectFour.play(&grid, best.first_move());
    }
    draw(&grid);
    Ok(())
}
