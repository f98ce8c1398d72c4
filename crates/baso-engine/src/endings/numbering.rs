//! A number for each ending.
//!
//! The side to move sees the board, which is mirrored if need be so that its pawn is on the left.
//! An ending is then that pawn, the opponent's, and perhaps a third piece of either side.

use oihan_baso::backend::Bitboard;
use oihan_baso::usual::Position;
use oihan_baso::{Colour, Piece};
use oihan_search::Numbering;

use crate::arrays::seen_by;

const HALF_BOARD: u64 = 32;
const PAWN_PAIRS: u64 = HALF_BOARD * 64;

/// Each is a stage. A pawn comes last, since it can become any of the others.
const THIRD_PIECES: [Piece; 5] = [
    Piece::Squirrel,
    Piece::Rabbit,
    Piece::Wolf,
    Piece::Bear,
    Piece::Pawn,
];
/// A third piece is either side's, on any square.
const PLACEMENTS: u64 = 2 * 64;

const RIGHT_HALF: u64 = 0xf0f0_f0f0_f0f0_f0f0;

pub struct EndingNumbers;

/// The number of a position of up to three pieces, with a pawn on each side. Of two pawns, either
/// could be the third piece, and the lower number counts.
pub fn number(position: &Position) -> u64 {
    let turn = position.turn();
    let [own, enemy] = [turn, turn.other()].map(|side| position.pieces(side, Piece::Pawn));
    let last = |pawns: u64| 1 << pawns.ilog2();

    let by_first = number_with(position, own.first_bit(), enemy.first_bit());
    by_first.min(number_with(position, last(own), last(enemy)))
}

fn number_with(position: &Position, own_pawn: u64, enemy_pawn: u64) -> u64 {
    let turn = position.turn();
    let third = position.occupied() ^ own_pawn ^ enemy_pawn;

    // A square's low three bits are its file.
    let mirror = if own_pawn & RIGHT_HALF == 0 { 0 } else { 7 };
    let square = |piece: u64| u64::from(seen_by(turn, piece).trailing_zeros() ^ mirror);

    let own_square = square(own_pawn);
    let own_place = own_square / 8 * 4 + own_square % 8;
    let pawns = own_place * 64 + square(enemy_pawn);

    let Some(kind) = THIRD_PIECES
        .iter()
        .position(|&it| position.kind(it) & third != 0)
    else {
        return pawns;
    };
    let is_enemys = position.side(turn) & third == 0;
    let placement = 64 * u64::from(is_enemys) + square(third);
    (1 + kind as u64 * PLACEMENTS + placement) * PAWN_PAIRS + pawns
}

impl Numbering<Position> for EndingNumbers {
    fn count(&self) -> u64 {
        (1 + THIRD_PIECES.len() as u64 * PLACEMENTS) * PAWN_PAIRS
    }

    fn number_of(&self, position: &Position) -> Option<u64> {
        position.outcome().is_none().then(|| number(position))
    }

    fn position_of(&self, number: u64) -> Option<Position> {
        let own_place = number % PAWN_PAIRS / 64;
        let pawns = [
            (
                Colour::White,
                Piece::Pawn,
                own_place / 4 * 8 + own_place % 4,
            ),
            (Colour::Black, Piece::Pawn, number % 64),
        ];
        let third = (number / PAWN_PAIRS).checked_sub(1).map(|third| {
            let colour = Colour::ALL[(third % PLACEMENTS / 64) as usize];
            (
                colour,
                THIRD_PIECES[(third / PLACEMENTS) as usize],
                third % 64,
            )
        });

        let pieces = pawns.into_iter().chain(third);
        let on_squares = pieces
            .clone()
            .map(|(colour, piece, index)| (colour, piece, (1_u64 << index).first()));
        let position = Position::of_pieces(on_squares);

        let are_apart = position.occupied().count_ones() as usize == pieces.count();
        Some(position).filter(|it| are_apart && self.number_of(it) == Some(number))
    }

    fn stage_ends(&self) -> Vec<u64> {
        let kinds = 0..THIRD_PIECES.len() as u64;
        kinds
            .map(|kind| (1 + kind * PLACEMENTS) * PAWN_PAIRS)
            .collect()
    }
}
