//! What a capture wins.

use std::hint::select_unpredictable;

use oihan_baso::Piece;
use oihan_baso::backend::Bitboard;
use oihan_baso::usual::{Move, Position};

use crate::PackedMove;

/// Rough worths, indexed by piece, in the proportions that self-play measures.
pub const VALUES: [i32; 5] = [100, 180, 310, 350, 80];

/// What a pawn is worth beyond that, by how many its side has: 0 to 4, and then any more. The last
/// one is the game.
const PAWN_SCARCITY: [i32; 6] = [0, 1_000_000, 180, 120, 60, 0];

#[inline(always)]
fn value(piece: Piece) -> i32 {
    VALUES[piece as usize]
}

/// Whether a legal move captures.
#[inline(always)]
pub fn is_capture(position: &Position, mv: Move) -> bool {
    position.empty() & mv.to().bit() == 0
}

/// What a capture is expected to win.
#[inline(always)]
pub fn gain(position: &Position, packed: PackedMove) -> i32 {
    let pawns = position.pieces(position.turn().other(), Piece::Pawn);
    let takes_a_pawn = pawns & packed.usual().to().bit() != 0;

    exchange(position, packed) + scarcity(pawns.count_ones()) * i32::from(takes_a_pawn)
}

/// What a pawn is worth beyond its value, when its side has so many.
#[inline(always)]
pub fn scarcity(pawns: u32) -> i32 {
    PAWN_SCARCITY[(pawns as usize).min(PAWN_SCARCITY.len() - 1)]
}

/// What a capture wins once both sides have recaptured on its square for as long as that pays.
///
/// Unlike in chess, only an equal or greater piece can recapture, so each exchange climbs the ranks
/// and soon ends.
#[inline(always)]
fn exchange(position: &Position, packed: PackedMove) -> i32 {
    let captured = value(position.kind_on(packed.usual().to()));
    let promoted = i32::from(packed.promotes()) * (value(packed.arrives_as()) - value(Piece::Pawn));

    captured + promoted - recapture(position, packed)
}

/// What the opponent wins by recapturing after the move, if that pays.
#[inline(always)]
fn recapture(position: &Position, packed: PackedMove) -> i32 {
    let opponent = position.turn().other();
    let target = packed.usual().to().bit();
    let mut colour = opponent;
    let mut victim = packed.arrives_as();
    let mut empty = position.empty() | packed.usual().from().bit();

    // The opponent's balance if the exchange went on to here, and the bounds that either side can
    // hold it to by stopping.
    let mut balance = 0;
    let mut least = 0;
    let mut most = i32::MAX;

    loop {
        let outranked = position.prey_of(victim) ^ position.kind(victim);
        let strong_enough = position.side(colour) & !(target | outranked);
        let captors = reachers(position, target, empty) & strong_enough;
        if captors == 0 {
            return if colour == opponent { least } else { most };
        }

        if colour == opponent {
            balance += value(victim);
            most = most.min(balance);
        } else {
            balance -= value(victim);
            least = least.max(balance.min(most));
        }
        if least >= most {
            return least;
        }

        // The least of the captors takes, and is the next victim.
        let mut origins = 0;
        for piece in Piece::ALL.into_iter().rev() {
            let of_kind = captors & position.kind(piece);
            victim = select_unpredictable(of_kind != 0, piece, victim);
            origins = select_unpredictable(of_kind != 0, of_kind, origins);
        }
        empty |= origins.first_bit();
        colour = colour.other();
    }
}

/// The pieces of both colours that can walk to `target` through `empty` squares.
#[inline(always)]
fn reachers(position: &Position, target: u64, empty: u64) -> u64 {
    let within_one = target.neighbours();
    let within_two = within_one | (within_one & empty).neighbours();
    let within_three = within_two | (within_two & empty).neighbours();
    let within_four = within_three | (within_three & empty).neighbours();

    let pawns_and_bears = within_one & (position.kind(Piece::Pawn) | position.kind(Piece::Bear));
    let wolves = within_two & position.kind(Piece::Wolf);
    let rabbits = within_three & position.kind(Piece::Rabbit);
    let squirrels = within_four & position.kind(Piece::Squirrel);

    // A piece that has already captured in the exchange has left its square empty.
    (pawns_and_bears | wolves | rabbits | squirrels) & !empty
}

#[cfg(test)]
mod tests {
    use oihan_baso::usual::Square;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, positions};

    fn value_on(position: &Position, square: Square) -> i32 {
        value(position.kind_on(square))
    }

    /// Plays the exchange out with the least piece each time. `None` if it ends the game, which an
    /// exchange ignores.
    fn played_out(position: &Position, target: Square) -> Option<i32> {
        if position.outcome().is_some() {
            return None;
        }

        let moves = position.legal_moves().into_iter();
        let captures = moves.filter(|mv| mv.to() == target && mv.promotion().is_none());
        let Some(least) = captures.min_by_key(|mv| (position.kind_on(mv.from()), mv.from())) else {
            return Some(0);
        };

        let lost = played_out(&position.play(least), target)?;
        Some((value_on(position, target) - lost).max(0))
    }

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn exchanges_equal_playing_them_out(position in positions()) {
            for mv in position.legal_moves().into_iter().filter(|&mv| is_capture(&position, mv)) {
                let after = position.play(mv);
                let Some(lost) = played_out(&after, mv.to()) else {
                    continue;
                };

                let promoted = value_on(&after, mv.to()) - value_on(&position, mv.from());
                let won = value_on(&position, mv.to()) + promoted;
                prop_assert_eq!(exchange(&position, PackedMove::new(&position, mv)), won - lost);
            }
        }
    }

    #[test]
    fn only_an_equal_or_greater_piece_recaptures() {
        let [pawn, squirrel, rabbit, ..] = VALUES;
        for (fen, expected) in [
            ("8/8/3s4/3p4/3p4/8/8/P2R4 w", pawn),
            ("7p/8/3w4/8/3p4/8/8/P2R4 w", pawn - rabbit),
            ("7p/8/3r4/8/2Bp4/8/8/P2S4 w", pawn),
            ("7p/8/8/3b4/2Wp4/8/8/P2S4 w", pawn - squirrel),
        ] {
            let position = fen.parse().unwrap();
            let packed = PackedMove::new(&position, "d1d4".parse().unwrap());
            assert_eq!(exchange(&position, packed), expected, "{fen}");
        }
    }
}
