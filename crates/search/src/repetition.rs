//! Noticing that a line has come back to a position.

use crate::Game;
use crate::hashing::slot;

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

/// The sorted keys of the positions that the game's history has brought to the brink of a draw:
/// they draw if they occur once more.
pub fn on_the_brink<G: Game>(game: &G, position: &G::Position, earlier: &[u64]) -> Vec<u64> {
    let Some(needed) = game.repetitions_to_draw() else {
        return Vec::new();
    };

    let oldest = earlier
        .len()
        .saturating_sub(game.reversible_plies(position));
    let mut keys = earlier[oldest..].to_vec();
    keys.sort_unstable();

    keys.chunk_by(u64::eq)
        .filter(|occurrences| occurrences.len() + 1 >= needed as usize)
        .map(|occurrences| occurrences[0])
        .collect()
}
