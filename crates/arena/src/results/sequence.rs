//! Feeding a sequential test. It takes the pairs in order, so that short games do not count sooner
//! and the test ends at the same pair on any number of threads.

use super::pairs::{Counted, Pair};
use crate::stats::{Pentanomial, Sprt, SprtState};

/// After this many repeated pairs in a row, more games are not expected to bring anything new.
const MAX_REPEATS_IN_A_ROW: u32 = 50;

pub struct Sequence {
    sprt: Sprt,
    pub state: SprtState,
    /// The number of the pair that it is waiting for.
    pub next_pair: u64,
    counted: Counted,
    pentanomial: Pentanomial,
    repeats_in_a_row: u32,
}

impl Sequence {
    pub fn new(sprt: Sprt) -> Sequence {
        Sequence {
            sprt,
            state: sprt.state(&Pentanomial::default()),
            next_pair: 0,
            counted: Counted::default(),
            pentanomial: Pentanomial::default(),
            repeats_in_a_row: 0,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.state.accepted.is_some() || self.state.exhausted
    }

    pub fn add(&mut self, pair: Pair) {
        self.next_pair += 1;

        if self.counted.admit(pair) {
            self.repeats_in_a_row = 0;
            self.pentanomial.add(pair.score());
            self.state = self.sprt.state(&self.pentanomial);
        } else {
            self.repeats_in_a_row += 1;
            self.state.exhausted = self.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW;
        }
    }
}
