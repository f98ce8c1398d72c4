//! Noticing that a line has come back to a position.

use crate::Game;
use crate::hashing::{slot, tagged};

/// Far more than a line has positions, and small enough to stay in the fastest cache.
const SLOTS: usize = 1024;

/// Counts the positions of the current line by their slot. Unless two share one, nothing repeats,
/// so the line itself seldom needs to be read.
pub struct PathFilter([u32; SLOTS]);

impl PathFilter {
    pub fn new() -> PathFilter {
        PathFilter([0; SLOTS])
    }

    #[inline(always)]
    pub fn enter(&mut self, key: u64) {
        self.0[slot(key, SLOTS)] += 1;
    }

    #[inline(always)]
    pub fn leave(&mut self, key: u64) {
        self.0[slot(key, SLOTS)] -= 1;
    }

    /// No fewer than the times that `key` is on the line.
    #[inline(always)]
    pub fn count(&self, key: u64) -> u32 {
        self.0[slot(key, SLOTS)]
    }
}

/// What the game so far means for a search.
#[derive(Clone, Default)]
pub struct History {
    /// The sorted keys of the positions that draw if they occur once more.
    drawn: Vec<u64>,
    /// The game has a rule on repetitions, or has come back to the position being searched.
    pub shows_cycles: bool,
}

impl History {
    /// `earlier` has the keys of the positions before `position`, oldest first.
    pub fn new<G: Game>(game: &G, position: &G::Position, earlier: &[u64]) -> History {
        let reach = game.reversible_plies(position);
        let mut history = History::among(game, earlier, reach);
        history.shows_cycles |= last(earlier, reach).contains(&game.key(position));
        history
    }

    /// The history of the last `reach` of these keys.
    pub fn among<G: Game>(game: &G, keys: &[u64], reach: usize) -> History {
        let Some(needed) = game.repetitions_to_draw() else {
            return History::default();
        };

        let mut keys = last(keys, reach).to_vec();
        keys.sort_unstable();
        let drawn = keys
            .chunk_by(u64::eq)
            .filter(|occurrences| occurrences.len() + 1 >= needed as usize)
            .map(|occurrences| occurrences[0]);

        History {
            drawn: drawn.collect(),
            shows_cycles: true,
        }
    }

    /// Whether some position would draw by occurring once more. A win that the game knows of may
    /// then be spoilt.
    #[inline(always)]
    pub fn has_draws(&self) -> bool {
        !self.drawn.is_empty()
    }

    #[inline(always)]
    pub fn draws(&self, key: u64) -> bool {
        self.drawn.binary_search(&key).is_ok()
    }

    /// The `fingerprint` of a game and a position, with these draws too.
    pub fn added_to(&self, fingerprint: u64) -> u64 {
        self.drawn.iter().copied().fold(fingerprint, tagged)
    }

    /// Whether what was proved after one history holds after the other.
    pub fn has_same_draws(&self, other: &History) -> bool {
        self.drawn == other.drawn
    }
}

fn last(keys: &[u64], count: usize) -> &[u64] {
    &keys[keys.len().saturating_sub(count)..]
}
