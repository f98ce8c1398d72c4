//! The hand-made evaluation, in hundredths of a pawn: material, mobility, threats and promotion chances.

use oihan_baso::bitboard::neighbours;
use oihan_baso::{Colour, Piece, Position};
use oihan_nn::{Level, dispatch};

use crate::attacks::{Attacks, VALUES};

/// By number of pawns. The last ones are worth the most, since losing them loses the game.
const PAWNS: [i32; 9] = [0, 400, 640, 810, 945, 1060, 1165, 1265, 1360];
/// For each empty square that a kind of piece reaches.
const MOBILITY: [i32; 5] = [0, 2, 3, 4, 4];
const CENTRE: u64 = 0x0000_3c3c_3c3c_0000;
const TEMPO: i32 = 15;

#[inline(always)]
fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

#[inline(always)]
fn side_score(position: &Position, colour: Colour) -> i32 {
    let (attacks, pawns) = (Attacks::of(position, colour), position.pieces(colour, Piece::Pawn));
    let (animals, enemy_pawns) = (position.side(colour) ^ pawns, position.pieces(colour.other(), Piece::Pawn));
    let mut score = PAWNS[(pawns.count_ones() as usize).min(8)];
    for animal in Piece::ANIMALS {
        score += VALUES[animal as usize] * count(position.pieces(colour, animal));
        score += MOBILITY[animal as usize] * count(attacks.by_kind[animal as usize] & position.empty());
    }
    score += 12 * count(attacks.victims & enemy_pawns) + 25 * count(attacks.victims & !enemy_pawns);
    score += 6 * count(neighbours(attacks.any() & position.empty()) & enemy_pawns);
    score += 8 * count(animals & CENTRE) + 6 * count(neighbours(animals) & pawns);
    if count(animals) < 8 && count(pawns) > 2 {
        score += 20 * count(pawns & neighbours(colour.promotion_zone()));
    }
    score
}

/// The value for the side to move.
#[inline]
pub fn evaluate(position: &Position) -> i32 {
    let turn = position.turn();
    dispatch!(Level::best(), |_| TEMPO + side_score(position, turn) - side_score(position, turn.other()))
}
