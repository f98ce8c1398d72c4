//! Positions for the unit tests.

use oihan_baso::Position;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

/// Both armies, each with at least a pawn, scattered over the board.
pub fn positions() -> impl Strategy<Value = Position> {
    let others = prop::sample::subsequence(
        "PPPPPPPSSRRWWBBpppppppssrrwwbb".chars().collect::<Vec<_>>(),
        0..=30,
    );
    let cells = others.prop_map(|others| {
        "Pp".chars()
            .chain(others)
            .chain(['1'; 64])
            .take(64)
            .collect::<Vec<_>>()
    });
    (cells.prop_shuffle(), "[wb]").prop_map(|(cells, turn)| {
        format!(
            "{} {turn}",
            cells
                .chunks(8)
                .map(String::from_iter)
                .collect::<Vec<_>>()
                .join("/")
        )
        .parse()
        .unwrap()
    })
}
