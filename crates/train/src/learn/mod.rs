//! The recipe for the engines' networks, on the common optimiser and replay buffer.

mod backprop;
mod sparsity;

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError};
use oihan_nn::optimiser::{LEAST_WEIGHT_DECAY, Optimiser, ReplayBuffer};
use oihan_nn::sparse::WIDTH_STEP;
use rand::Rng as _;
use rayon::prelude::*;

use crate::run::Rng;
pub use backprop::Totals;
use backprop::{Backprop, add_each};

/// Gradients are summed in this many fixed parts, so that the thread count cannot change the
/// result.
const PARTS: usize = 2;

/// A weights file holds no more hidden layers than this.
pub const MAX_HIDDEN: usize = 7;

/// Random weights reach this far, over the root of a layer's inputs. That keeps the hidden units at
/// about the size of the inputs, and starts the outputs near zero.
const HIDDEN_REACH: f32 = 2.0;
const OUTPUT_REACH: f32 = 0.3;

/// A network from random weights changes fast. It gains more from many small steps, so its batch
/// starts at this size and grows by a lesson every other step.
const FIRST_BATCH: usize = 256;

/// Its lessons are soon out of date, so it uses only the newest one in this many.
const NEWEST_LESSONS: usize = 4;

/// So are its weights, so their average spans only one in this many of its steps.
const NEWEST_STEPS: f32 = 20.0;

/// A network that is already trained waits for this many batches of lessons. From fewer, it would
/// learn those few games by heart.
const WAITING_BATCHES: usize = 8;

/// A network's outputs for one position, or the loss's gradient with respect to them.
pub type Outputs = [f32; WIDTH_STEP];

/// One or more positions whose outputs are scored together, for a network of layers with ReLU.
pub trait Lesson: Pod + Send + Sync {
    /// The most positions in a lesson.
    const MAX_POSITIONS: usize;

    fn positions(&self) -> usize;

    /// Writes one position's inputs, none of them negative.
    fn encode(&self, position: usize, inputs: &mut [f32]);

    /// Replaces the outputs with the loss's gradient, and returns two errors to average for the
    /// progress line.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2];
}

/// One thread's means of finding the gradient for lessons of type `L`.
pub trait Gradient<L>: Send {
    /// The most inputs and outputs of a layer that get the optimiser's full work. Self-play is so
    /// much dearer than the steps that most layers do.
    const MOST_ROTATED: [usize; 2] = [usize::MAX; 2];

    const WEIGHT_DECAY: f32 = LEAST_WEIGHT_DECAY;

    fn new(network: &Mlp) -> Self;

    /// Sums the gradient of the lessons' losses, plus `penalties[layer]` times the activations of
    /// each hidden layer whose uses it counts.
    fn run(&mut self, network: &Mlp, lessons: &[L], penalties: &[f32]);

    /// What the last run found.
    fn totals(&mut self) -> &mut Totals;
}

#[derive(Clone)]
pub struct Settings {
    /// The number of inputs, then the hidden layers' widths.
    pub sizes: Vec<usize>,
    /// The share of the first hidden layers that should be active. Inference time is proportional
    /// to it.
    pub densities: Vec<f32>,
    /// Lessons in a step.
    pub batch: usize,
    /// Lessons kept.
    pub capacity: usize,
    /// How many times a lesson is used on average.
    pub reuse: f32,
    /// The steps that the average of the weights spans.
    pub averaged_steps: u32,
}

/// Checkpoints hold these bytes as they are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counters {
    steps: u64,
    lessons: u64,
    steps_owed: f64,
    /// The weight of the penalty on each hidden layer's activations, steered to reach its density.
    penalties: [f32; MAX_HIDDEN],
    unused: f32,
}

/// The lessons' errors since the last report.
#[derive(Default)]
struct Errors {
    sums: [f64; 2],
    lessons: usize,
}

pub struct Learner<L, G = Backprop> {
    name: String,
    settings: Settings,
    optimiser: Optimiser,
    /// Whether the network was already trained when the run began.
    is_inherited: bool,
    buffer: ReplayBuffer<L>,
    counters: Counters,
    parts: Vec<G>,
    errors: Errors,
}

