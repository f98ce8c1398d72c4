//! A rollout's running totals. They are integers, so parts merge to the very same result in any
//! order.

use bytemuck::{Pod, Zeroable};

use super::trial::Outcome;
use crate::Probabilities;

/// Totals count in steps of one over this.
const SCALE: f64 = (1u64 << 28) as f64;

/// With equities clamped to this, a billion of their squares fit in 128 bits.
const MAX_EQUITY: f64 = 1e6;

fn fixed(number: f64) -> i128 {
    (number.clamp(-MAX_EQUITY, MAX_EQUITY) * SCALE).round() as i128
}

/// What it takes to find the mean of some numbers, and its error.
#[derive(Clone, Copy, PartialEq, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Moments {
    pub count: i128,
    pub sum: i128,
    pub squares: i128,
}

impl Moments {
    fn of(number: i128) -> Moments {
        Moments {
            count: 1,
            sum: number,
            squares: number * number,
        }
    }

    fn merge(&mut self, other: Moments) {
        self.count += other.count;
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// The mean of none is not a number.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / SCALE / self.count as f64
    }

    /// The standard error of the mean; infinite with fewer than two numbers.
    pub fn std_error(&self) -> f64 {
        if self.count < 2 {
            return f64::INFINITY;
        }

        let count = self.count as f64;
        let mean_square = self.squares as f64 / SCALE / SCALE / count;
        let variance = (mean_square - self.mean().powi(2)).max(0.0);
        (variance / (count - 1.0)).sqrt()
    }
}

/// The totals of each alternative. One that sits some trials out has fewer than the others.
#[derive(Clone, PartialEq, Debug)]
pub struct Totals {
    /// The sums of the five probabilities.
    pub chances: Vec<[i128; 5]>,
    pub equities: Vec<Moments>,
    /// For each two alternatives, row by row, the first's equity less the second's in the trials
    /// that both played.
    pub gaps: Vec<Moments>,
}

impl Totals {
    pub fn new(alternatives: usize) -> Totals {
        Totals {
            chances: vec![[0; 5]; alternatives],
            equities: vec![Moments::default(); alternatives],
            gaps: vec![Moments::default(); alternatives * alternatives],
        }
    }

    /// Adds one trial, in which the alternatives that sat out have no outcome.
    pub fn add(&mut self, outcomes: &[Option<Outcome>]) {
        let played = outcomes
            .iter()
            .enumerate()
            .filter_map(|(index, outcome)| Some((index, outcome.as_ref()?)));

        for (index, outcome) in played.clone() {
            add_each(&mut self.chances[index], &outcome.chances.map(fixed));

            let equity = fixed(outcome.equity);
            self.equities[index].merge(Moments::of(equity));
            for (other, others_outcome) in played.clone() {
                let gap = equity - fixed(others_outcome.equity);
                self.gaps[index * outcomes.len() + other].merge(Moments::of(gap));
            }
        }
    }

    pub fn merge(&mut self, other: &Totals) {
        add_each(
            self.chances.as_flattened_mut(),
            other.chances.as_flattened(),
        );

        let own = self.equities.iter_mut().chain(&mut self.gaps);
        for (moments, &more) in own.zip(other.equities.iter().chain(&other.gaps)) {
            moments.merge(more);
        }
    }

    /// The first alternative of those with the highest equity.
    pub fn best(&self) -> usize {
        let equity = |index: usize| self.equities[index].mean();
        let better = |best, next| {
            if equity(next) > equity(best) {
                next
            } else {
                best
            }
        };
        (0..self.equities.len()).fold(0, better)
    }

    pub fn gap(&self, first: usize, second: usize) -> &Moments {
        &self.gaps[first * self.equities.len() + second]
    }

    /// With no trial, the chances are not numbers.
    pub fn probabilities(&self, index: usize) -> Probabilities {
        let trials = self.equities[index].count;
        let mean = |sum: i128| (sum as f64 / SCALE / trials as f64) as f32;

        let means = Probabilities::from(self.chances[index].map(mean));
        if trials == 0 { means } else { means.tidied() }
    }
}

fn add_each(sums: &mut [i128], parts: &[i128]) {
    for (sum, &part) in sums.iter_mut().zip(parts) {
        *sum = sum.saturating_add(part);
    }
}
