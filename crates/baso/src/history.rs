//! The positions that a game has been through.

use std::collections::BTreeMap;

use crate::{Move, Position};

#[derive(Clone, Debug)]
pub struct History {
    /// The start, then the position after each move.
    positions: Vec<Position>,
    /// By key, how often each position has occurred. Looking back through the game instead would
    /// make a long game take quadratic time.
    counts: BTreeMap<u64, u32>,
}

impl History {
    /// The history of legal `moves` from `start`.
    pub fn replay(start: Position, moves: &[Move]) -> History {
        let mut history = History {
            positions: Vec::with_capacity(moves.len() + 1),
            counts: BTreeMap::new(),
        };

        history.push(start);
        for &mv in moves {
            history.push(history.current().play(mv));
        }
        history
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn current(&self) -> &Position {
        self.positions.last().expect("the start is never popped")
    }

    /// Returns how often the position has now occurred.
    pub fn push(&mut self, position: Position) -> u32 {
        self.positions.push(position);

        let count = self.counts.entry(position.key()).or_default();
        *count += 1;
        *count
    }

    pub fn pop(&mut self) {
        let key = self.current().key();
        self.positions.pop();
        self.counts.entry(key).and_modify(|count| *count -= 1);
    }
}
