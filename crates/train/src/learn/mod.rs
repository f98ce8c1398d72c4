//! Fitting a network to lessons from a replay buffer. Nothing here knows a game.

mod backprop;
mod soap;

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError};
use oihan_nn::sparse::WIDTH_STEP;
use rand::Rng as _;
use rayon::prelude::*;

use crate::run::Rng;
use backprop::Backprop;
use soap::Soap;

/// A network's outputs for one position, or the loss's gradient with respect to them.
pub type Outputs = [f32; WIDTH_STEP];

/// One or more positions whose outputs are scored together.
pub trait Lesson: Pod + Send + Sync {
    /// The most positions in a lesson.
    const MAX_POSITIONS: usize;

    fn positions(&self) -> usize;
    /// Writes one position's inputs, none of them negative.
    fn encode(&self, position: usize, inputs: &mut [f32]);
    /// Replaces the outputs with the loss's gradient, and returns two figures to average for the progress line.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2];
}

pub struct Settings {
    /// The number of inputs, then the hidden layers' widths.
    pub sizes: Vec<usize>,
    /// The share of each hidden layer that should be active. Inference time is proportional to it.
    pub densities: Vec<f32>,
    /// Lessons in a step.
    pub batch: usize,
    /// Lessons kept.
    pub capacity: usize,
    /// How many times a lesson is used on average.
    pub reuse: f32,
}

/// Gradients are summed in this many fixed parts, so that the thread count cannot change the result.
const PARTS: usize = 2;
const MAX_HIDDEN: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counters {
    steps: u64,
    lessons: u64,
    steps_owed: f64,
    /// The weight of each hidden layer's L1 penalty, steered to reach its density.
    penalties: [f32; MAX_HIDDEN],
}

pub struct Learner<L> {
    name: &'static str,
    pub settings: Settings,
    network: Mlp,
    /// A moving average of the weights, which plays and is saved: it is free of most of the steps' noise.
    average: Mlp,
    optimisers: Vec<Soap>,
    buffer: VecDeque<L>,
    counters: Counters,
    parts: Vec<Backprop>,
    figures: ([f64; 2], f64),
}

impl<L: Lesson> Learner<L> {
    pub fn new(name: &'static str, settings: Settings, rng: &mut Rng) -> Self {
        let mut network = Mlp::zeroed(&[&settings.sizes[..], &[WIDTH_STEP]].concat());
        let last = network.layers.len() - 1;
        for (index, layer) in network.layers.iter_mut().enumerate() {
            let (inputs, width) = (layer.inputs(), layer.width);
            let reach = if index == last { 0.3 } else { 2.0 } / (inputs as f32).sqrt();
            layer.matrix[..inputs * width].fill_with(|| rng.random_range(-reach..reach));
        }
        Learner {
            name,
            settings,
            optimisers: network
                .layers
                .iter()
                .map(|layer| Soap::new(layer.inputs() + 1, layer.width))
                .collect(),
            parts: (0..PARTS).map(|_| Backprop::new(&network)).collect(),
            average: network.clone(),
            network,
            buffer: VecDeque::new(),
            counters: Counters {
                penalties: [3e-6; MAX_HIDDEN],
                ..Counters::zeroed()
            },
            figures: ([0.0; 2], 0.0),
        }
    }

    pub fn average(&self) -> &Mlp {
        &self.average
    }

    /// A young network gains more from many small steps.
    fn batch_size(&self) -> usize {
        self.settings
            .batch
            .min(256 + self.counters.steps as usize / 2)
    }

    /// Adds lessons to the buffer and takes the steps that they pay for.
    pub fn study(&mut self, lessons: impl IntoIterator<Item = L>, rate: f32, rng: &mut Rng) {
        for lesson in lessons {
            while self.buffer.len() >= self.settings.capacity {
                self.buffer.pop_front();
            }
            self.buffer.push_back(lesson);
            self.counters.lessons += 1;
            self.counters.steps_owed += f64::from(self.settings.reuse) / self.batch_size() as f64;
        }
        while self.counters.steps_owed >= 1.0 {
            self.counters.steps_owed -= 1.0;
            self.step(rate, rng);
        }
    }

