//! Every driver against plain minimax, on random games with extra turns, margins, draws, cycles and
//! endings by having no move.

mod alphabeta;
mod cycles;
mod dice;
mod dice_cycles;
mod dice_tables;
mod graph;
mod mcts;
mod retrograde;
mod solve;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
