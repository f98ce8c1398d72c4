//! Fitting a network to lessons: the optimiser and the replay buffer of all of oihan's training.

mod replay;
mod soap;

use rayon::prelude::*;

use crate::archive::{Archive, FileError};
use crate::{Layer, Mlp};
pub use replay::ReplayBuffer;
use soap::Soap;
pub(crate) use soap::dot;

/// Enough to keep the weights small, so that a step of a given size goes on mattering.
pub const LEAST_WEIGHT_DECAY: f32 = 0.02;

/// A network in training.
pub struct Optimiser {
    /// The weights that take the steps.
    pub network: Mlp,
    /// Their moving average, which plays and is saved: it is free of most of the steps' noise.
    pub average: Mlp,
    /// Each step takes this times the rate from every weight. More keeps lessons from being learnt
    /// by heart.
    pub weight_decay: f32,
    layers: Vec<Soap>,
    most_rotated: [usize; 2],
}

impl Optimiser {
    /// Starts from `network`. A layer with more inputs, or more outputs, than the two
    /// `most_rotated` has cheaper steps that gain less.
    pub fn new(network: Mlp, most_rotated: [usize; 2]) -> Optimiser {
        let layers = network.layers.iter();
        Optimiser {
            layers: layers.map(|layer| soap_for(layer, most_rotated)).collect(),
            average: network.clone(),
            network,
            weight_decay: LEAST_WEIGHT_DECAY,
            most_rotated,
        }
    }

    /// Takes a step down the `gradient`, which it overwrites. The average then moves this share,
    /// `blend`, of the way to the network.
    pub fn step(&mut self, gradient: &mut Mlp, rate: f32, blend: f32) {
        let weights = (&mut self.network.layers, &mut self.average.layers).into_par_iter();
        let work = (weights, &mut self.layers, &mut gradient.layers).into_par_iter();

        work.for_each(|((layer, average), soap, gradient)| {
            soap.step(
                &mut layer.matrix,
                &mut gradient.matrix,
                rate,
                self.weight_decay,
            );
            for (average, weight) in average.matrix.iter_mut().zip(layer.matrix.iter()) {
                *average += blend * (weight - *average);
            }
        });
    }

    /// Gives the first layer more inputs, with weights of zero.
    pub fn add_inputs(&mut self, count: usize) {
        for network in [&mut self.network, &mut self.average] {
            let first = &mut network.layers[0];
            *first = first.enlarged(first.inputs() + count);
        }
        self.layers[0] = soap_for(&self.network.layers[0], self.most_rotated);
    }

    /// Stores all of its state under `name`.
    pub fn save(&self, archive: &mut Archive, name: &str) {
        self.network.write(archive, name);
        self.average.write(archive, &format!("{name}.average"));
        for (index, soap) in self.layers.iter().enumerate() {
            soap.save(archive, &format!("{name}.soap.{index}"));
        }
    }

    /// Takes over the state of an optimiser with the same layers, saved after this many `steps`.
    pub fn restore(&mut self, archive: &Archive, name: &str, steps: u64) -> Result<(), FileError> {
        self.network.restore(archive, name)?;
        self.average.restore(archive, &format!("{name}.average"))?;

        for (index, soap) in self.layers.iter_mut().enumerate() {
            soap.restore(archive, &format!("{name}.soap.{index}"), steps)?;
        }
        Ok(())
    }
}

fn soap_for(layer: &Layer, most_rotated: [usize; 2]) -> Soap {
    Soap::new(layer.inputs() + 1, layer.width, most_rotated)
}
