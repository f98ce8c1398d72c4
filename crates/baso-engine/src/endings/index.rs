//! Where an ending lies in the table.
//!
//! The side to move sees the board, which is mirrored if need be so that its pawn is on the left.
//! An ending is then that pawn, the opponent's, and perhaps a third piece of either side.

use oihan_baso::Piece;
use oihan_baso::backend::Bitboard;
use oihan_baso::usual::Position;

use crate::arrays::seen_by;

const HALF_BOARD: usize = 32;
const PAWN_PAIRS: usize = HALF_BOARD * 64;

/// No third piece, or one of five kinds of either side on any square.
const THIRD_PIECES: usize = 1 + 2 * Piece::ALL.len() * 64;

/// The table's length.
pub const COUNT: usize = THIRD_PIECES * PAWN_PAIRS;

const RIGHT_HALF: u64 = 0xf0f0_f0f0_f0f0_f0f0;

/// The place of a position of up to three pieces, with a pawn on each side.
pub fn index(position: &Position) -> usize {
    let turn = position.turn();
    let own_pawn = position.pieces(turn, Piece::Pawn).first_bit();
    let enemy_pawn = position.pieces(turn.other(), Piece::Pawn).first_bit();
    let third = position.occupied() ^ own_pawn ^ enemy_pawn;

    // A square's low three bits are its file.
    let mirror = if own_pawn & RIGHT_HALF == 0 { 0 } else { 7 };
    let square = |piece: u64| seen_by(turn, piece).trailing_zeros() as usize ^ mirror;

    let own_square = square(own_pawn);
    let own_place = own_square / 8 * 4 + own_square % 8;
    let pawns = own_place * 64 + square(enemy_pawn);

    let Some(kind) = Piece::ALL
        .iter()
        .position(|&p| position.kind(p) & third != 0)
    else {
        return pawns;
    };
    let is_enemys = position.side(turn) & third == 0;
    let plane = usize::from(is_enemys) * Piece::ALL.len() + kind;
    (1 + plane * 64 + square(third)) * PAWN_PAIRS + pawns
}
