//! Bear-off databases. They take milliseconds to compute, so they are built on first use instead of being shipped.

pub mod one_sided;
pub mod two_sided;

use oihan_backgammon::Side;

/// Checkers on points 1 to 6.
type Home = [u8; 6];

/// `CHOOSE[n][k]`, for the sizes that [`rank`] needs.
const CHOOSE: [[u16; 7]; 22] = {
    let (mut table, mut n) = ([[1, 0, 0, 0, 0, 0, 0]; 22], 1);
    while n < 22 {
        let mut k = 1;
        while k < 7 {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The number of homes with at most this many checkers. They have the lowest ranks.
const fn homes_up_to(checkers: usize) -> usize {
    CHOOSE[checkers + 6][6] as usize
}

/// A dense index that every move lowers, so that tables can be filled in order.
#[inline]
fn rank(home: &Home) -> usize {
    let (mut behind, mut rank) = (0, 0);
    for (index, &count) in home.iter().rev().enumerate() {
        behind += usize::from(count);
        rank += usize::from(CHOOSE[behind + index][index + 1]);
    }
    rank
}

#[inline]
fn home_of(side: &Side) -> Home {
    std::array::from_fn(|index| side.counts()[index + 1])
}

/// Every home with at most this many checkers, by rank.
fn all_homes(checkers: u8) -> Vec<Home> {
    fn fill(homes: &mut [Home], home: &mut Home, point: usize, left: u8) {
        for count in 0..=left {
            home[point] = count;
            if point == 5 {
                homes[rank(home)] = *home
            } else {
                fill(homes, home, point + 1, left - count)
            }
        }
    }
    let mut homes = vec![[0; 6]; homes_up_to(checkers.into())];
    fill(&mut homes, &mut [0; 6], 0, checkers);
    homes
}

/// The homes that one die can lead to. An empty home stays empty.
#[inline]
fn after_die(home: Home, die: usize) -> impl Iterator<Item = Home> {
    let highest = home.iter().rposition(|&count| count > 0).unwrap_or(0);
    (highest.min(die - 1)..=highest)
        .filter(move |&from| home[from] > 0 || from == highest)
        .map(move |from| {
            let mut next = home;
            next[from] = next[from].saturating_sub(1);
            if from >= die {
                next[from - die] += 1;
            }
            next
        })
}
