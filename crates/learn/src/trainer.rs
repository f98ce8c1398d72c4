//! Fitting the network to the newest lessons.

use std::sync::Arc;

use fastrand::Rng;
use oihan_nn::Mlp;
use oihan_nn::gated::{Backprop, Network, Views};
use oihan_nn::optimiser::{Optimiser, ReplayBuffer};
use rayon::prelude::*;

use crate::lesson::Lesson;
use crate::value::{Encoding, ValueFunction, count_input};

/// The optimiser's work on a side of a layer grows as its square, and is shared by a batch. It pays
/// for up to so many inputs, and for outputs if the batch has so many lessons for each.
const MOST_ROTATED_INPUTS: usize = 400;
const LESSONS_PER_ROTATED_OUTPUT: usize = 8;
const ALWAYS_ROTATED: usize = 64;

/// The average of the weights spans this many steps.
const AVERAGED_STEPS: f32 = 50.0;

/// A batch's gradient is summed in parts of at least this many lessons. Their number does not
/// depend on the threads, so neither does the sum.
const PART: usize = 256;
/// All the parts' gradients together have at most this many weights.
const MOST_WEIGHTS: usize = 1 << 23;

/// How one round's lessons are studied.
#[derive(Clone, Copy)]
pub struct Regime {
    pub rate: f32,
    pub weight_decay: f32,
    pub batch: usize,
    /// The lessons to draw.
    pub draws: f64,
    /// The lessons to keep.
    pub window: usize,
}

pub struct Trainer {
    encoding: Encoding,
    views: Views,
    optimiser: Optimiser,
    buffer: ReplayBuffer<Lesson>,
    parts: Vec<Backprop>,
    rng: Rng,
    draws_owed: f64,
    steps: u64,
}

impl Trainer {
    pub fn new(encoding: Encoding, views: Views, network: Mlp, batch: usize, rng: Rng) -> Trainer {
        let outputs = (batch / LESSONS_PER_ROTATED_OUTPUT).max(ALWAYS_ROTATED);
        Trainer {
            encoding,
            views,
            optimiser: Optimiser::new(network, [MOST_ROTATED_INPUTS, outputs]),
            buffer: Vec::new().into(),
            parts: Vec::new(),
            rng,
            draws_owed: 0.0,
            steps: 0,
        }
    }

    /// The network as it stands.
    pub fn function(&self) -> Arc<ValueFunction> {
        let inputs = self.encoding.vocabulary.input_count();
        Arc::new(ValueFunction {
            encoding: self.encoding.clone(),
            network: Network::quantise(&self.optimiser.average, self.views.clone(), inputs),
        })
    }

    pub fn study(&mut self, lessons: Vec<Lesson>, regime: Regime, is_over: &dyn Fn() -> bool) {
        if lessons.is_empty() {
            return;
        }
        for lesson in lessons {
            (lesson.features()).for_each(|feature| self.encoding.vocabulary.add(feature));
            self.buffer.push(lesson, regime.window);
        }
        self.make_room();
        self.optimiser.weight_decay = regime.weight_decay;

        self.draws_owed += regime.draws;
        while self.draws_owed >= regime.batch as f64 && !is_over() {
            self.draws_owed -= regime.batch as f64;
            self.step(regime);
        }
    }

    /// Gives new features their weights. That costs the optimiser what it knows of the first layer,
    /// so it leaves room for more.
    fn make_room(&mut self) {
        let needed = self.encoding.vocabulary.input_count();
        let room = self.optimiser.network.layers[0].inputs();
        if needed > room {
            let roomy = (needed + needed / 16).min(u16::MAX.into());
            self.optimiser.add_inputs(roomy - room);
            self.parts.clear();
        }
    }

    fn step(&mut self, regime: Regime) {
        let network = &self.optimiser.network;
        let most_parts = MOST_WEIGHTS / network.layers[0].matrix.len();
        let count = (regime.batch / PART).min(most_parts).max(1);
        self.parts
            .resize_with(count, || Backprop::new(network, &self.views));

        let draws = (0..regime.batch).map(|_| self.buffer.draw(regime.window, &mut self.rng));
        let batch = Vec::from_iter(draws);
        let vocabulary = &self.encoding.vocabulary;
        let encode = |lesson: &Lesson, inputs: &mut Vec<u16>| {
            inputs.extend(lesson.features().filter_map(|it| vocabulary.input(it)));
            inputs.extend(count_input(inputs.len()));
            lesson.target
        };

        let shares = batch.par_chunks(regime.batch.div_ceil(count));
        (self.parts.par_iter_mut().zip(shares)).for_each(|(part, share)| {
            // Copied together, the lessons' cache misses overlap.
            let lessons = Vec::from_iter(share.iter().copied().cloned());
            part.run(network, &lessons, encode);
        });

        let (first, others) = self.parts.split_first_mut().expect("a batch has a part");
        for other in others {
            first.gradient.add(&other.gradient);
        }

        // The first weights are poor, and the average soon forgets them.
        self.steps += 1;
        let blend = 1.0 / AVERAGED_STEPS.min(1.0 + self.steps as f32 / 8.0);
        self.optimiser.step(&mut first.gradient, regime.rate, blend);
    }
}
