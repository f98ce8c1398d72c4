//! Telling from random games whose side the features are seen from.
//!
//! A feature is *one-sided* if only one player's moves switch it on, and it stays on when the turn
//! passes, as "X on this square" does. "Mine on this square" does not stay on, and what both
//! players share, such as a heap of stones, is switched on by both.

use std::collections::BTreeMap;

use oihan_search::Error;

/// The features see the board from one side if the one-sided ones have this share of all the times
/// that a feature is switched on.
const ONE_SIDED_SHARE: f64 = 0.3;

#[derive(Default)]
struct Tally {
    /// The positions in which it is on, by side to move.
    seen: [usize; 2],
    /// The moves that switched it on, by player.
    switched_on: [usize; 2],
    /// A count of the moves is switched on at one ply only, and so always by the same player.
    first_ply: Option<usize>,
    has_other_plies: bool,
    /// The times that the turn passed while it was on, and that it then stayed on.
    passes: usize,
    stays: usize,
}

impl Tally {
    fn switches(&self) -> usize {
        self.switched_on.iter().sum()
    }

    fn is_one_sided(&self) -> bool {
        const FEWEST_SWITCHES: usize = 6;

        let has_owner = self.switches() >= FEWEST_SWITCHES && self.switched_on.contains(&0);
        has_owner && self.has_other_plies && 3 * self.stays > 2 * self.passes
    }
}

#[derive(Default)]
pub struct Viewpoint {
    tallies: BTreeMap<usize, Tally>,
    /// By side to move.
    positions: [usize; 2],
    /// The last position's features, and its side to move.
    last: (Vec<usize>, usize),
}

impl Viewpoint {
    /// Takes the sorted features of each position of a game in turn.
    pub fn observe(&mut self, features: Vec<usize>, player: usize, ply: usize) {
        let (before, mover) = &self.last;
        self.positions[player] += 1;

        for &feature in &features {
            let tally = self.tallies.entry(feature).or_default();
            tally.seen[player] += 1;
            if ply > 0 && before.binary_search(&feature).is_err() {
                tally.switched_on[*mover] += 1;
                tally.has_other_plies |= *tally.first_ply.get_or_insert(ply) != ply;
            }
        }

        for &feature in before.iter().filter(|_| ply > 0 && player != *mover) {
            let tally = self.tallies.entry(feature).or_default();
            tally.passes += 1;
            tally.stays += usize::from(features.binary_search(&feature).is_ok());
        }
        self.last = (features, player);
    }

    /// The feature that says whose turn it is, if the others see the board from one side.
    pub fn turn_feature(&self) -> Result<Option<usize>, Error> {
        let tallies = || self.tallies.values();
        if tallies().all(|tally| tally.seen == self.positions) && self.positions[1] > 0 {
            let what = if self.tallies.is_empty() {
                "nothing"
            } else {
                "the same"
            };
            let why =
                format!("features gave {what} for every position, so there is nothing to learn");
            return Err(Error::BrokenGame(why));
        }

        let all: usize = tallies().map(Tally::switches).sum();
        let one_sided = tallies().filter(|tally| tally.is_one_sided());
        if one_sided.map(Tally::switches).sum::<usize>() as f64 <= ONE_SIDED_SHARE * all as f64 {
            return Ok(None);
        }

        let [first, second] = self.positions;
        let marks_turn = |tally: &Tally| [[first, 0], [0, second]].contains(&tally.seen);
        match self.tallies.iter().find(|(_, tally)| marks_turn(tally)) {
            Some((&feature, _)) => Ok(Some(feature)),
            None => Err(Error::BrokenGame(
                "the features ignore the side to move: each player's pieces keep their numbers \
                 when the turn passes. Number them as the mover's and the opponent's, or add a \
                 feature that is on at one player's turn"
                    .into(),
            )),
        }
    }
}
