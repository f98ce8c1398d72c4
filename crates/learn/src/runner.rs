//! Running the network from the sums of a similar position.
//!
//! One position is much like the last that had the same side to move. So the first layer's sums are
//! kept for two positions, and the nearer is brought up to date. That needs no word of the moves,
//! and suits every driver.

use std::cell::Cell;
use std::sync::Arc;

use oihan_nn::gated::Change;
use oihan_nn::{Aligned, Level};
use oihan_search::FeatureSet;
use oihan_search::support::{ones, run_fastest};

use crate::value::{ValueFunction, count_input};

const WORD: usize = u64::BITS as usize;

/// The first layer's sums for some features.
#[derive(Clone)]
struct Accumulator {
    words: Vec<u64>,
    count: usize,
    sums: Aligned<i16>,
}

/// One thread's use of a [`ValueFunction`].
#[derive(Clone)]
pub struct Runner {
    pub function: Arc<ValueFunction>,
    /// Those of the position to evaluate.
    pub features: FeatureSet,
    level: Level,
    accumulators: [Accumulator; 2],
    latest: usize,
    /// Room for every input's change.
    changes: Box<[Change]>,
}

impl Runner {
    pub fn new(function: Arc<ValueFunction>) -> Runner {
        let vocabulary = &function.encoding.vocabulary;
        let empty = Accumulator {
            words: vec![0; vocabulary.limit().div_ceil(WORD)],
            count: 0,
            sums: function.network.biases().into(),
        };

        // With room for every known feature, the set is never shorter than an accumulator's.
        let mut features = FeatureSet::default();
        features.insert(vocabulary.limit().saturating_sub(1));

        Runner {
            features,
            level: Level::best(),
            accumulators: [empty.clone(), empty],
            latest: 0,
            changes: vec![Change::default(); vocabulary.input_count() + 1].into(),
            function,
        }
    }

    /// The logit of the features, for the side to move.
    pub fn logit(&mut self) -> f32 {
        let count = run_fastest(
            #[inline(always)]
            || self.find_changes(),
        );

        let sums = &mut self.accumulators[self.latest].sums;
        let logit = self
            .function
            .network
            .run(self.level, sums, &self.changes[..count]);
        self.function.encoding.turned(&self.features, logit)
    }

    /// Chooses an accumulator, lists the inputs that it must switch, and returns their number.
    #[inline(always)]
    fn find_changes(&mut self) -> usize {
        let words = self.features.words();
        let [first, second] = &self.accumulators;

        let mut count = 0;
        let mut distances = [0; 2];
        for ((word, first), second) in words.iter().zip(&first.words).zip(&second.words) {
            count += word.count_ones() as usize;
            distances[0] += (word ^ first).count_ones() as usize;
            distances[1] += (word ^ second).count_ones() as usize;
        }

        let nearer = usize::from(distances[1] < distances[0]);
        let starts_afresh = count < distances[nearer];
        self.latest = if starts_afresh {
            1 - self.latest
        } else {
            nearer
        };

        let accumulator = &mut self.accumulators[self.latest];
        if starts_afresh {
            accumulator.words.fill(0);
            accumulator.count = 0;
            (accumulator.sums).copy_from_slice(self.function.network.biases());
        }

        let changes = &mut *self.changes;
        let mut listed = 0;
        let mut switch = |input: Option<u16>, sign| {
            changes[listed] = Change {
                input: input.unwrap_or(0),
                sign,
            };
            listed += usize::from(input.is_some());
        };

        let vocabulary = &self.function.encoding.vocabulary;
        let blocks = accumulator.words.chunks_mut(WORD).zip(words.chunks(WORD));
        for (block, (olds, news)) in blocks.enumerate() {
            // Finding the changed words first saves a hard branch for each of the others.
            let mut changed_words = 0;
            for (index, (old, new)) in olds.iter().zip(news).enumerate() {
                changed_words |= u64::from(old != new) << index;
            }

            for index in ones(changed_words) {
                let new = news[index];
                let first = (block * WORD + index) * WORD;
                for bit in ones(std::mem::replace(&mut olds[index], new) ^ new) {
                    switch(
                        vocabulary.input(first + bit),
                        2 * (new >> bit & 1) as i16 - 1,
                    );
                }
            }
        }

        if count != accumulator.count {
            switch(count_input(accumulator.count), -1);
            switch(count_input(count), 1);
            accumulator.count = count;
        }
        listed
    }
}

/// The final score that some features expect, for a caller with nowhere to keep a [`Runner`].
#[inline]
pub fn score_on_this_thread(
    function: &Arc<ValueFunction>,
    describe: impl FnOnce(&mut FeatureSet),
) -> f64 {
    thread_local! {
        static RUNNER: Cell<Option<Box<Runner>>> = const { Cell::new(None) };
    }

    let kept = RUNNER
        .take()
        .filter(|kept| Arc::ptr_eq(&kept.function, function));
    let mut runner = kept.unwrap_or_else(|| Box::new(Runner::new(Arc::clone(function))));
    runner.features.clear();
    describe(&mut runner.features);

    let logit = runner.logit();
    RUNNER.set(Some(runner));
    function.encoding.scale.score_of_logit(logit)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use oihan_nn::gated::{Network, Views, random};

    use super::*;
    use crate::value::{Encoding, Scale, Vocabulary};

    #[test]
    fn updated_sums_give_what_fresh_ones_do() {
        let mut rng = Rng::with_seed(1);
        let mut vocabulary = Vocabulary::default();
        (0..200).step_by(2).for_each(|even| vocabulary.add(even));

        let inputs = vocabulary.input_count();
        let network = random(inputs, 64, &Views::default(), &mut rng);
        let function = Arc::new(ValueFunction {
            network: Network::quantise(&network, Views::default(), inputs),
            encoding: Encoding {
                vocabulary,
                scale: Scale::Linear(1.0),
                turn_feature: Some(4),
            },
        });

        let mut used = Runner::new(Arc::clone(&function));
        let mut features = Vec::new();
        for _ in 0..500 {
            features.truncate(rng.usize(..60));
            features.extend((0..rng.usize(..20)).map(|_| rng.usize(..300)));

            let mut fresh = Runner::new(Arc::clone(&function));
            let [updated, expected] = [&mut used, &mut fresh].map(|runner| {
                runner.features.clear();
                runner.features.extend(features.iter().copied());
                runner.logit()
            });
            assert_eq!(updated, expected);
        }
    }
}
