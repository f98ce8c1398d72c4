//! What is known of a position near the end without a search.

use std::hint::select_unpredictable;

use super::bitboards::{flips, isolated, last_flips, stable};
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
        2 => return Some(last_two(sides, empty, target)),
        3 => return Some(last_three(position, target)),
        _ => {}
    }

    // Stable discs seldom settle a low target.
    let most_beside = |kept: u64| SQUARES - 2 * kept.count_ones() as i32;
    let is_enough = |kept: u64| most_beside(kept) < target;
    if target <= 2 * count - 4 || !is_enough(position.other) {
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

/// A bound for `own`, who is to move, on one side of the target.
#[inline(always)]
fn last_two([own, other]: [u64; 2], empty: u64, target: i32) -> i32 {
    match best_of_two([own, other], empty, target) {
        NO_MOVE => match best_of_two([other, own], empty, 1 - target) {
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
fn best_of_two([own, other]: [u64; 2], empty: u64, target: i32) -> i32 {
    let first = empty & empty.wrapping_neg();
    let mut best = NO_MOVE;
    for square in [first, empty ^ first] {
        let flips = flips(own, other, square.trailing_zeros() as u8);
        if flips != 0 {
            let after = [other ^ flips, own | square | flips];
            best = best.max(-last_square(after, empty ^ square));
            if best >= target {
                break;
            }
        }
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
    let isolated = isolated(empty);
    let mut best = NO_MOVE;
    while squares != 0 && best < target {
        let square = first_among(squares, [isolated]);
        let disc = 1 << square;
        squares ^= disc;

        let flips = flips(own, other, square);
        let after = [other ^ flips, own | disc | flips];
        best = best.max(-last_two(after, empty ^ disc, 1 - target));
    }
    sign * best
}

/// Where a move is likely to be good, most telling first. The opponent has no answer near an
/// isolated square, may have none in an odd quarter, and can never turn a corner over.
#[inline(always)]
pub fn preferred_squares(empty: u64) -> [u64; 3] {
    [isolated(empty), odd_quarters(empty), CORNERS]
}

/// The first of the `squares` that is in as many of the `preferred` sets as can be, taken in order.
#[inline(always)]
pub fn first_among<const SETS: usize>(mut squares: u64, preferred: [u64; SETS]) -> u8 {
    for set in preferred {
        squares = select_unpredictable(squares & set != 0, squares & set, squares);
    }
    squares.trailing_zeros() as u8
}

/// The quarters of the board that have an odd number of `empty` squares.
#[inline(always)]
fn odd_quarters(empty: u64) -> u64 {
    const FIRST_SQUARES: u64 = 0x0000_0011_0000_0011;
    const QUARTER: u64 = 0x0f0f_0f0f;

    let mut parities = empty ^ empty >> 1;
    parities ^= parities >> 2;
    parities ^= parities >> 8;
    parities ^= parities >> 16;
    (parities & FIRST_SQUARES) * QUARTER
}
