//! `cargo bench --bench threads`: nodes a second on two threads against one.
//!
//! Cores that share a cache or a host never give twice the speed, so two separate one-thread engines are timed too, as
//! the most that this machine allows. The three take turns in short rounds, and the table has medians and quartiles.

use std::time::{Duration, Instant};

use oihan::arena::baso::Openings;
use oihan::{Limits, backgammon, baso};

const ROUNDS: usize = 60;

/// `search` runs a round on an engine and returns the nodes.
fn compare<E: Send>(
    name: &str,
    engine: impl Fn(usize) -> E,
    search: impl Fn(&mut E, usize) -> u64 + Sync,
) {
    let speed = |engine: &mut E, round| {
        let started = Instant::now();
        search(engine, round) as f64 / started.elapsed().as_secs_f64()
    };
    let [mut alone, mut left, mut right, mut together] = [1, 1, 1, 2].map(engine);
    let mut ratios = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        let one = speed(&mut alone, round);
        ratios[0].push(speed(&mut together, round) / one);
        let apart = std::thread::scope(|scope| {
            let other = scope.spawn(|| speed(&mut right, round));
            speed(&mut left, round) + other.join().expect("a search does not panic")
        });
        ratios[1].push(apart / one);
    }
    let [together, apart] = ratios.map(|mut ratios| {
        ratios.sort_by(f64::total_cmp);
        format!(
            "{:.2} ({:.2} to {:.2})",
            ratios[ROUNDS / 2],
            ratios[ROUNDS / 4],
            ratios[3 * ROUNDS / 4]
        )
    });
    println!("| {name} | {together} | {apart} |");
}

fn baso_boards() -> Vec<baso::Board> {
    let (mut engine, limits) = (baso::Engine::default(), Limits::new().nodes(2000));
    let board = |round| {
        let mut board = Openings::default().get(1, round);
        for _ in 0..round % 10 * 5 {
            board
                .push(
                    engine
                        .play(&board, &limits)
                        .expect("the game goes on")
                        .first_move(),
                )
                .expect("it is legal");
        }
        board
    };
    (0..ROUNDS as u64).map(board).collect()
}

/// Positions with dice and contact, from the engine's own games.
fn backgammon_positions(count: usize) -> Vec<backgammon::Position> {
    let (mut engine, mut dice) = (
        backgammon::Engine::default(),
        backgammon::DiceStream::new(1, 0),
    );
    let mut position = backgammon::Position::default();
    let next = |_| {
        let rolled = position.with_dice(Some(dice.roll()));
        let play = engine
            .best_play(&rolled, &backgammon::Settings::plies(0))
            .expect("the game goes on");
        position = rolled
            .after(&play)
            .ok()
            .filter(|next| next.board().has_contact())
            .unwrap_or_default();
        rolled
    };
    (0..count).map(next).collect()
}

fn main() {
    println!("| Search | Two threads | Two separate engines |\n|---|---|---|");
    let boards = baso_boards();
    for milliseconds in [20, 200] {
        let limits = Limits::new().time(Duration::from_millis(milliseconds));
        compare(
            &format!("Baso Xake, {milliseconds} ms"),
            |threads| {
                baso::Engine::new(baso::EngineOptions::default().threads(threads))
                    .expect("valid options")
            },
            |engine, round| {
                engine
                    .play(&boards[round], &limits)
                    .expect("the game goes on")
                    .nodes
            },
        );
    }
    for (plies, each_round) in [(2, 20), (3, 3)] {
        let (positions, settings) = (
            backgammon_positions(ROUNDS * each_round),
            backgammon::Settings::plies(plies),
        );
        compare(
            &format!("Backgammon, {plies}-ply"),
            |threads| {
                backgammon::Engine::new(backgammon::EngineOptions::default().threads(threads))
                    .expect("valid options")
            },
            |engine, round| {
                let before = engine.nodes();
                for position in &positions[round * each_round..][..each_round] {
                    engine
                        .analyse(position, &settings)
                        .expect("the game goes on");
                }
                engine.nodes() - before
            },
        );
    }
}
