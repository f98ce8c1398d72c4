//! What an untrained network knows: a guess from the rules alone, the same for every variant.
//!
//! It is a sum of a weight for each input. Two hidden units of a [version 1](super::version1)
//! network carry it, one when it is positive and one when it is negative.

use oihan_baso::backend::Bitboard;
use oihan_baso::variant::Rules;
use oihan_baso::{Colour, Piece, Square};

use super::inputs::{Count, piece_input};
use super::version1::{OUTPUT, Row};
use crate::UNITS_PER_LOGIT;
use crate::network::planes::{OUTPUT_SCALE, SUM_SCALE};
use crate::survey::Side;

/// The two units' output weight. A larger one leaves room for larger sums, and rounds more coarsely.
const OUTPUT_WEIGHT: f32 = 2.0;

/// The weights below are in the engine's units.
const PAWN: f32 = 100.0;
/// What an endlessly fast animal would add, if it captured everything and nothing captured it.
const IDEAL_HUNTER: f32 = 900.0;
const MOST_VALUE: f32 = 500.0;
/// What a side's first pawns are worth beyond the others, since losing them loses the game.
const SCARCE_PAWNS: [f32; 5] = [300.0, 140.0, 70.0, 35.0, 15.0];
/// For a piece in the very centre, over one in a corner.
const CENTRAL_ANIMAL: f32 = 30.0;
/// For each doubling of the safe moves of a kind of animal.
const MOBILITY: f32 = 8.0;
const IN_DANGER: f32 = -15.0;
const NEAR_PROMOTION: f32 = 10.0;

/// What each kind of piece is guessed to be worth. Speed is what lets a piece catch its prey, and
/// its hunters are what stop it.
pub fn values(rules: &Rules) -> [i32; 5] {
    Piece::ALL.map(|piece| {
        let speed = 1.0 - 1.0 / f32::from(rules.steps(piece));
        let prey = share(rules, |other| rules.captures(piece, other));
        let hunters = share(rules, |other| rules.captures(other, piece));

        let value = PAWN + IDEAL_HUNTER * speed * prey * prey * (1.0 - hunters);
        value.min(MOST_VALUE) as i32
    })
}

/// The share of both armies that is of the kinds chosen.
fn share(rules: &Rules, is_chosen: impl Fn(Piece) -> bool) -> f32 {
    let count = |piece| Colour::ALL.map(|colour| rules.army(colour, piece));
    let all: u32 = Piece::ALL.into_iter().flat_map(count).sum();
    let chosen = Piece::ALL.into_iter().filter(|&piece| is_chosen(piece));
    chosen.flat_map(count).sum::<u32>() as f32 / all as f32
}

pub fn network(rules: &Rules) -> Vec<Row> {
    let mut rows = vec![Row::default(); OUTPUT + 1];
    let mut set = |row: usize, weight: f32, scale: i32| {
        let rounded = (weight * scale as f32).round() as i16;
        rows[row][..2].copy_from_slice(&[rounded, -rounded]);
    };

    set(OUTPUT, OUTPUT_WEIGHT, OUTPUT_SCALE);
    for (side, sign) in [(Side::Own, 1.0), (Side::Enemy, -1.0)] {
        for (input, units) in weights(rules, side) {
            // The board and its mirror image each count it.
            let weight = sign * units / (2.0 * OUTPUT_WEIGHT * UNITS_PER_LOGIT as f32);
            set(input, weight, SUM_SCALE);
        }
    }
    rows
}

/// One side's inputs, each with what it is worth to that side.
fn weights(rules: &Rules, side: Side) -> Vec<(usize, f32)> {
    let mut weights = Vec::new();

    for (piece, value) in Piece::ALL.into_iter().zip(values(rules)) {
        let is_animal = piece != Piece::Pawn;
        for square in rules.squares().squares() {
            let placement = f32::from(is_animal) * CENTRAL_ANIMAL * centrality(rules, square);
            weights.push((piece_input(side, piece, square), value as f32 + placement));
        }

        let mut each = |count: Count, weight| {
            weights.extend(count.inputs(side, piece).map(|input| (input, weight)));
        };
        each(Count::InDanger, IN_DANGER);
        if is_animal {
            each(Count::SafeMoves, MOBILITY);
        } else {
            each(Count::Promotions, NEAR_PROMOTION);
        }
    }

    weights.extend(Count::Pieces.inputs(side, Piece::Pawn).zip(SCARCE_PAWNS));
    weights
}

/// From 0 in a corner to 1 in the very centre.
fn centrality(rules: &Rules, square: Square) -> f32 {
    let along = |line: u8, lines: u8| {
        let from_the_edge = line.min(lines - 1 - line);
        f32::from(from_the_edge) / f32::from((lines - 1) / 2)
    };
    (along(square.file(), rules.width()) + along(square.rank(), rules.height())) / 2.0
}
