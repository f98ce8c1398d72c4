//! Choosing among winning moves of one value.
//!
//! A move that goes round in a circle is worth as much as the best, since it can come back and play
//! that. It takes more depth to show, so the move whose value has stood longest makes progress.

use super::{Candidate, Ranking};
use crate::loaded_dice::TIE;

pub struct Ties {
    /// By choice, how it stood at the depth at which it last changed.
    since: Vec<Option<Candidate<f64>>>,
    tolerance: f64,
}

impl Ties {
    pub fn new(choices: usize, max_score: i32) -> Ties {
        Ties {
            since: vec![None; choices],
            tolerance: TIE * f64::from(max_score),
        }
    }

    /// Takes in the ranking of one more depth.
    pub fn note(&mut self, ranking: &Ranking<f64>) {
        for now in &ranking.result {
            let is_same =
                |old: Candidate<f64>| old.proved == now.proved && self.are_tied(&old, now);
            if !self.since[now.index].is_some_and(is_same) {
                self.since[now.index] = Some(*now);
            }
        }
    }

    /// How many choices share the best value, if that is above a draw.
    pub fn count_best(&self, ranking: &Ranking<f64>) -> usize {
        let best = &ranking.result[0];
        let is_tied = |each: &&Candidate<f64>| {
            best.value > 0.0 && each.depth == best.depth && self.are_tied(best, each)
        };
        ranking.result.iter().take_while(is_tied).count()
    }

    /// The ranking with the surest and soonest of its best choices first.
    pub fn broken(&self, ranking: &Ranking<f64>) -> Ranking<f64> {
        let mut ranking = ranking.clone();
        let tied = self.count_best(&ranking);

        ranking.result[..tied].sort_by_key(|each| {
            let since = self.since[each.index].map(|old| old.depth);
            (!each.proved, since)
        });
        ranking
    }

    fn are_tied(&self, one: &Candidate<f64>, other: &Candidate<f64>) -> bool {
        (one.value - other.value).abs() <= self.tolerance
    }
}
