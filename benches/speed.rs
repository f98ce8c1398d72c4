//! The hot paths, for comparing one commit with another: `cargo bench --bench speed`.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use oihan::backgammon::{self, Dice, DiceStream, Position, Settings};
use oihan::{Limits, baso};

/// Positions with dice from seeded games.
fn backgammon_positions() -> Vec<Position> {
    let (mut engine, mut dice, mut position) = (
        backgammon::Engine::default(),
        DiceStream::new(1, 0),
        Position::default(),
    );
    let next = || {
        let rolled = position.with_dice(Some(dice.roll()));
        let after = rolled
            .after(&engine.best_play(&rolled, &Settings::plies(0)).ok()?)
            .ok()?;
        position = if after.board().is_over() {
            Position::default()
        } else {
            after
        };
        Some(rolled)
    };
    std::iter::from_fn(next).take(100).collect()
}

fn bench_backgammon(criterion: &mut Criterion) {
    let (positions, mut results) = (backgammon_positions(), Vec::new());
    let mut group = criterion.benchmark_group("backgammon");
    group
        .throughput(Throughput::Elements(positions.len() as u64))
        .sample_size(10);
    group.bench_function("all 21 rolls' plays", |bencher| {
        bencher.iter(|| {
            positions.iter().for_each(|position| {
                Dice::ALL
                    .into_iter()
                    .for_each(|dice| position.board().results_into(dice, black_box(&mut results)))
            })
        });
    });
    for (plies, cubeful) in [(0, false), (1, false), (2, false), (2, true)] {
        let settings = Settings::plies(plies).cubeful(cubeful);
        // A new engine each time, or its cache would know the answers.
        group.bench_function(
            format!("{plies}-ply decision, cubeful {cubeful}"),
            |bencher| {
                bencher.iter_batched_ref(
                    backgammon::Engine::default,
                    |engine| engine.analyse_many(&positions, &settings),
                    criterion::BatchSize::PerIteration,
                );
            },
        );
    }
}

fn bench_baso(criterion: &mut Criterion) {
    const NODES: u64 = 200_000;
    let board = oihan::arena::baso::Openings::new(vec![baso::Board::default()], 40)
        .expect("the start is an opening")
        .get(1, 1);
    let mut group = criterion.benchmark_group("baso");
    group.sample_size(20).bench_function("perft 4", |bencher| {
        bencher.iter(|| black_box(board.position()).perft(4))
    });
    for (name, evaluation) in [
        ("hand-made", baso::Evaluation::HandMade),
        ("network", baso::Evaluation::default()),
    ] {
        let mut engine =
            baso::Engine::new(baso::EngineOptions::new(evaluation)).expect("the options are valid");
        group
            .throughput(Throughput::Elements(NODES))
            .bench_function(format!("search, {name}"), |bencher| {
                bencher.iter(|| engine.analyse(&board, &Limits::new().nodes(NODES), 1));
            });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench_backgammon(&mut criterion);
    bench_baso(&mut criterion);
    criterion.final_summary();
}
