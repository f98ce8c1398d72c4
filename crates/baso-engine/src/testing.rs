//! Random positions, for the unit tests and for those in `tests/`.

use oihan_baso::usual::Position;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

/// The board of a FEN with `pieces` scattered over its top `ranks`.
pub fn scattered(pieces: &str, ranks: usize) -> impl Strategy<Value = String> + use<> {
    // A `1` is an empty square.
    let mut cells: Vec<char> = pieces.chars().collect();
    cells.resize(8 * ranks, '1');

    Just(cells).prop_shuffle().prop_map(|mut cells| {
        cells.resize(64, '1');
        let rows: Vec<String> = cells.chunks(8).map(String::from_iter).collect();
        rows.join("/")
    })
}

/// Any part of both armies, each with at least a pawn, scattered over the board.
pub fn positions() -> impl Strategy<Value = Position> {
    let others: Vec<char> = "PPPPPPPSSRRWWBBpppppppssrrwwbb".chars().collect();
    let boards = subsequence(others, 0..=30)
        .prop_flat_map(|others| scattered(&format!("Pp{}", String::from_iter(others)), 8));

    (boards, "[wb]").prop_map(|(board, turn)| format!("{board} {turn}").parse().unwrap())
}
