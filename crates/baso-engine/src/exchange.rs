//! What a capture wins.

use std::hint::select_unpredictable;

use oihan_baso::bitboard::neighbours;
use oihan_baso::{Colour, Piece, Position};

use crate::step::Step;

/// Rough worths, indexed by piece, in the proportions that self-play measures.
const VALUES: [i32; 5] = [100, 200, 320, 380, 130];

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

/// What `colour` wins by capturing `victim` on `target`, if that pays.
#[inline(always)]
fn recapture(
    position: &Position,
    mut colour: Colour,
    target: u64,
    mut empty: u64,
    mut victim: Piece,
) -> i32 {
    // The balance if the exchange went on to here, and the bounds that either side can hold it to by stopping.
    let (mut balance, mut least, mut most, first) = (0, 0, i32::MAX, colour);
    loop {
        let outranked = position.prey_of(victim) ^ position.kind(victim);
        let able =
            reachers(position, target, empty) & position.side(colour) & !(target | outranked);
        if able == 0 {
            return if colour == first { least } else { most };
        }
        if colour == first {
            balance += VALUES[victim as usize];
            most = most.min(balance);
        } else {
            balance -= VALUES[victim as usize];
            least = least.max(balance.min(most));
        }
        if least >= most {
            return least;
        }
        let mut origins = 0;
        for piece in Piece::ALL.into_iter().rev() {
            let of_kind = able & position.kind(piece);
            (victim, origins) =
                select_unpredictable(of_kind != 0, (piece, of_kind), (victim, origins));
        }
        (colour, empty) = (colour.other(), empty | origins & origins.wrapping_neg());
    }
}

/// What a capture wins once both sides have recaptured on its square for as long as that pays.
///
/// Unlike in chess, only an equal or greater piece can recapture, so each exchange climbs the ranks and soon ends.
#[inline(always)]
fn exchange(position: &Position, step: Step) -> i32 {
    let (from, to, arrived) = (step.mv().from(), step.mv().to(), step.arrives_as());
    let promotion = i32::from(step.promotes()) * (VALUES[arrived as usize] - VALUES[0]);
    let lost = recapture(
        position,
        position.turn().other(),
        to.bit(),
        position.empty() | from.bit(),
        arrived,
    );
    VALUES[position.kind_on(to) as usize] + promotion - lost
}

/// What a capture is expected to win. Pawns are worth more as they run out, and the last one is the game.
#[inline(always)]
pub fn gain(position: &Position, step: Step) -> i32 {
    let pawns = position.pieces(position.turn().other(), Piece::Pawn);
    let scarcity = [0, 1_000_000, 180, 120, 60, 0][(pawns.count_ones() as usize).min(5)];
    exchange(position, step) + scarcity * i32::from(pawns & step.mv().to().bit() != 0)
}

#[cfg(test)]
mod tests {
    use oihan_baso::Square;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, positions};

    /// Plays the exchange out with the least piece each time. `None` if it ends the game, which an exchange ignores.
    fn played_out(position: &Position, target: Square) -> Option<i32> {
        let captures = position
            .legal_moves()
            .into_iter()
            .filter(|mv| mv.to() == target && mv.promotion().is_none());
        match captures.min_by_key(|mv| (position.kind_on(mv.from()), mv.from())) {
            _ if position.outcome().is_some() => None,
            Some(mv) => Some(
                (VALUES[position.kind_on(target) as usize]
                    - played_out(&position.play(mv), target)?)
                .max(0),
            ),
            None => Some(0),
        }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn exchanges_equal_playing_them_out(position in positions()) {
            let worth = |position: &Position, square| VALUES[position.kind_on(square) as usize];
            for mv in position.legal_moves().into_iter().filter(|mv| position.piece_on(mv.to()).is_some()) {
                let after = position.play(mv);
                if let Some(lost) = played_out(&after, mv.to()) {
                    let won = worth(&position, mv.to()) + worth(&after, mv.to()) - worth(&position, mv.from());
                    prop_assert_eq!(exchange(&position, Step::new(&position, mv)), won - lost);
                }
            }
        }
    }

    #[test]
    fn only_an_equal_or_greater_piece_recaptures() {
        let gain = |fen: &str| {
            let position = fen.parse().unwrap();
            exchange(&position, Step::new(&position, "d1d4".parse().unwrap()))
        };
        let [pawn, squirrel, rabbit, ..] = VALUES;
        assert_eq!(gain("8/8/3s4/3p4/3p4/8/8/P2R4 w"), pawn);
        assert_eq!(gain("7p/8/3w4/8/3p4/8/8/P2R4 w"), pawn - rabbit);
        assert_eq!(gain("7p/8/3r4/8/2Bp4/8/8/P2S4 w"), pawn);
        assert_eq!(gain("7p/8/8/3b4/2Wp4/8/8/P2S4 w"), pawn - squirrel);
    }
}
