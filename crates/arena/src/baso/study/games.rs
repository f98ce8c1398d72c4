//! Playing a variant, and noting what happened.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, Colour, Piece};
use oihan_baso_engine::variant::Weights;
use oihan_baso_engine::{Engine, EngineOptions, Evaluation};
use oihan_search::Limits;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Every game starts with this many. The engine is deterministic, so they are all that makes games
/// differ.
pub const RANDOM_PLIES: usize = 4;

/// A side leads once its expected score is this far above a half.
const LEAD: f64 = 0.05;

/// The chance that a piece is missing from a thinned set-up.
const MISSING_CHANCE: f64 = 0.2;

const NODES_PER_TABLE_MB: u64 = 20_000;

/// What happened in one game.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// White's score: 1, a half or 0.
    pub first_score: f64,
    /// Its length.
    pub plies: usize,
    /// The mean number of legal moves.
    pub choices: f64,
    /// How often the other side came to expect over 55%.
    pub lead_changes: usize,
    /// Each player's median time for a move.
    pub seconds: [f64; 2],
    /// How many more of each piece White started with, from the pawn to the bear.
    pub surplus: [i32; 5],
}

/// A game between equal players, who search `nodes` for each move.
pub fn play_level(weights: &Weights, nodes: u64, seed: u64) -> Result<Game, Error> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    play(
        weights,
        opened(Board::of(weights.variant()), &mut rng),
        [nodes; 2],
    )
}

/// Two games from one opening against a player with half the nodes, who is Black in the first.
pub fn play_pair(weights: &Weights, nodes: u64, seed: u64) -> Result<[Game; 2], Error> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let board = opened(Board::of(weights.variant()), &mut rng);

    let half = nodes.div_ceil(2);
    let as_white = play(weights, board.clone(), [nodes, half])?;
    Ok([as_white, play(weights, board, [half, nodes])?])
}

/// A game between equal players that starts with about a fifth of the pieces missing.
pub fn play_thinned(weights: &Weights, nodes: u64, seed: u64) -> Result<Game, Error> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let board = thinned(weights.variant(), &mut rng);
    play(weights, opened(board, &mut rng), [nodes; 2])
}

/// Each side keeps half its pawns, so that the result depends on more than them.
fn thinned(variant: &Variant, rng: &mut impl Rng) -> Board {
    let rules = variant.rules();
    loop {
        let mut position = variant.start();
        for square in rules.each_square() {
            if position.piece_on(square).is_some() && rng.random_bool(MISSING_CHANCE) {
                position = position.without(square);
            }
        }

        let pawns = |side| position.pieces(side, Piece::Pawn).count_ones();
        if Colour::ALL
            .iter()
            .all(|&side| 2 * pawns(side) >= rules.army(side, Piece::Pawn))
        {
            return Board::new(position, Default::default());
        }
    }
}

fn opened(mut board: Board, rng: &mut impl Rng) -> Board {
    for _ in 0..RANDOM_PLIES {
        let mut moves = board.legal_moves();
        moves.sort_unstable();
        if let Some(&mv) = moves.choose(rng) {
            board.push(mv).expect("the move is legal");
        }
    }
    board
}

/// Plays the game out, with so many nodes a move for White and for Black.
fn play(weights: &Weights, mut board: Board, nodes: [u64; 2]) -> Result<Game, Error> {
    let table_mb = 1 + nodes[0].max(nodes[1]) / NODES_PER_TABLE_MB;
    let options = EngineOptions::new(Evaluation::Variant(weights.clone()));
    let mut engine =
        Engine::new(options.table_mb(table_mb as usize)).map_err(Error::invalid_option)?;

    let mut choices = 0;
    let mut white_expects = Vec::new();
    let mut seconds = [Vec::new(), Vec::new()];
    let outcome = loop {
        if let Some(outcome) = board.outcome() {
            break outcome;
        }
        let seat = board.position().turn() as usize;
        let lines = engine.analyse(&board, &Limits::new().nodes(nodes[seat]), 1);
        let line = lines.map_err(Error::invalid_option)?.swap_remove(0);

        let expected = line.wdl.expectation();
        white_expects.push([expected, 1.0 - expected][seat]);
        seconds[seat].push(line.elapsed);
        choices += board.legal_moves().len();
        board
            .push(line.first_move())
            .expect("the engine's move is legal");
    };

    let count = |side, piece| board.start().pieces(side, piece).count_ones() as i32;
    Ok(Game {
        first_score: outcome
            .winner
            .map_or(0.5, |side| f64::from(side == Colour::White)),
        plies: board.moves().len(),
        choices: choices as f64 / white_expects.len().max(1) as f64,
        lead_changes: lead_changes(&white_expects),
        seconds: seconds.map(|mut times| {
            times.sort_unstable();
            times
                .get(times.len() / 2)
                .map_or(0.0, |time| time.as_secs_f64())
        }),
        surplus: Piece::ALL.map(|piece| count(Colour::White, piece) - count(Colour::Black, piece)),
    })
}

fn lead_changes(white_expects: &[f64]) -> usize {
    let clear = white_expects
        .iter()
        .filter(|&score| (score - 0.5).abs() > LEAD);
    let leaders = Vec::from_iter(clear.map(|&score| score > 0.5));
    leaders.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_changes_only_when_it_is_clear() {
        assert_eq!(lead_changes(&[0.5, 0.6, 0.48, 0.7, 0.3, 0.52, 0.2, 0.9]), 2);
    }

    #[test]
    fn a_thinned_set_up_lacks_some_pieces_and_keeps_half_the_pawns() {
        let whole = Variant::usual().start();
        for seed in 0..20 {
            let board = thinned(
                Variant::usual(),
                &mut Xoshiro256PlusPlus::seed_from_u64(seed),
            );
            let start = board.start();

            assert_eq!(start.occupied() & !whole.occupied(), 0);
            assert_ne!(start.occupied(), whole.occupied());
            assert!(
                Colour::ALL
                    .iter()
                    .all(|&side| start.pieces(side, Piece::Pawn).count_ones() >= 4)
            );
        }
    }
}
