//! The numbers of the trials that a rollout has played.

use std::ops::Range;

/// A set of trial numbers, as ascending ranges that do not overlap.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct TrialSet(Vec<Range<u64>>);

impl TrialSet {
    /// The numbers in `ranges`, or as the error a number that is in two of them.
    pub fn new(ranges: impl IntoIterator<Item = Range<u64>>) -> Result<TrialSet, u64> {
        let mut sorted: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .collect();
        sorted.sort_by_key(|range| range.start);

        let mut joined: Vec<Range<u64>> = Vec::new();
        for range in sorted {
            match joined.last_mut() {
                Some(last) if range.start < last.end => return Err(range.start),
                Some(last) if range.start == last.end => last.end = range.end,
                _ => joined.push(range),
            }
        }
        Ok(TrialSet(joined))
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    pub fn count(&self) -> u64 {
        self.ranges().map(|range| range.end - range.start).sum()
    }

    pub fn contains(&self, other: &TrialSet) -> bool {
        (other.ranges()).all(|range| self.gap(range.start).start >= range.end)
    }

    /// The first unbroken run of numbers that it lacks, at `from` or after.
    pub fn gap(&self, from: u64) -> Range<u64> {
        let mut start = from;
        for range in self.ranges().filter(|range| range.end > from) {
            if range.start > start {
                return start..range.start;
            }
            start = range.end;
        }
        start..u64::MAX
    }
}
