//! The dice of a rollout.

use oihan_backgammon::{Dice, DiceStream};

/// The rolls at the start of each trial that are shared out evenly. Later ones are random.
const STRATIFIED_ROLLS: usize = 3;

const THROWS: u64 = 36;

/// The dice of every trial. Any 36 trials from a multiple of 36 have each throw once on each of the
/// first three rolls, and 1,296 have each pair of first and second throws once.
pub struct RolloutDice {
    seed: u64,
    /// The throws of each stratified roll. Shuffling them keeps any number of trials unbiased.
    throws: [[Dice; THROWS as usize]; STRATIFIED_ROLLS],
}

impl RolloutDice {
    pub fn new(seed: u64) -> RolloutDice {
        // Trials take their streams from the bottom, and these shuffles from the top.
        let shuffler = |roll: usize| DiceStream::new(seed, u64::MAX - 1 - roll as u64);
        RolloutDice {
            seed,
            throws: std::array::from_fn(|roll| shuffled_throws(shuffler(roll))),
        }
    }

    /// The rolls of the trial with this number.
    pub fn of_trial(&self, number: u64) -> impl FnMut() -> Dice {
        let mut stream = DiceStream::new(self.seed, number);
        let mut stratified = self.throws.iter();

        // Summing the number's digits in base 36 makes every roll change from one trial to the
        // next.
        let mut higher_digits = number;
        let mut digit_sum = 0;
        move || match stratified.next() {
            Some(throws) => {
                digit_sum += higher_digits;
                higher_digits /= THROWS;
                throws[(digit_sum % THROWS) as usize]
            }
            None => stream.roll(),
        }
    }
}

fn shuffled_throws(mut shuffler: DiceStream) -> [Dice; THROWS as usize] {
    let mut throws = std::array::from_fn(|throw| Dice::from_throw(throw as u64));
    for last in (1..THROWS).rev() {
        throws.swap(last as usize, shuffler.below(last + 1) as usize);
    }
    throws
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_two_rolls_are_stratified() {
        let dice = RolloutDice::new(7);
        let starts: Vec<[Dice; 2]> = (0..1296)
            .map(|number| dice.of_trial(number))
            .map(|mut roll| [roll(), roll()])
            .collect();

        for second in Dice::ALL {
            let in_one_round = starts[36..72].iter().filter(|start| start[1] == second);
            assert_eq!(in_one_round.count(), second.ways().into());

            for first in Dice::ALL {
                let in_all = starts.iter().filter(|&&start| start == [first, second]);
                assert_eq!(in_all.count(), (first.ways() * second.ways()).into());
            }
        }
    }
}
