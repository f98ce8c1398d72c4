//! One side's checkers once all are home, and the ways to move them.

use oihan_backgammon::{CHECKERS, Side};

pub const POINTS: usize = 6;

/// `CHOOSE[n][k]` is the binomial coefficient, for the sizes that [`Home::rank`] needs.
const CHOOSE: [[u16; POINTS + 1]; CHECKERS as usize + POINTS + 1] = {
    let mut table = [[1, 0, 0, 0, 0, 0, 0]; CHECKERS as usize + POINTS + 1];
    let mut n = 1;
    while n < table.len() {
        let mut k = 1;
        while k <= POINTS {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The checkers on points 1 to 6.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Home([u8; POINTS]);

impl Home {
    #[inline]
    pub fn of(side: &Side) -> Home {
        Home(std::array::from_fn(|index| side.counts()[index + 1]))
    }

    /// This many checkers on the six point.
    pub fn farthest(checkers: u8) -> Home {
        Home([0, 0, 0, 0, 0, checkers])
    }

    /// A dense index that every move lowers, so that tables can be filled in order.
    #[inline]
    pub fn rank(self) -> usize {
        let mut behind = 0;
        let mut rank = 0;
        for (index, count) in self.0.into_iter().rev().enumerate() {
            behind += usize::from(count);
            rank += usize::from(CHOOSE[behind + index][index + 1]);
        }
        rank
    }

    pub fn checkers(self) -> u8 {
        self.0.iter().sum()
    }

    pub fn pips(self) -> usize {
        let points = self.0.into_iter().zip(1..);
        points
            .map(|(count, point)| usize::from(count) * point)
            .sum()
    }

    /// The homes that can be reached by moving checkers forward, this one included.
    pub fn descendants(self) -> Vec<Home> {
        let mut homes = Vec::with_capacity(self.descendant_count());
        self.list_descendants(Home::default(), POINTS, 0, &mut homes);
        homes
    }

    /// Lists each way to fill the lowest `points` of `home`, with `spare` checkers still to come
    /// from the higher ones.
    fn list_descendants(self, mut home: Home, points: usize, spare: u8, homes: &mut Vec<Home>) {
        let Some(index) = points.checked_sub(1) else {
            return homes.push(home);
        };

        let available = spare + self.0[index];
        for count in 0..=available {
            home.0[index] = count;
            self.list_descendants(home, index, available - count, homes);
        }
    }

    /// The number of [`Home::descendants`], without listing them.
    pub fn descendant_count(self) -> usize {
        // A descendant has no more checkers on any point or behind it than this home has.
        // `ways[n]` counts those with `n` checkers on the points that have been looked at.
        let mut ways = [0; CHECKERS as usize + 1];
        ways[0] = 1;

        let mut behind = 0;
        for count in self.0.into_iter().rev() {
            behind += usize::from(count);
            for checkers in 1..=behind {
                ways[checkers] += ways[checkers - 1];
            }
        }
        ways.iter().sum()
    }

    /// The homes that one die can lead to. An empty home stays empty.
    #[inline]
    pub fn after_die(self, die: u8) -> impl Iterator<Item = Home> {
        let die = usize::from(die);
        let highest = self.0.iter().rposition(|&count| count > 0).unwrap_or(0);

        // A die can be played from its own point or above, or else from the highest.
        let sources = highest.min(die - 1)..=highest;
        sources
            .filter(move |&from| self.0[from] > 0 || from == highest)
            .map(move |from| {
                let mut next = self;
                next.0[from] = next.0[from].saturating_sub(1);
                if from >= die {
                    next.0[from - die] += 1;
                }
                next
            })
    }
}
