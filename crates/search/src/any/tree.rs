//! The tree of any game's MCTS.

use super::State;
use crate::Error;
use crate::mcts::{Snapshot, Statistics};

/// A move or a roll in a [`Tree`].
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Branch {
    /// The action of the state before it.
    pub action: usize,
    /// The node that it leads to.
    pub node: usize,
    /// What is known of it.
    pub statistics: Statistics,
}

/// A [`Snapshot`] of any game. Its nodes are numbered, and the root is 0.
pub trait Tree: Send + Sync {
    /// The branches from a `node` at which the game is in this `state`.
    fn branches(&self, node: usize, state: &State) -> Result<Vec<Branch>, Error>;
}

impl<M: Copy + Eq + Send + Sync + 'static, R: Send + Sync> Tree for Snapshot<M, R> {
    fn branches(&self, node: usize, state: &State) -> Result<Vec<Branch>, Error> {
        let children = self.nodes.get(node).map_or(0..0, |it| it.children.clone());
        let legal = state.moves::<M>().unwrap_or_default();
        state.check()?;

        // Rolls are in the game's own order, and moves are shuffled.
        let branch = |(place, node): (usize, usize)| {
            let child = &self.nodes[node];
            let action = child
                .mv
                .map_or(Some(place), |mv| legal.iter().position(|&it| it == mv));
            Some(Branch {
                action: action.filter(|&action| action < state.actions())?,
                node,
                statistics: child.statistics,
            })
        };
        let branches: Option<_> = children.enumerate().map(branch).collect();
        branches.ok_or_else(|| {
            Error::BrokenGame("a state's moves have changed since the search".into())
        })
    }
}
