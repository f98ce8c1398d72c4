//! The hot paths, for comparing one commit with another: `cargo bench --bench speed`.

#[path = "common/positions.rs"]
mod positions;

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use oihan::arena::baso::Openings;
use oihan::backgammon::{self, Dice, Settings};
use oihan::{Limits, baso};

fn bench_backgammon(criterion: &mut Criterion) {
    let positions = positions::backgammon_positions(100, |position| !position.board().is_over());
    let mut group = criterion.benchmark_group("backgammon");
    group.throughput(Throughput::Elements(positions.len() as u64));
    group.sample_size(10);

    let mut results = Vec::new();
    let mut generate_plays = || {
        for position in &positions {
            for dice in Dice::ALL {
                position.board().results_into(dice, black_box(&mut results));
            }
        }
    };
    group.bench_function("all 21 rolls' plays", |bencher| {
        bencher.iter(&mut generate_plays);
    });

    for (plies, cubeful) in [(0, false), (1, false), (2, false), (2, true)] {
        let name = format!("{plies}-ply decision, cubeful {cubeful}");
        let settings = Settings::plies(plies).cubeful(cubeful);
        let analyse = |engine: &mut backgammon::Engine| engine.analyse_many(&positions, &settings);

        // A new engine each time, or its cache would know the answers.
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                backgammon::Engine::default,
                analyse,
                BatchSize::PerIteration,
            );
        });
    }
}

fn bench_baso(criterion: &mut Criterion) {
    const RANDOM_PLIES: u32 = 40;
    const NODES: u64 = 200_000;

    let openings = Openings::new(vec![baso::Board::default()], RANDOM_PLIES);
    let board = openings.expect("the start is an opening").get(1, 1);
    let mut group = criterion.benchmark_group("baso");
    group.sample_size(20);

    group.bench_function("perft 4", |bencher| {
        bencher.iter(|| black_box(board.position()).perft(4));
    });

    group.throughput(Throughput::Elements(NODES));
    let as_a_variant = baso::variant::Weights::untrained(&Default::default());
    let evaluations = [
        ("hand-made", baso::Evaluation::HandMade),
        ("network", baso::Evaluation::default()),
        ("as a variant", baso::Evaluation::Variant(as_a_variant)),
    ];
    for (name, evaluation) in evaluations {
        let options = baso::EngineOptions::new(evaluation);
        let mut engine = baso::Engine::new(options).expect("the options are valid");

        group.bench_function(format!("search, {name}"), |bencher| {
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