impl<L: Lesson> Learner<L> {
    /// Starts from random weights.
    pub fn new(name: &str, settings: Settings, rng: &mut Rng) -> Self {
        let network = random_network(&settings.sizes, rng);
        Learner::untrained(name, settings, network)
    }
}

impl<L: Pod + Send + Sync, G: Gradient<L>> Learner<L, G> {
    /// Starts from a `network` of random weights, whatever sizes the settings give.
    pub fn untrained(name: &str, settings: Settings, network: Mlp) -> Self {
        Learner {
            is_inherited: false,
            ..Learner::inheriting(name, settings, network)
        }
    }

    /// Starts from a `network` that is already trained, whatever sizes the settings give.
    pub fn inheriting(name: &str, settings: Settings, network: Mlp) -> Self {
        let mut optimiser = Optimiser::new(network, G::MOST_ROTATED);
        optimiser.weight_decay = G::WEIGHT_DECAY;
        Learner {
            name: name.to_owned(),
            settings,
            is_inherited: true,
            buffer: Vec::new().into(),
            counters: Counters {
                penalties: [sparsity::FIRST_PENALTY; MAX_HIDDEN],
                ..Counters::zeroed()
            },
            parts: (0..PARTS).map(|_| G::new(&optimiser.network)).collect(),
            errors: Errors::default(),
            optimiser,
        }
    }

    pub fn average(&self) -> &Mlp {
        &self.optimiser.average
    }

    /// The lessons that are kept, the oldest first.
    pub fn lessons(&self) -> &VecDeque<L> {
        self.buffer.lessons()
    }

    pub fn retain_lessons(&mut self, keep: impl Fn(&L) -> bool) {
        self.buffer.retain(keep);
    }

    /// Changes the network and its average alike.
    pub fn edit(&mut self, change: impl Fn(&mut Mlp)) {
        change(&mut self.optimiser.network);
        change(&mut self.optimiser.average);
    }

    /// Adds lessons to the buffer and takes the steps that they pay for.
    pub fn study(&mut self, lessons: impl IntoIterator<Item = L>, rate: f32, rng: &mut Rng) {
        for lesson in lessons {
            self.buffer.push(lesson, self.settings.capacity);

            self.counters.lessons += 1;
            if !self.is_waiting() {
                let reuse = f64::from(self.settings.reuse);
                self.counters.steps_owed += reuse / self.batch_size() as f64;
            }
        }

        while self.counters.steps_owed >= 1.0 {
            self.counters.steps_owed -= 1.0;
            self.step(rate, rng);
        }
    }

    fn is_waiting(&self) -> bool {
        let enough = WAITING_BATCHES * self.settings.batch;
        self.is_inherited && (self.counters.lessons as usize) < enough
    }

    fn batch_size(&self) -> usize {
        if self.is_inherited {
            return self.settings.batch;
        }
        let young = FIRST_BATCH + self.counters.steps as usize / 2;
        young.min(self.settings.batch)
    }

    /// How many of the newest lessons a batch is drawn from.
    fn window(&self) -> usize {
        if self.is_inherited {
            return usize::MAX;
        }
        self.counters.lessons as usize / NEWEST_LESSONS + self.settings.batch
    }

    /// How far a step moves the average towards the network.
    fn blend(&self) -> f32 {
        let settled = 1.0 / self.settings.averaged_steps as f32;
        if self.is_inherited {
            return settled;
        }
        (NEWEST_STEPS / self.counters.steps as f32).clamp(settled, 1.0)
    }

    fn step(&mut self, rate: f32, rng: &mut Rng) {
        let batch = self.draw_batch(rng);
        self.find_gradient(&batch);

        self.counters.steps += 1;
        self.steer_densities(rate);
        let blend = self.blend();
        self.optimiser
            .step(&mut self.parts[0].totals().gradient, rate, blend);

        let figures = self.parts[0].totals().figures;
        add_each(&mut self.errors.sums, &figures.map(f64::from));
        self.errors.lessons += batch.len();
    }

    fn draw_batch(&self, rng: &mut Rng) -> Vec<L> {
        let mut rng = fastrand::Rng::with_seed(rng.random());
        let draw = |_| *self.buffer.draw(self.window(), &mut rng);
        (0..self.batch_size()).map(draw).collect()
    }

