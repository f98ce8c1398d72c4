//! The positions that a game has been through.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{AnyPosition, MoveFor};

#[derive(Clone, Debug)]
pub struct History<P> {
    current: P,
    /// By key, how often each position has occurred. Looking back through the game instead would
    /// make a long game take quadratic time.
    counts: BTreeMap<u64, u32>,
    /// The start, then the position after each move. Reading a game does not need them, and they
    /// take many times the memory of its text.
    positions: OnceLock<Vec<P>>,
}

impl<P: AnyPosition> History<P> {
    /// The history of legal `moves` from `start`.
    pub fn replay(start: &P, moves: &[MoveFor<P>]) -> History<P> {
        let mut history = History {
            current: start.clone(),
            counts: BTreeMap::from([(start.state().key(), 1)]),
            positions: OnceLock::new(),
        };

        for &mv in moves {
            history.push(history.current.play(mv));
        }
        history
    }

    pub fn current(&self) -> &P {
        &self.current
    }

    /// Every position of the game, which is `moves` from `start`.
    pub fn positions(&self, start: &P, moves: &[MoveFor<P>]) -> &[P] {
        self.positions.get_or_init(|| {
            let mut positions = Vec::with_capacity(moves.len() + 1);
            positions.push(start.clone());
            for (ply, &mv) in moves.iter().enumerate() {
                positions.push(positions[ply].play(mv));
            }
            positions
        })
    }

    /// Returns how often the position has now occurred.
    pub fn push(&mut self, position: P) -> u32 {
        if let Some(positions) = self.positions.get_mut() {
            positions.push(position.clone());
        }

        let count = self.counts.entry(position.state().key()).or_default();
        *count += 1;
        self.current = position;
        *count
    }

    /// Goes back one position, to the end of `moves` from `start`.
    pub fn pop(&mut self, start: &P, moves: &[MoveFor<P>]) {
        let key = self.current.state().key();
        self.counts.entry(key).and_modify(|count| *count -= 1);

        if let Some(positions) = self.positions.get_mut() {
            positions.pop();
        }
        self.current = self.positions(start, moves)[moves.len()].clone();
    }
}
