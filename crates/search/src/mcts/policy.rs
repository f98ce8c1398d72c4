//! Which child a simulation goes to.

use super::node::Node;

/// An untried move under PUCT is taken to be this much worse than its parent, so that the search
/// goes deep on good priors before it goes wide.
const UNTRIED_PENALTY: f64 = 0.2;

/// What a node that chooses a move knows, for its own side to move.
#[derive(Clone, Copy)]
pub struct Chooser {
    pub visits: u32,
    pub mean: f64,
    /// The final score that it is sure of. A move that cannot beat it is not worth a simulation.
    pub floor: i32,
    /// The typical size of a value.
    pub scale: f64,
    pub exploration: f64,
}

impl Chooser {
    /// The first untried move, or else the best by mean and uncertainty.
    #[inline(always)]
    pub fn uct<M: Copy, R: Copy>(&self, children: &[Node<M, R>]) -> Option<usize> {
        let reach = self.exploration * self.scale * f64::from((self.visits as f32).ln()).sqrt();

        self.best_open(children, |child| match child.visits() {
            0 => f64::INFINITY,
            visits => {
                let visits = f64::from(visits);
                (child.sum() + reach * visits.sqrt()) / visits
            }
        })
    }

    /// The best by mean, and by how far its visits lag behind its prior.
    #[inline(always)]
    pub fn puct<M: Copy, R: Copy>(&self, children: &[Node<M, R>]) -> Option<usize> {
        let reach = self.exploration * self.scale * f64::from(self.visits).sqrt();
        let untried = self.mean - UNTRIED_PENALTY * self.scale;

        self.best_open(children, |child| {
            let lag = f64::from(child.edge().share) / (f64::from(child.visits()) + 1.0);
            child.mean().unwrap_or(untried) + reach * lag
        })
    }

    #[inline(always)]
    fn best_open<M: Copy, R: Copy>(
        &self,
        children: &[Node<M, R>],
        merit: impl Fn(&Node<M, R>) -> f64,
    ) -> Option<usize> {
        first_best(children, |child| {
            if child.span().most > self.floor {
                merit(child)
            } else {
                f64::NEG_INFINITY
            }
        })
    }
}

/// The roll whose visits lag farthest behind its probability. That is steadier than drawing one.
#[inline(always)]
pub fn most_overdue_roll<M: Copy, R: Copy>(visits: u32, rolls: &[Node<M, R>]) -> Option<usize> {
    first_best(rolls, |roll| {
        f64::from(roll.edge().share) * f64::from(visits) - f64::from(roll.visits())
    })
}

#[inline(always)]
fn first_best<T>(items: &[T], merit: impl Fn(&T) -> f64) -> Option<usize> {
    let mut best = None;
    let mut best_merit = f64::NEG_INFINITY;

    for (index, item) in items.iter().enumerate() {
        let merit = merit(item);
        if merit > best_merit {
            best = Some(index);
            best_merit = merit;
        }
    }
    best
}
