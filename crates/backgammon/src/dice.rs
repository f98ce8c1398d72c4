//! Rolls, and seeded streams of them.

use std::fmt;
use std::str::FromStr;

use oihan_text::quoted;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::error::trimmed;
use crate::{Error, Player};

/// A roll of two dice. Their order does not matter.
///
/// ```
/// use oihan_backgammon::Dice;
///
/// let dice: Dice = "1-3".parse()?;
/// assert_eq!(dice, Dice::new(3, 1)?);
/// assert_eq!(dice.ways(), 2);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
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
        for die in [first, second] {
            if !(1..=6).contains(&die) {
                return Err(Error::InvalidDice(format!("a die shows 1 to 6, not {die}")));
            }
        }
        Ok(Dice::ordered(first, second))
    }

    /// One of the 36 equally likely throws; `throw` is taken modulo 36.
    pub fn from_throw(throw: u64) -> Dice {
        let first = (throw % 6) as u8 + 1;
        let second = (throw / 6 % 6) as u8 + 1;
        Dice::ordered(first, second)
    }

    fn ordered(first: u8, second: u8) -> Dice {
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
        let is_separator = |byte: &u8| b"-,: ".contains(byte);

        match text.as_bytes() {
            [first @ b'0'..=b'9', between @ .., second @ b'0'..=b'9']
                if between.iter().all(is_separator) =>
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

/// Seeded dice. A seed and a stream number give the same throws on every machine and in every
/// release.
///
/// ```
/// use oihan_backgammon::DiceStream;
///
/// let mut first_game = DiceStream::new(7, 0);
/// let mut replayed = DiceStream::new(7, 0);
/// assert_eq!(first_game.roll(), replayed.roll());
/// ```
#[derive(Clone, Debug)]
pub struct DiceStream(Xoshiro256PlusPlus);

impl DiceStream {
    /// Streams of one seed are independent, so that games can be addressed by number.
    pub fn new(seed: u64, stream: u64) -> DiceStream {
        // Mixing twice keeps neighbouring seeds from sharing streams.
        let base = SplitMix64::seed_from_u64(seed).next_u64();
        let mixed = SplitMix64::seed_from_u64(base ^ stream).next_u64();
        DiceStream(Xoshiro256PlusPlus::seed_from_u64(mixed))
    }

    /// A uniform number in `0..bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        // The random word is a fraction of 2^64, and this is that fraction of `bound`.
        let scaled = u128::from(self.0.next_u64()) * u128::from(bound);
        (scaled >> 64) as u64
    }

    /// The next roll.
    pub fn roll(&mut self) -> Dice {
        Dice::from_throw(self.below(36))
    }

    /// One die for each player, thrown again on a tie. The higher die starts, and plays both.
    pub fn opening_roll(&mut self) -> (Player, Dice) {
        loop {
            let throw = self.below(36);
            let zeros_die = throw % 6;
            let ones_die = throw / 6;

            if zeros_die > ones_die {
                return (Player::Zero, Dice::from_throw(throw));
            }
            if ones_die > zeros_die {
                return (Player::One, Dice::from_throw(throw));
            }
        }
    }
}
