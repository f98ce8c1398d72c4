//! A thread's additions to the busiest nodes, held back to be made together.
//!
//! Every simulation passes through the nodes near the root, and a write there makes each other
//! thread fetch the node again, which can cost more than a playout. A few simulations hardly move
//! such a node's mean, so it can wait for them.

use super::tree::Tree;

/// A thread holds back at most this many simulations.
const SIMULATIONS_HELD: u32 = 16;
/// A node is busy when all that the threads can hold back is at most this fraction of its visits.
const BUSY_RATIO: u32 = 8;
/// Enough for the busy nodes on the few paths that the held simulations take.
const SLOTS: usize = 64;

/// What is owed to one node.
#[derive(Clone, Copy, Default)]
struct Debt {
    node: usize,
    visits: i32,
    value: f64,
}

impl Debt {
    #[inline(always)]
    fn pay<M: Copy, R: Copy>(self, tree: &Tree<M, R>) {
        if self.visits != 0 || self.value != 0.0 {
            tree.node(self.node).add(self.visits, self.value, true);
        }
    }
}

pub struct Ledger {
    is_threaded: bool,
    busy_visits: u32,
    debts: [Debt; SLOTS],
    simulations: u32,
}

impl Ledger {
    pub fn new(threads: usize, batch: usize) -> Ledger {
        // A batch must see its own virtual losses, or all its simulations would take one path.
        let busy_visits = match batch {
            1 => BUSY_RATIO * SIMULATIONS_HELD * threads as u32,
            _ => u32::MAX,
        };
        Ledger {
            is_threaded: threads > 1,
            busy_visits,
            debts: [Debt::default(); SLOTS],
            simulations: 0,
        }
    }

    /// Adds to a node's visits and sum, now or by the next [`Ledger::settle`].
    #[inline(always)]
    pub fn add<M: Copy, R: Copy>(
        &mut self,
        tree: &Tree<M, R>,
        index: usize,
        visits: i32,
        value: f64,
    ) {
        let node = tree.node(index);
        if !self.is_threaded || node.visits() < self.busy_visits {
            return node.add(visits, value, self.is_threaded);
        }

        let debt = &mut self.debts[index % SLOTS];
        if debt.node != index {
            std::mem::take(debt).pay(tree);
            debt.node = index;
        }
        debt.visits += visits;
        debt.value += value;
    }

    /// Counts a finished simulation, and settles if it is time.
    #[inline(always)]
    pub fn count_simulation<M: Copy, R: Copy>(&mut self, tree: &Tree<M, R>) {
        self.simulations += u32::from(self.is_threaded);
        if self.simulations == SIMULATIONS_HELD {
            self.settle(tree);
        }
    }

    /// Makes all the additions that were held back.
    pub fn settle<M: Copy, R: Copy>(&mut self, tree: &Tree<M, R>) {
        for debt in &mut self.debts {
            std::mem::take(debt).pay(tree);
        }
        self.simulations = 0;
    }
}
