//! For every home of up to 15 checkers, the chance of needing each number of rolls to bear off,
//! when each roll is played to need the fewest on average.

use std::sync::LazyLock;

use oihan_backgammon::{Board, CHECKERS, Dice};
use oihan_nn::{Level, dispatch};

use super::home::Home;
use crate::Probabilities;

/// Fifteen checkers on the six point need 30 rolls of 2-1.
const MAX_ROLLS: usize = 32;

/// Chances this small change no result, and would soon become slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-15;

const FACES: usize = 6;

/// The chance of needing exactly each number of rolls.
type Distribution = [f32; MAX_ROLLS];

/// By the rank of the home.
static DISTRIBUTIONS: LazyLock<Vec<Distribution>> =
    LazyLock::new(|| dispatch!(Level::best(), |_| compute()));

/// A home's mean number of rolls and its rank, packed so that the least number is the best home.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Choice(u64);

impl Choice {
    const WORST: Choice = Choice(u64::MAX);

    #[inline(always)]
    fn new(mean_rolls: f32, rank: usize) -> Choice {
        // The bits of positive floats sort as the floats do.
        Choice(u64::from(mean_rolls.to_bits()) << 32 | rank as u64)
    }

    #[inline(always)]
    fn mean_rolls(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn rank(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The best homes within reach of one home. With these, the best play of a whole roll is found by
/// trying only its first step.
#[derive(Clone, Copy, Default)]
struct Reach {
    itself: Choice,
    /// By the face of the die: after playing it once, twice and three times.
    once: [Choice; FACES],
    twice: [Choice; FACES],
    thrice: [Choice; FACES],
}

/// The best plays from one home.
struct BestPlays {
    reach: Reach,
    /// By the face that is played first, and then the other face.
    by_roll: [[Choice; FACES]; FACES],
}

impl BestPlays {
    /// `known` must have every home of a lower rank.
    #[inline(always)]
    fn find(home: Home, known: &[Reach]) -> BestPlays {
        let mut by_roll = [[Choice::WORST; FACES]; FACES];
        let mut reach = Reach {
            itself: Choice::WORST,
            once: [Choice::WORST; FACES],
            twice: [Choice::WORST; FACES],
            thrice: [Choice::WORST; FACES],
        };

        for (face, by_other_face) in by_roll.iter_mut().enumerate() {
            for next in home.after_die(face as u8 + 1) {
                let next = &known[next.rank()];
                reach.once[face] = reach.once[face].min(next.itself);
                reach.twice[face] = reach.twice[face].min(next.once[face]);
                reach.thrice[face] = reach.thrice[face].min(next.twice[face]);

                for (other, best) in by_other_face.iter_mut().enumerate() {
                    let rest = if other == face {
                        next.thrice[face]
                    } else {
                        next.once[other]
                    };
                    *best = rest.min(*best);
                }
            }
        }
        BestPlays { reach, by_roll }
    }

    #[inline(always)]
    fn of_roll(&self, dice: Dice) -> Choice {
        let high = usize::from(dice.high() - 1);
        let low = usize::from(dice.low() - 1);
        self.by_roll[high][low].min(self.by_roll[low][high])
    }
}

fn homes_by_rank() -> Vec<Home> {
    let all = Home::farthest(CHECKERS).descendants();
    let mut homes = vec![Home::default(); all.len()];
    for home in all {
        homes[home.rank()] = home;
    }
    homes
}

#[inline(always)]
fn compute() -> Vec<Distribution> {
    let homes = homes_by_rank();
    let mut known = vec![Reach::default(); homes.len()];
    let mut distributions = vec![[0.0; MAX_ROLLS]; homes.len()];

    // The empty home needs no roll.
    distributions[0][0] = 1.0;

    for (rank, &home) in homes.iter().enumerate().skip(1) {
        let best = BestPlays::find(home, &known);

        let mut total_rolls = 0.0;
        let mut totals = [0.0; MAX_ROLLS];
        for dice in Dice::ALL {
            let choice = best.of_roll(dice);
            let ways = f32::from(dice.ways());
            total_rolls += ways * choice.mean_rolls();
            for (total, chance) in totals.iter_mut().zip(&distributions[choice.rank()]) {
                *total += ways * chance;
            }
        }

        // This home needs one roll more than those that it leads to.
        for (chance, total) in distributions[rank][1..].iter_mut().zip(totals) {
            *chance = if total < NEGLIGIBLE {
                0.0
            } else {
                total / 36.0
            };
        }
        known[rank] = Reach {
            itself: Choice::new(1.0 + total_rolls / 36.0, rank),
            ..best.reach
        };
    }
    distributions
}

/// The rolls that a home needs on average.
pub(super) fn mean_rolls(home: Home) -> f32 {
    let chances = DISTRIBUTIONS[home.rank()].iter().zip(0u8..);
    chances
        .map(|(chance, rolls)| chance * f32::from(rolls))
        .sum()
}

/// Whether playing `dice` in this order can take a checker off from a full home.
fn bears_off(home: Home, dice: &[u8]) -> bool {
    let Some((&die, rest)) = dice.split_first() else {
        return false;
    };
    home.after_die(die)
        .any(|next| next.checkers() < CHECKERS || bears_off(next, rest))
}

/// The rolls needed to take a first checker off from a full home, playing for that alone. Two
/// always suffice.
fn first_off(home: Home) -> [f32; 3] {
    let succeeds = |dice: &Dice| match (dice.high(), dice.low()) {
        (high, low) if high == low => bears_off(home, &[high; 4]),
        (high, low) => bears_off(home, &[high, low]) || bears_off(home, &[low, high]),
    };

    let ways: u8 = Dice::ALL.into_iter().filter(succeeds).map(Dice::ways).sum();
    [0.0, f32::from(ways) / 36.0, f32::from(36 - ways) / 36.0]
}

/// The chances that the player who rolls first finishes first, and last.
struct Race {
    won: f32,
    lost: f32,
}

impl Race {
    /// Each distribution is of the rolls that one player needs.
    #[inline]
    fn between(first: &[f32], second: &[f32]) -> Race {
        let mut race = Race {
            won: 0.0,
            lost: 0.0,
        };
        let mut first_is_done = 0.0;
        let mut second_is_done = 0.0;

        for (&first_finishes, &second_finishes) in first.iter().zip(second) {
            first_is_done += first_finishes;
            race.won += second_finishes * first_is_done;
            race.lost += first_finishes * second_is_done;
            second_is_done += second_finishes;
        }
        race
    }
}

/// The chances of the player on roll when both sides are home.
pub fn probabilities(board: &Board) -> Probabilities {
    let mover = Home::of(board.mover());
    let opponent = Home::of(board.opponent());
    let movers_rolls = &DISTRIBUTIONS[mover.rank()];
    let opponents_rolls = &DISTRIBUTIONS[opponent.rank()];

    let race = Race::between(movers_rolls, opponents_rolls);
    let mut chances = Probabilities {
        win: race.won / (race.won + race.lost),
        ..Probabilities::default()
    };

    // A gammon must be won before the loser's second roll.
    if board.opponent().off() == 0 && movers_rolls[1] + movers_rolls[2] > 0.0 {
        let gammon = Race::between(movers_rolls, &first_off(opponent)).won;
        chances.win_gammon = gammon.min(chances.win);
    }
    if board.mover().off() == 0 && opponents_rolls[1] > 0.0 {
        chances.lose_gammon = Race::between(&first_off(mover), opponents_rolls).lost;
    }
    chances
}