    /// Leaves the whole batch's totals in the first part.
    fn find_gradient(&mut self, batch: &[L]) {
        let shares = batch.par_chunks(batch.len().div_ceil(PARTS));
        let work = self.parts.par_iter_mut().zip(shares);
        let network = &self.optimiser.network;
        work.for_each(|(part, share)| part.run(network, share, &self.counters.penalties));

        let (first, others) = self.parts.split_at_mut(1);
        for other in others {
            first[0].totals().add(other.totals());
        }
    }

    fn steer_densities(&mut self, rate: f32) {
        let totals = self.parts[0].totals();
        let layers = totals.uses.iter().zip(&self.settings.densities);
        for (index, (uses, &wanted)) in layers.enumerate() {
            let penalty = &mut self.counters.penalties[index];
            *penalty = sparsity::steered(*penalty, totals.density(index), wanted);

            let layer = &mut self.optimiser.network.layers[index];
            sparsity::wake_idle_units(layer, uses, totals.positions, rate);
        }
    }

    /// The step count, the lessons' two errors since the last report, and the share of each hidden
    /// layer that is active and the number of its units that are idle.
    pub fn report(&mut self) -> String {
        let errors = std::mem::take(&mut self.errors);
        let [first, second] = errors.sums.map(|sum| sum / errors.lessons.max(1) as f64);

        let totals = self.parts[0].totals();
        let is_idle = |uses: &&usize| sparsity::is_idle(**uses, totals.positions);
        let mut densities = Vec::new();
        let mut idle = Vec::new();
        for (index, uses) in totals.uses.iter().enumerate() {
            densities.push(totals.density(index));
            idle.push(uses.iter().filter(is_idle).count());
        }

        let steps = self.counters.steps;
        let line = format!("{} step {steps} errors {first:.5} {second:.5}", self.name);
        match densities[..] {
            [] => line,
            _ => format!("{line} active {densities:.2?} idle {idle:?}"),
        }
    }

    pub fn save(&self, archive: &mut Archive) {
        let name = &self.name;
        self.optimiser.save(archive, name);

        let is_inherited = u8::from(self.is_inherited);
        archive.put(&format!("{name}.inherited"), &[is_inherited]);
        archive.put(&format!("{name}.counters"), &[self.counters]);
        archive.put(
            &format!("{name}.buffer"),
            &Vec::from(self.lessons().clone()),
        );
    }

    /// Starts again with the layers of the saved learner, so that its state can be restored.
    pub fn reshape_as_saved(&mut self, archive: &Archive) -> Result<(), FileError> {
        let network = Mlp::read(archive, &self.name, self.average().sizes()[0])?;
        *self = Learner::inheriting(&self.name, self.settings.clone(), network);
        Ok(())
    }

    pub fn restore(&mut self, archive: &Archive) -> Result<(), FileError> {
        self.restore_from(archive, &self.name.clone())
    }

    /// Takes over the state that the learner called `name` saved.
    pub fn restore_from(&mut self, archive: &Archive, name: &str) -> Result<(), FileError> {
        // In version 1 every run began from random weights.
        self.is_inherited = match archive.version() {
            1 => false,
            _ => archive.get_one::<u8>(&format!("{name}.inherited"))? != 0,
        };
        self.counters = archive.get_one(&format!("{name}.counters"))?;
        self.buffer = archive.get::<L>(&format!("{name}.buffer"))?.into();
        self.optimiser.restore(archive, name, self.counters.steps)
    }
}

fn random_network(sizes: &[usize], rng: &mut Rng) -> Mlp {
    let mut network = Mlp::zeroed(&[sizes, &[WIDTH_STEP]].concat());
    let last = network.layers.len() - 1;

    for (index, layer) in network.layers.iter_mut().enumerate() {
        let reach = if index == last {
            OUTPUT_REACH
        } else {
            HIDDEN_REACH
        };
        let reach = reach / (layer.inputs() as f32).sqrt();
        let weights = layer.weights().len();
        layer.matrix[..weights].fill_with(|| rng.random_range(-reach..reach));
    }
    network
}
