//! `cargo bench --bench threads`: nodes a second on two threads against one.
//!
//! Cores that share a cache or a host never give twice the speed, so two separate one-thread
//! engines are timed too, as the most that this machine allows. The three take turns in short
//! rounds, and the table has medians and quartiles.

#[path = "common/positions.rs"]
mod positions;

use std::time::{Duration, Instant};

use oihan::{Limits, backgammon, baso};

const ROUNDS: usize = 60;

fn main() {
    println!("| Search | Two threads | Two separate engines |");
    println!("|---|---|---|");

    let mut engine = baso::Engine::default();
    let boards: Vec<_> = (0..ROUNDS as u64)
        .map(|round| positions::baso_board(&mut engine, round, round % 10 * 5))
        .collect();
    compare_baso(&boards, 20);
    compare_baso(&boards, 200);

    compare_backgammon(2, 20);
    compare_backgammon(3, 3);
}

fn compare_baso(boards: &[baso::Board], milliseconds: u64) {
    let limits = Limits::new().time(Duration::from_millis(milliseconds));
    let engine = |threads| {
        let options = baso::EngineOptions::default().threads(threads);
        baso::Engine::new(options).expect("the options are valid")
    };
    let search = |engine: &mut baso::Engine, round: usize| {
        let line = engine.play(&boards[round], &limits);
        line.expect("the game goes on").nodes
    };

    compare(&format!("Baso Xake, {milliseconds} ms"), engine, search);
}

fn compare_backgammon(plies: u32, positions_a_round: usize) {
    let has_contact = |position: &backgammon::Position| position.board().has_contact();
    let positions = positions::backgammon_positions(ROUNDS * positions_a_round, has_contact);
    let rounds: Vec<_> = positions.chunks(positions_a_round).collect();

    let settings = backgammon::Settings::plies(plies);
    let engine = |threads| {
        let options = backgammon::EngineOptions::default().threads(threads);
        backgammon::Engine::new(options).expect("the options are valid")
    };
    let search = |engine: &mut backgammon::Engine, round: usize| {
        let before = engine.nodes();
        for position in rounds[round] {
            engine
                .analyse(position, &settings)
                .expect("the game goes on");
        }
        engine.nodes() - before
    };

    compare(&format!("Backgammon, {plies}-ply"), engine, search);
}

/// Prints one row. `engine` makes an engine with so many threads, and `search` runs a round on one
/// and returns the nodes.
fn compare<E: Send>(
    name: &str,
    engine: impl Fn(usize) -> E,
    search: impl Fn(&mut E, usize) -> u64 + Sync,
) {
    let speed = |engine: &mut E, round| {
        let started = Instant::now();
        search(engine, round) as f64 / started.elapsed().as_secs_f64()
    };
    let mut alone = engine(1);
    let mut threaded = engine(2);
    let mut left = engine(1);
    let mut right = engine(1);

    let mut threaded_ratios = Vec::new();
    let mut separate_ratios = Vec::new();
    for round in 0..ROUNDS {
        let one = speed(&mut alone, round);
        threaded_ratios.push(speed(&mut threaded, round) / one);

        let separate = std::thread::scope(|scope| {
            let other = scope.spawn(|| speed(&mut right, round));
            speed(&mut left, round) + other.join().expect("a search does not panic")
        });
        separate_ratios.push(separate / one);
    }

    let threaded = quartiles(threaded_ratios);
    let separate = quartiles(separate_ratios);
    println!("| {name} | {threaded} | {separate} |");
}

fn quartiles(mut ratios: Vec<f64>) -> String {
    ratios.sort_by(f64::total_cmp);
    let quartile = |which: usize| ratios[which * ratios.len() / 4];
    format!(
        "{:.2} ({:.2} to {:.2})",
        quartile(2),
        quartile(1),
        quartile(3)
    )
}
