use std::{fmt, str::FromStr};

use rand::{RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::Error;
use oihan_text::quoted;

use crate::error::trimmed;

/// A roll of two dice. Their order does not matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Dice {
    high: u8,
    low: u8,
}

impl Dice {
    /// The 21 distinct rolls: 11, 21, 22, 31 and so on up to 66.
    pub const ALL: [Dice; 21] = {
        let mut all = [Dice { high: 1, low: 1 }; 21];
        let mut index = 1;
        while index < 21 {
            let Dice { high, low } = all[index - 1];
            all[index] = if low == high {
                Dice {
                    high: high + 1,
                    low: 1,
                }
            } else {
                Dice { high, low: low + 1 }
            };
            index += 1;
        }
        all
    };

    /// Two dice from 1 to 6, in either order.
    pub fn new(first: u8, second: u8) -> Result<Dice, Error> {
        match [first, second]
            .into_iter()
            .find(|die| !(1..=6).contains(die))
        {
            Some(die) => Err(Error::InvalidDice(format!("a die shows 1 to 6, not {die}"))),
            None => Ok(Dice {
                high: first.max(second),
                low: first.min(second),
            }),
        }
    }

    /// One of the 36 equally likely throws; `throw` is taken modulo 36.
    pub fn from_throw(throw: u64) -> Dice {
        let (first, second) = ((throw % 6) as u8 + 1, (throw / 6 % 6) as u8 + 1);
        Dice {
            high: first.max(second),
            low: first.min(second),
        }
    }

    /// The larger die.
    pub const fn high(self) -> u8 {
        self.high
    }

    /// The smaller die.
    pub const fn low(self) -> u8 {
        self.low
    }

    /// Whether both dice show the same number.
    pub const fn is_double(self) -> bool {
        self.high == self.low
    }

    /// How many of the 36 throws give this roll.
    pub const fn ways(self) -> u8 {
        if self.is_double() { 1 } else { 2 }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.high, self.low)
    }
}

/// Reads `31`, `13`, `3-1`, `3,1` or `3 1`.
impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Dice, Error> {
        let text = trimmed(text).map_err(Error::InvalidDice)?;
        let separator = |byte: &u8| b"-,: ".contains(byte);
        match text.as_bytes() {
            [first @ b'0'..=b'9', between @ .., second @ b'0'..=b'9']
                if between.iter().all(separator) =>
            {
                Dice::new(first - b'0', second - b'0')
            }
            _ => Err(Error::InvalidDice(format!(
                "expected two digits such as 31, found {}",
                quoted(text)
            ))),
        }
    }
}

/// Seeded dice. A seed and a stream number give the same throws on every machine and in every release.
#[derive(Clone, Debug)]
pub struct DiceStream(Xoshiro256PlusPlus);

impl DiceStream {
    /// Streams of one seed are independent, so that games can be addressed by number.
    pub fn new(seed: u64, stream: u64) -> DiceStream {
        let base = SplitMix64::seed_from_u64(seed).next_u64();
        DiceStream(Xoshiro256PlusPlus::seed_from_u64(
            SplitMix64::seed_from_u64(base ^ stream).next_u64(),
        ))
    }

    /// A uniform number in `0..bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// The next roll.
    pub fn roll(&mut self) -> Dice {
        Dice::from_throw(self.below(36))
    }

    /// One die for each player, thrown again on a tie. The higher die starts, and plays both.
    pub fn opening_roll(&mut self) -> (crate::Player, Dice) {
        loop {
            let throw = self.below(36);
            match (throw % 6).cmp(&(throw / 6)) {
                std::cmp::Ordering::Greater => {
                    return (crate::Player::Zero, Dice::from_throw(throw));
                }
                std::cmp::Ordering::Less => return (crate::Player::One, Dice::from_throw(throw)),
                std::cmp::Ordering::Equal => {}
            }
        }
    }
}