    fn step(&mut self, rate: f32, rng: &mut Rng) {
        // Early on the networks change fast, and old lessons are soon out of date.
        let window = self
            .buffer
            .len()
            .min(self.counters.lessons as usize / 4 + self.settings.batch);
        let mut pick = || self.buffer[self.buffer.len() - 1 - rng.random_range(0..window)];
        let batch: Vec<L> = (0..self.batch_size()).map(|_| pick()).collect();

        let (network, penalties) = (&self.network, self.counters.penalties);
        let shares = batch.par_chunks(batch.len().div_ceil(PARTS));
        self.parts
            .par_iter_mut()
            .zip(shares)
            .for_each(|(part, share)| part.run(network, share, &penalties));
        let (total, others) = self.parts.split_at_mut(1);
        let total = &mut total[0];
        others.iter().for_each(|other| total.absorb(other));

        self.counters.steps += 1;
        let steps = self.counters.steps;
        let (rate, blend) = (
            rate * (steps as f32 / 100.0).min(1.0),
            (20.0 / steps as f32).clamp(0.002, 1.0),
        );
        let layers = self
            .network
            .layers
            .par_iter_mut()
            .zip(&mut self.average.layers);
        layers
            .zip(&mut self.optimisers)
            .zip(&total.gradient.layers)
            .for_each(|(((layer, average), soap), gradient)| {
                soap.step(&mut layer.matrix, &gradient.matrix, rate, steps);
                for (average, weight) in average.matrix.iter_mut().zip(layer.matrix.iter()) {
                    *average += blend * (weight - *average);
                }
            });

        for (layer, &wanted) in self.settings.densities.iter().enumerate() {
            let excess = (total.density(layer) / wanted - 1.0).clamp(-0.2, 0.2);
            self.counters.penalties[layer] =
                (penalties[layer] * (1.0 + 0.02 * excess)).clamp(1e-8, 1e-3);
        }
        for (sum, figure) in self.figures.0.iter_mut().zip(total.figures) {
            *sum += f64::from(figure);
        }
        self.figures.1 += batch.len() as f64;
    }

    /// The step count, the lessons' two figures since the last report, and the layers' densities.
    pub fn report(&mut self) -> String {
        let ([first, second], count) = std::mem::take(&mut self.figures);
        let densities: Vec<_> = (0..self.settings.sizes.len() - 1)
            .map(|layer| self.parts[0].density(layer))
            .collect();
        let (first, second) = (first / count.max(1.0), second / count.max(1.0));
        format!(
            "{} step {} errors {first:.5} {second:.5} active {densities:.2?}",
            self.name, self.counters.steps
        )
    }

    pub fn save(&self, archive: &mut Archive) {
        let name = self.name;
        self.network.write(archive, name);
        self.average.write(archive, &format!("{name}.average"));
        archive.put(&format!("{name}.counters"), &[self.counters]);
        archive.put(&format!("{name}.buffer"), &Vec::from(self.buffer.clone()));
        for (index, soap) in self.optimisers.iter().enumerate() {
            archive.put(&format!("{name}.soap.{index}"), &soap.state);
        }
    }

    pub fn restore(&mut self, archive: &Archive) -> Result<(), FileError> {
        let (name, inputs) = (self.name, self.settings.sizes[0]);
        let network = Mlp::read(archive, name, inputs)?;
        if network.sizes() != self.network.sizes() {
            return Err(FileError::Contents(format!(
                "the {name} network was started with sizes {:?}",
                network.sizes()
            )));
        }
        (self.network, self.average) = (
            network,
            Mlp::read(archive, &format!("{name}.average"), inputs)?,
        );
        archive.get_into(
            &format!("{name}.counters"),
            std::slice::from_mut(&mut self.counters),
        )?;
        self.buffer = archive.get::<L>(&format!("{name}.buffer"))?.into();
        for (index, soap) in self.optimisers.iter_mut().enumerate() {
            archive.get_into(&format!("{name}.soap.{index}"), &mut soap.state)?;
        }
        Ok(())
    }
}
