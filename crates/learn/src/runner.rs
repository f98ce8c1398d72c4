//! Running the network from the sums of a similar position.
//!
//! One position is much like the last that had the same side to move. So the first layer's sums are
//! kept for two positions, and the nearer is brought up to date. That needs no word of the moves,
//! and suits every driver.

use std::sync::Arc;

use oihan_nn::gated::Change;
use oihan_nn::{Aligned, Level};
use oihan_search::FeatureSet;
use oihan_search::support::run_fastest;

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
    changes: Vec<Change>,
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
            changes: Vec::with_capacity(vocabulary.input_count()),
            function,
        }
    }

    /// The logit of the features, for the side to move.
    pub fn logit(&mut self) -> f32 {
        run_fastest(
            #[inline(always)]
            || self.find_changes(),
        );

        let sums = &mut self.accumulators[self.latest].sums;
        let logit = self.function.network.run(self.level, sums, &self.changes);
        self.turned(logit)
    }

    /// Turns the network's output into one for the side to move, or the reverse.
    #[inline(always)]
    pub fn turned(&self, output: f32) -> f32 {
        let word = |feature: usize| self.features.words().get(feature / WORD).unwrap_or(&0);
        match self.function.encoding.turn_feature {
            Some(feature) if word(feature) >> (feature % WORD) & 1 == 1 => -output,
            _ => output,
        }
    }

    /// Chooses an accumulator, and lists the inputs that it must switch.
    #[inline(always)]
    fn find_changes(&mut self) {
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
        self.latest = if starts_afresh { 1 - self.latest } else { nearer };

        let accumulator = &mut self.accumulators[self.latest];
        if starts_afresh {
            accumulator.words.fill(0);
            accumulator.count = 0;
            (accumulator.sums).copy_from_slice(self.function.network.biases());
        }

        let changes = &mut self.changes;
        changes.clear();
        let mut switch = |input: Option<u16>, sign| {
            if let Some(input) = input {
                changes.push(Change { input, sign });
            }
        };

        let vocabulary = &self.function.encoding.vocabulary;
        for (index, (old, &new)) in accumulator.words.iter_mut().zip(words).enumerate() {
            let mut switched = *old ^ new;
            *old = new;
            while switched != 0 {
                let bit = switched.trailing_zeros() as usize;
                switched &= switched - 1;
                let sign = 2 * (new >> bit & 1) as i16 - 1;
                switch(vocabulary.input(index * WORD + bit), sign);
            }
        }

        if count != accumulator.count {
            switch(count_input(accumulator.count), -1);
            switch(count_input(count), 1);
            accumulator.count = count;
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use oihan_nn::gated::{Network, random};

    use super::*;
    use crate::value::{Encoding, Scale, Vocabulary};

    #[test]
    fn updated_sums_give_what_fresh_ones_do() {
        let mut rng = Rng::with_seed(1);
        let mut vocabulary = Vocabulary::default();
        (0..200).step_by(2).for_each(|even| vocabulary.add(even));

        let inputs = vocabulary.input_count();
        let function = Arc::new(ValueFunction {
            network: Network::quantise(&random(inputs, 64, &mut rng), inputs),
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
