//! What a capture wins.

use oihan_baso::bitboard::neighbours;
use oihan_baso::{Colour, Move, Piece, Position};

/// Rough worths, indexed by piece, for ordering captures and for the hand-made evaluation.
pub const VALUES: [i32; 5] = [100, 220, 280, 260, 200];

/// The pieces of both colours that can walk to `target` through `empty` squares.
#[inline(always)]
fn reachers(position: &Position, target: u64, empty: u64) -> u64 {
    let one = neighbours(target);
    let two = one | neighbours(one & empty);
    let three = two | neighbours(two & empty);
    let four = three | neighbours(three & empty);
    let near = one & (position.kind(Piece::Pawn) | position.kind(Piece::Bear));
    (near
        | two & position.kind(Piece::Wolf)
        | three & position.kind(Piece::Rabbit)
        | four & position.kind(Piece::Squirrel))
        & !empty
}

/// What a move wins once both sides have recaptured on its square for as long as that pays.
///
/// Unlike in chess, only an equal or greater piece can recapture, so each exchange climbs the ranks and soon ends.
#[inline]
pub fn exchange(position: &Position, mv: Move) -> i32 {
    #[inline(always)]
    fn recapture(position: &Position, colour: Colour, target: u64, empty: u64, victim: Piece) -> i32 {
        let outranked = position.prey_of(victim) ^ position.kind(victim);
        let able = reachers(position, target, empty) & position.side(colour) & !(target | outranked);
        if able == 0 { 0 } else { recapture_with(position, colour, target, empty, victim, able) }
    }
    fn recapture_with(position: &Position, colour: Colour, target: u64, empty: u64, victim: Piece, able: u64) -> i32 {
        let piece = Piece::ALL.into_iter().find(|&piece| able & position.kind(piece) != 0).unwrap_or(victim);
        let origins = able & position.kind(piece);
        (VALUES[victim as usize]
            - recapture(position, colour.other(), target, empty | origins & origins.wrapping_neg(), piece))
        .max(0)
    }
    let (target, piece) = (mv.to().bit(), position.kind_on(mv.from()));
    let captured = if position.empty() & target == 0 { VALUES[position.kind_on(mv.to()) as usize] } else { 0 };
    let arrived = mv.promotion().unwrap_or(piece);
    let empty = (position.empty() | mv.from().bit()) & !target;
    captured + VALUES[arrived as usize]
        - VALUES[piece as usize]
        - recapture(position, position.turn().other(), target, empty, arrived)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_equal_or_greater_piece_recaptures() {
        let gain = |fen: &str| exchange(&fen.parse().unwrap(), "d1d4".parse().unwrap());
        let [pawn, squirrel, rabbit, ..] = VALUES;
        assert_eq!(gain("8/8/3s4/3p4/3p4/8/8/P2R4 w"), pawn);
        assert_eq!(gain("7p/8/3w4/8/3p4/8/8/P2R4 w"), pawn - rabbit);
        assert_eq!(gain("7p/8/3r4/8/2Bp4/8/8/P2S4 w"), pawn);
        assert_eq!(gain("7p/8/8/3b4/2Wp4/8/8/P2S4 w"), pawn - squirrel);
    }
}
