//! For every home of up to 15 checkers, the chance of needing each number of rolls to bear off, when each roll is
//! played to minimise the mean.

use std::sync::LazyLock;

use oihan_backgammon::{Board, CHECKERS, Dice, Side};
use oihan_nn::{Level, dispatch};

use super::{Home, after_die, all_homes, home_of, rank};
use crate::Probabilities;

/// Fifteen checkers on the six point need 30 rolls of 2-1.
const MAX_ROLLS: usize = 32;

/// The chance of needing exactly each number of rolls.
type Distribution = [f32; MAX_ROLLS];

static DISTRIBUTIONS: LazyLock<Vec<Distribution>> =
    LazyLock::new(|| dispatch!(Level::best(), |_| compute()));

/// A home and its mean number of rolls. The mean's bits come first, so that the smallest number is the best home.
type Choice = u64;

#[inline(always)]
fn compute() -> Vec<Distribution> {
    let homes = all_homes(CHECKERS);
    let mut distributions = vec![[0.0; MAX_ROLLS]; homes.len()];
    distributions[0][0] = 1.0;
    // `best[home][n][die]` is the best home reached by playing that die `n + 1` times.
    let mut best = vec![[[0 as Choice; 6]; 3]; homes.len()];
    let mut choices = vec![0 as Choice; homes.len()];
    for (index, &home) in homes.iter().enumerate().skip(1) {
        let mut by_roll = [[Choice::MAX; 6]; 6];
        let mut own = [[Choice::MAX; 6]; 3];
        for die in 0..6 {
            for next in after_die(home, die + 1).map(|next| rank(&next)) {
                let then = &best[next];
                for (times, choice) in [choices[next], then[0][die], then[1][die]]
                    .into_iter()
                    .enumerate()
                {
                    own[times][die] = own[times][die].min(choice);
                }
                for other in 0..6 {
                    by_roll[die][other] =
                        by_roll[die][other].min(then[if other == die { 2 } else { 0 }][other]);
                }
            }
        }
        let (mut sum, mut mean) = ([0.0; MAX_ROLLS], 0.0);
        for dice in Dice::ALL {
            let (high, low) = (usize::from(dice.high() - 1), usize::from(dice.low() - 1));
            let (choice, ways) = (
                by_roll[high][low].min(by_roll[low][high]),
                f32::from(dice.ways()),
            );
            mean += ways * f32::from_bits((choice >> 32) as u32);
            for (sum, chance) in sum.iter_mut().zip(&distributions[choice as u32 as usize]) {
                *sum += ways * chance;
            }
        }
        for (chance, sum) in distributions[index][1..].iter_mut().zip(sum) {
            // Chances this small change no result, and would soon become slow subnormal numbers.
            *chance = if sum < 1e-15 { 0.0 } else { sum / 36.0 };
        }
        choices[index] = Choice::from((1.0f32 + mean / 36.0).to_bits()) << 32 | index as Choice;
        best[index] = own;
    }
    distributions
}

/// The rolls needed to take a first checker off from a full home, playing for that alone. Two always suffice.
fn first_off(home: &Home) -> [f32; 3] {
    fn bears_off(home: Home, dice: &[u8]) -> bool {
        let Some((&die, rest)) = dice.split_first() else {
            return false;
        };
        after_die(home, die.into())
            .any(|next| next.iter().sum::<u8>() < CHECKERS || bears_off(next, rest))
    }
    let succeeds = |dice: &&Dice| match (dice.high(), dice.low()) {
        (high, low) if high == low => bears_off(*home, &[high; 4]),
        (high, low) => bears_off(*home, &[high, low]) || bears_off(*home, &[low, high]),
    };
    let ways: u8 = Dice::ALL
        .iter()
        .filter(succeeds)
        .map(|dice| dice.ways())
        .sum();
    [0.0, f32::from(ways) / 36.0, f32::from(36 - ways) / 36.0]
}

/// The chances that a player who needs `first` rolls, and rolls first, finishes before and after one who needs `second`.
#[inline]
fn race(first: &[f32], second: &[f32]) -> (f32, f32) {
    let (mut wins, mut losses, mut first_done, mut second_done) = (0.0, 0.0, 0.0, 0.0);
    for (&first, &second) in first.iter().zip(second) {
        first_done += first;
        wins += second * first_done;
        losses += first * second_done;
        second_done += second;
    }
    (wins, losses)
}

/// The chances of the player on roll when both sides are home.
pub fn probabilities(board: &Board) -> Probabilities {
    let rolls = |side: &Side| &DISTRIBUTIONS[rank(&home_of(side))];
    let (mover, opponent) = (rolls(board.mover()), rolls(board.opponent()));
    let (wins, losses) = race(mover, opponent);
    let mut chances = Probabilities {
        win: wins / (wins + losses),
        ..Probabilities::default()
    };
    if board.opponent().off() == 0 && mover[1] + mover[2] > 0.0 {
        chances.win_gammon = race(mover, &first_off(&home_of(board.opponent())))
            .0
            .min(chances.win);
    }
    if board.mover().off() == 0 && opponent[1] > 0.0 {
        chances.lose_gammon = race(&first_off(&home_of(board.mover())), opponent).1;
    }
    chances
}
