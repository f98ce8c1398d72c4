//! What is known of a position near the end without a search.

use std::hint::select_unpredictable;

use super::bitboards::{flips, last_flips, stable};
use super::{CORNERS, Position};

const SQUARES: i32 = 64;

const NO_MOVE: i32 = i32::MIN;

#[inline(always)]
pub fn cutoff(position: &Position, target: i32) -> Option<i32> {
    let empty = position.empty();
    let count = empty.count_ones() as i32;
    let sides = [position.own, position.other];
    match count {
        1 => return Some(last_square(sides, empty)),
        2 => return Some(last_two(sides, empty)),
        3 => return Some(last_three(position, target)),
        _ => {}
    }

    // Stable discs seldom settle a low target, and there are few without a corner.
    let most_beside = |kept: u64| SQUARES - 2 * kept.count_ones() as i32;
    let is_enough = |kept: u64| most_beside(kept) < target;
    if target <= 2 * count || !is_enough(position.other) || position.other & CORNERS == 0 {
        return None;
    }
    let kept = stable(position.other, empty);
    is_enough(kept).then(|| most_beside(kept))
}

/// The final score of `own`, who is to move.
#[inline(always)]
fn last_square([own, other]: [u64; 2], empty: u64) -> i32 {
    let square = empty.trailing_zeros() as u8;
    let lead = 2 * own.count_ones() as i32 - (SQUARES - 1);
    let gain = |flips: u8| 2 * i32::from(flips) + 1;

    let [ours, theirs] = [own, other].map(|discs| last_flips(discs, square));
    let after_pass = select_unpredictable(theirs == 0, lead + lead.signum(), lead - gain(theirs));
    select_unpredictable(ours == 0, after_pass, lead + gain(ours))
}

/// The final score of `own`, who is to move. Working out both orders is faster than branching.
#[inline(always)]
fn last_two([own, other]: [u64; 2], empty: u64) -> i32 {
    match best_of_two([own, other], empty) {
        NO_MOVE => match best_of_two([other, own], empty) {
            NO_MOVE => {
                let lead = 2 * own.count_ones() as i32 - (SQUARES - 2);
                lead + 2 * lead.signum()
            }
            theirs => -theirs,
        },
        ours => ours,
    }
}

#[inline(always)]
fn best_of_two([own, other]: [u64; 2], empty: u64) -> i32 {
    let first = empty & empty.wrapping_neg();
    let mut best = NO_MOVE;
    for square in [first, empty ^ first] {
        let flips = flips(own, other, square.trailing_zeros() as u8);
        let score = -last_square([other ^ flips, own | square | flips], empty ^ square);
        best = best.max(select_unpredictable(flips == 0, NO_MOVE, score));
    }
    best
}

/// A bound on one side of the target.
#[inline(always)]
fn last_three(position: &Position, target: i32) -> i32 {
    let Position {
        own,
        other,
        playable,
        ..
    } = *position;

    // The game is not over, so one of the players can move.
    let (sign, [own, other], mut squares, target) = match playable {
        0 => (-1, [other, own], super::playable(other, own), 1 - target),
        _ => (1, [own, other], playable, target),
    };

    let empty = position.empty();
    let odd = odd_quarters(empty);
    let mut best = NO_MOVE;
    while squares != 0 && best < target {
        let square = next_square(squares, odd);
        let disc = 1 << square;
        squares ^= disc;

        let flips = flips(own, other, square);
        best = best.max(-last_two([other ^ flips, own | disc | flips], empty ^ disc));
    }
    sign * best
}

/// The first of the `squares` that is in an `odd` quarter, or else the first of all.
#[inline(always)]
pub fn next_square(squares: u64, odd: u64) -> u8 {
    select_unpredictable(squares & odd != 0, squares & odd, squares).trailing_zeros() as u8
}

/// The quarters of the board that have an odd number of `empty` squares.
#[inline(always)]
pub fn odd_quarters(empty: u64) -> u64 {
    const FIRST_SQUARES: u64 = 0x0000_0011_0000_0011;
    const QUARTER: u64 = 0x0f0f_0f0f;

    let mut parities = empty ^ empty >> 1;
    parities ^= parities >> 2;
    parities ^= parities >> 8;
    parities ^= parities >> 16;
    (parities & FIRST_SQUARES) * QUARTER
}
