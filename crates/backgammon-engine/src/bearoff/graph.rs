//! Every home that one side can pass through, and the rolls that lead from one to another.

use oihan_backgammon::Dice;
use smallvec::{SmallVec, smallvec};

use super::home::Home;

/// Places in a graph. Few rolls can be played in more ways than fit here without allocating.
type Places = SmallVec<[u16; 12]>;

/// The place of the empty home.
pub const FINISH: usize = 0;

/// Homes are known by their place in the order of their pips, so every roll leads to a lower one.
pub struct Graph {
    homes: Vec<Home>,
    /// The place of each rank.
    places: Vec<u16>,
    /// For each home, where each of [`Dice::ALL`] can lead.
    ends: Vec<[Places; 21]>,
}

impl Graph {
    pub fn from(start: Home) -> Graph {
        let mut homes = start.descendants();
        homes.sort_by_cached_key(|home| home.pips());

        let mut places = vec![0; start.rank() + 1];
        for (home, place) in homes.iter().zip(0..) {
            places[home.rank()] = place;
        }

        let after_die =
            |home: &Home, die| home.after_die(die).map(|end| places[end.rank()]).collect();
        let steps: Vec<[Places; 6]> = homes
            .iter()
            .map(|home| [1, 2, 3, 4, 5, 6].map(|die| after_die(home, die)))
            .collect();
        let ends = (0..homes.len() as u16)
            .map(|place| Dice::ALL.map(|dice| after_roll(&steps, place, dice)))
            .collect();

        Graph {
            homes,
            places,
            ends,
        }
    }

    pub fn homes(&self) -> &[Home] {
        &self.homes
    }

    #[inline]
    pub fn place(&self, home: Home) -> usize {
        self.places[home.rank()].into()
    }

    /// The mean over all throws of the least of `values` among the places that the throw can reach
    /// from `place`. Each of the `N` numbers is taken on its own.
    #[inline(always)]
    pub fn mean_of_least<const N: usize>(
        &self,
        place: usize,
        values: impl Fn(usize) -> [f32; N],
    ) -> [f32; N] {
        let mut totals = [0.0; N];
        for (dice, ends) in Dice::ALL.iter().zip(&self.ends[place]) {
            let mut least = [f32::MAX; N];
            for &end in ends {
                for (least, value) in least.iter_mut().zip(values(end.into())) {
                    // Unlike `min`, this is one SIMD instruction.
                    *least = if value < *least { value } else { *least };
                }
            }

            for (total, least) in totals.iter_mut().zip(least) {
                *total += f32::from(dice.ways()) * least;
            }
        }

        for total in &mut totals {
            *total /= 36.0;
        }
        totals
    }
}

/// `steps` has the places that each die leads to from each place.
fn after_roll(steps: &[[Places; 6]], place: u16, dice: Dice) -> Places {
    let step = |starts: Places, &die: &u8| {
        let from = |&start: &u16| &steps[usize::from(start)][usize::from(die) - 1];
        distinct(starts.iter().flat_map(from).copied().collect())
    };
    let in_order = |order: &[u8]| order.iter().fold(smallvec![place], step);

    if dice.is_double() {
        return in_order(&[dice.high(); 4]);
    }

    let mut ends = in_order(&[dice.high(), dice.low()]);
    ends.extend(in_order(&[dice.low(), dice.high()]));
    distinct(ends)
}

fn distinct(mut places: Places) -> Places {
    places.sort_unstable();
    places.dedup();
    places
}
