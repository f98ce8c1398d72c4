//! Which trials a rollout plays next, for which alternatives, and when it has played enough.

use std::ops::Range;

use super::{Rollout, RolloutSettings, Subject};

impl Rollout {
    /// The first run of the trials of `settings` that it lacks, numbered `from` or higher and within
    /// one block. It is for sharing a rollout out among machines.
    pub fn missing_block(&self, settings: &RolloutSettings, from: u64) -> Option<Range<u64>> {
        let gap = self.done.gap(from.max(settings.first_trial));
        let block = gap.start..gap.end.min(settings.end_of_block(gap.start));
        (!block.is_empty()).then_some(block)
    }

    /// Whether it has met the target error of `settings`, or dropped all its plays but one.
    pub fn is_settled(&self, settings: &RolloutSettings) -> bool {
        if !self.has_errors_to_trust() {
            return false;
        }

        let playing = self.still_playing(settings);
        let all = self.totals.equities.iter().zip(&playing);
        let left = all.filter_map(|(equity, &plays)| plays.then_some(equity));

        let has_a_winner = playing.len() > 1 && left.clone().count() == 1;
        let is_met = |target| left.clone().all(|equity| equity.std_error() <= target);
        has_a_winner || settings.target_error.is_some_and(is_met)
    }

    /// For each alternative, whether it plays the next block.
    pub(super) fn still_playing(&self, settings: &RolloutSettings) -> Vec<bool> {
        match (&self.subject, settings.drop_hopeless) {
            (Subject::Plays(_), Some(errors)) if self.has_errors_to_trust() => {
                self.contenders(errors, 0.0)
            }
            (subject, _) => vec![true; subject.alternatives()],
        }
    }

    fn has_errors_to_trust(&self) -> bool {
        self.trials() >= RolloutSettings::BLOCK
    }

    /// For each alternative, whether it may yet prove better than the best by more than `slack`. It
    /// may unless that would be a surprise of more than `errors` standard errors.
    pub(crate) fn contenders(&self, errors: f64, slack: f64) -> Vec<bool> {
        let best = self.totals.best();
        let equity = |index: usize| self.totals.equities[index].mean();

        let is_out = |index: usize| {
            let shortfall = equity(best) - equity(index) + slack;
            shortfall > errors * self.totals.gap(best, index).std_error()
        };
        (0..self.subject.alternatives())
            .map(|index| index == best || !is_out(index))
            .collect()
    }
}
