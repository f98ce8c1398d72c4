use oihan_backgammon::{Dice, DiceStream};

const STRATIFIED_ROLLS: u32 = 3;

/// The dice of one trial. Any 36 trials from a multiple of 36 have each throw once on each of the first three rolls,
/// and 1,296 have each pair of first and second throws once.
pub struct TrialDice {
    stream: DiceStream,
    seed: u64,
    number: u64,
    rolled: u32,
}

impl TrialDice {
    pub fn new(seed: u64, number: u64) -> TrialDice {
        TrialDice {
            stream: DiceStream::new(seed, number),
            seed,
            number,
            rolled: 0,
        }
    }

    pub fn roll(&mut self) -> Dice {
        self.rolled += 1;
        if self.rolled > STRATIFIED_ROLLS {
            return self.stream.roll();
        }
        // A seeded shuffle of the throws keeps any number of trials unbiased.
        let mut shuffler = DiceStream::new(self.seed, u64::MAX - u64::from(self.rolled));
        let mut throws: [u64; 36] = std::array::from_fn(|throw| throw as u64);
        for last in (1..36).rev() {
            throws.swap(last, shuffler.below(last as u64 + 1) as usize);
        }
        let digit_sum: u64 = (0..self.rolled)
            .map(|digit| self.number / 36u64.pow(digit))
            .sum();
        Dice::from_throw(throws[(digit_sum % 36) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_two_rolls_are_stratified() {
        let pair = |number| {
            let mut dice = TrialDice::new(7, number);
            (dice.roll(), dice.roll())
        };
        let pairs: Vec<_> = (0..1296).map(pair).collect();
        for (first, second) in Dice::ALL
            .into_iter()
            .flat_map(|first| Dice::ALL.map(|second| (first, second)))
        {
            assert_eq!(
                pairs
                    .iter()
                    .filter(|&&pair| pair == (first, second))
                    .count(),
                usize::from(first.ways() * second.ways())
            );
            assert_eq!(
                pairs[36..72].iter().filter(|pair| pair.1 == second).count(),
                usize::from(second.ways())
            );
        }
    }
}
