//! Fitting the network that judges each piece by where the others stand.
//!
//! In training, the weights of a pair of pieces are a sum of three rows: its own, one for every
//! offset of the same shape, and one for every offset of the same length. A rare pair then learns
//! from its likes.

use bytemuck::{Pod, Zeroable};
use oihan_baso::Position;
use oihan_baso_engine::Survey;
use oihan_baso_engine::network::pieces::{
    INPUTS, LARGEST_SUM, PAIRS, POOLED_SHARE, POOLS, Scene, UNITS, pair_and_offset,
};
use oihan_nn::head::{self, CHUNK};
use oihan_nn::sparse::{add_rows, add_to_rows};
use oihan_nn::{Layer, Level, Mlp, Simd, dispatch};

use crate::learn::{Gradient, Settings, Totals};

/// The learner's name in a checkpoint.
pub const NAME: &str = "pieces";

/// For each two kinds of piece, the shared rows of the shapes and then of the lengths.
const SHAPES: usize = 8 * 8;
const SHARED_ROWS: usize = SHAPES + 2 * 8 - 1;

/// A pair's own row counts for this much, so that it learns more slowly than those that it shares.
const OWN_SHARE: f32 = 0.5;

/// A piece's place and its state each start with weights about here, so that most units are active.
const FIRST_BIAS: f32 = 0.15;
const BIAS_REACH: f32 = 0.2;
const SHARED_REACH: f32 = 0.03;

/// About how many pieces a pool has.
const POOL_SIZE: usize = 4;

type Units = [f32; UNITS];

pub fn settings(reuse: f32) -> Settings {
    Settings {
        sizes: vec![],
        densities: vec![],
        batch: 4096,
        // The positions of a game share much of their luck, so the buffer must span many games.
        capacity: 8_000_000,
        reuse,
        averaged_steps: 50,
    }
}

/// A position with what the side to move can expect, from -1 to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scored {
    scene: Scene,
    target: f64,
}

impl Scored {
    /// For a `score` from 0 to 1.
    pub fn new(position: &Position, score: f32) -> Scored {
        Scored {
            scene: Scene::of(&Survey::of(position.clone())),
            target: (2.0 * score - 1.0).into(),
        }
    }
}

/// The rows that a pair's `input` shares with others.
fn shared_rows(input: usize) -> [usize; 2] {
    let (pair, [ranks, files]) = pair_and_offset(input);
    let first = INPUTS + pair * SHARED_ROWS;
    let shape = 8 * ranks.max(files) + ranks.min(files);
    [first + shape, first + SHAPES + ranks + files]
}

fn rows_mut(layer: &mut Layer) -> &mut [Units] {
    layer.matrix.as_chunks_mut().0
}

fn blank_first_layer() -> Layer {
    let (last_pair, _) = pair_and_offset(PAIRS - 1);
    Layer::zeroed(INPUTS + (last_pair + 1) * SHARED_ROWS, UNITS)
}

/// A network to train that knows nothing.
pub fn random(rng: &mut fastrand::Rng) -> Mlp {
    let mut first = blank_first_layer();
    first.randomise(SHARED_REACH, rng);
    let (pairs, others) = rows_mut(&mut first)[..INPUTS].split_at_mut(PAIRS);
    pairs.fill([0.0; UNITS]);
    (others.as_flattened_mut()).fill_with(|| FIRST_BIAS + BIAS_REACH * (2.0 * rng.f32() - 1.0));

    Mlp::of(first, head::random(POOLS * UNITS, POOL_SIZE, rng))
}

/// A network to train with the answers of one that plays. Each shared row takes the mean of what is
/// left of its pairs, so that weight decay treats the network as it did.
pub fn unfolded(mut network: Mlp) -> Mlp {
    let mut first = blank_first_layer();
    first.matrix[..INPUTS * UNITS].copy_from_slice(network.layers[0].weights());
    let rows = rows_mut(&mut first);

    for index in [1, 0] {
        let mut counts = vec![0.0; rows.len()];
        (0..PAIRS).for_each(|input| counts[shared_rows(input)[index]] += 1.0);
        for input in 0..PAIRS {
            let shared = shared_rows(input)[index];
            rows[shared] = plus(rows[shared], 1.0 / counts[shared], rows[input]);
        }
        for input in 0..PAIRS {
            rows[input] = plus(rows[input], -1.0, rows[shared_rows(input)[index]]);
        }
    }
    for weight in rows[..PAIRS].as_flattened_mut() {
        *weight /= OWN_SHARE;
    }

    network.layers[0] = first;
    network
}

/// The network that plays.
pub fn folded(network: &Mlp) -> Mlp {
    let mut folded = network.clone();
    folded.layers[0] = Layer::zeroed(INPUTS, UNITS);
    fold(&network.layers[0], &mut folded.layers[0]);
    folded
}

fn fold(first: &Layer, folded: &mut Layer) {
    let rows: &[Units] = first.matrix.as_chunks().0;
    let (pairs, others) = rows_mut(folded)[..INPUTS].split_at_mut(PAIRS);
    for (input, row) in pairs.iter_mut().enumerate() {
        let [shape, length] = shared_rows(input).map(|shared| rows[shared]);
        *row = plus(plus(shape, 1.0, length), OWN_SHARE, rows[input]);
    }
    others.copy_from_slice(&rows[PAIRS..INPUTS]);
}

#[inline(always)]
fn plus(sums: Units, factor: f32, parts: Units) -> Units {
    std::array::from_fn(|unit| sums[unit] + factor * parts[unit])
}

/// One piece of a chunk's positions.
struct Viewer {
    /// Its pool among all of the chunk's.
    pool: usize,
    inputs: std::ops::Range<usize>,
    /// Its clipped sums.
    sums: Units,
}

pub struct Backprop {
    totals: Totals,
    folded: Layer,
    head: head::Backprop,
    viewers: Vec<Viewer>,
    /// The inputs of all the viewers.
    inputs: Vec<u16>,
    targets: Vec<f32>,
    ones: Vec<f32>,
}

impl Gradient<Scored> for Backprop {
    /// The first layer has too many inputs.
    const MOST_ROTATED: [usize; 2] = [POOLS * UNITS + 1, usize::MAX];

    const WEIGHT_DECAY: f32 = 0.1;

    fn new(network: &Mlp) -> Backprop {
        Backprop {
            totals: Totals::new(network, &[]),
            folded: Layer::zeroed(INPUTS, UNITS),
            head: head::Backprop::new(&network.layers[1..]),
            viewers: Vec::new(),
            inputs: Vec::new(),
            targets: Vec::new(),
            ones: vec![1.0; INPUTS],
        }
    }

    /// The figures are the size of the error in the expected score, and its square.
    fn run(&mut self, network: &Mlp, lessons: &[Scored], _: &[f32]) {
        self.totals.clear();
        self.totals.positions = lessons.len();
        fold(&network.layers[0], &mut self.folded);
        self.head.prepare(&network.layers[1..]);

        for chunk in lessons.chunks(CHUNK) {
            dispatch!(Level::best(), |simd| {
                self.forward(simd, chunk);
                let gradient = &mut self.totals.gradient.layers[1..];
                for error in self.head.run(&network.layers[1..], &self.targets, gradient) {
                    self.totals.figures[0] += error.abs() / 2.0;
                    self.totals.figures[1] += error * error / 4.0;
                }
                self.backward(simd);
            });
        }

        let rows = rows_mut(&mut self.totals.gradient.layers[0]);
        for input in 0..PAIRS {
            for shared in shared_rows(input) {
                rows[shared] = plus(rows[shared], 1.0, rows[input]);
            }
            rows[input] = rows[input].map(|slope| OWN_SHARE * slope);
        }
    }

    fn totals(&mut self) -> &mut Totals {
        &mut self.totals
    }
}

impl Backprop {
    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, lessons: &[Scored]) {
        self.viewers.clear();
        self.inputs.clear();
        self.targets.clear();
        for (position, lesson) in lessons.iter().enumerate() {
            self.targets.push(lesson.target as f32);
            lesson.scene.for_each_piece(|pool, inputs| {
                let first = self.inputs.len();
                self.inputs.extend_from_slice(inputs);
                self.viewers.push(Viewer {
                    pool: position * POOLS + pool,
                    inputs: first..self.inputs.len(),
                    sums: [0.0; UNITS],
                });
            });
        }

        let pools: &mut [Units] = self.head.blank_inputs().as_chunks_mut().0;
        for viewer in &mut self.viewers {
            let inputs = &self.inputs[viewer.inputs.clone()];
            add_rows(
                simd,
                &mut viewer.sums,
                &self.folded.matrix,
                inputs,
                &self.ones,
            );
            [viewer.sums, pools[viewer.pool]] = pooled(viewer.sums, pools[viewer.pool]);
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S) {
        let pools: &[Units] = self.head.input_slopes().as_chunks().0;
        let gradient = &mut self.totals.gradient.layers[0].matrix;
        for viewer in &self.viewers {
            let slopes = sum_slopes(viewer.sums, pools[viewer.pool]);
            add_to_rows(simd, &slopes, gradient, &self.inputs[viewer.inputs.clone()]);
        }
    }
}

/// The `sums` clipped, and the `pool` with its share of their squares.
#[inline(always)]
fn pooled(mut sums: Units, mut pool: Units) -> [Units; 2] {
    for unit in 0..UNITS {
        sums[unit] = sums[unit].clamp(0.0, LARGEST_SUM);
        pool[unit] += POOLED_SHARE * sums[unit] * sums[unit];
    }
    [sums, pool]
}

/// The slopes of the clipped `sums`, from those of their pool.
#[inline(always)]
fn sum_slopes(sums: Units, mut slopes: Units) -> Units {
    for unit in 0..UNITS {
        let unclipped = if sums[unit] < LARGEST_SUM {
            sums[unit]
        } else {
            0.0
        };
        slopes[unit] *= 2.0 * POOLED_SHARE * unclipped;
    }
    slopes
}

#[cfg(test)]
mod tests {
    use oihan_baso_engine::{UNITS_PER_LOGIT, Weights};
    use oihan_search::alphabeta::Evaluator;

    use super::*;

    /// Every position of a random game but the last.
    fn random_game(rng: &mut fastrand::Rng) -> Vec<Position> {
        let next = |position: &Position| Some(position.play(rng.choice(position.legal_moves())?));
        let game = std::iter::successors(Some(Position::default()), next).take(400);
        game.filter(|position| position.outcome().is_none())
            .collect()
    }

    /// The logit of a network that plays, by plain loops and in `f64`.
    fn logit(network: &Mlp, scene: &Scene) -> f64 {
        let mut values = vec![0.0; POOLS * UNITS];
        scene.for_each_piece(|pool, inputs| {
            for unit in 0..UNITS {
                let weight = |&input: &u16| f64::from(network.layers[0].row(input.into())[unit]);
                let sum = inputs
                    .iter()
                    .map(weight)
                    .sum::<f64>()
                    .clamp(0.0, LARGEST_SUM.into());
                values[pool * UNITS + unit] += f64::from(POOLED_SHARE) * sum * sum;
            }
        });

        let mut firsts = Vec::new();
        for layer in &network.layers[1..] {
            let mut sums: Vec<f64> = layer.biases().iter().map(|&bias| bias.into()).collect();
            for (input, value) in values.iter().enumerate() {
                for (sum, &weight) in sums.iter_mut().zip(layer.row(input)) {
                    *sum += value.max(0.0) * f64::from(weight);
                }
            }
            firsts.push(sums[0]);
            values = sums;
        }
        firsts[0] + firsts[2]
    }

    #[test]
    fn the_engine_gives_the_scores_of_the_network_in_training() {
        let network = folded(&unfolded(Weights::default().to_floats()));
        let mut evaluator = Weights::default().evaluator();

        for position in random_game(&mut fastrand::Rng::with_seed(1)) {
            let survey = Survey::of(position);
            let expected = logit(&network, &Scene::of(&survey)) * f64::from(2 * UNITS_PER_LOGIT);
            let score = evaluator.evaluate(&survey);
            assert!(
                (f64::from(score) - expected).abs() < 12.0,
                "{score}, not {expected}"
            );
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        const NUDGE: f32 = 1e-3;
        let mut rng = fastrand::Rng::with_seed(2);
        let network = unfolded(Weights::default().to_floats());
        let game = random_game(&mut rng);

        // More than one chunk.
        let positions = game.iter().cycle().step_by(3).take(CHUNK + 5);
        let lessons = Vec::from_iter(positions.map(|position| Scored::new(position, rng.f32())));

        // The second run must not be affected by the first.
        let mut backprop = Backprop::new(&network);
        backprop.run(&network, &lessons[..7], &[]);
        backprop.run(&network, &lessons, &[]);

        // The slope of this cross-entropy is the value less its target.
        let loss = |network: &Mlp| -> f64 {
            let network = folded(network);
            let of_lesson = |lesson: &Scored| {
                let logit = logit(&network, &lesson.scene);
                logit.cosh().ln() - lesson.target * logit
            };
            lessons.iter().map(of_lesson).sum()
        };

        // The steepest weight among the pairs, the places and states, and the shared rows.
        let gradient = &backprop.totals.gradient.layers[0];
        for rows in [0..PAIRS, PAIRS..INPUTS, INPUTS..gradient.inputs()] {
            let steepness = |weight: &usize| gradient.matrix[*weight].abs();
            let weights = rows.start * UNITS..rows.end * UNITS;
            let weight = weights
                .max_by(|a, b| steepness(a).total_cmp(&steepness(b)))
                .unwrap();

            let [below, above] = [-NUDGE, NUDGE].map(|nudge| {
                let mut nudged = network.clone();
                nudged.layers[0].matrix[weight] += nudge;
                loss(&nudged)
            });
            let slope = (above - below) as f32 / (2.0 * NUDGE);
            let found = gradient.matrix[weight];
            assert!((found / slope - 1.0).abs() < 0.02, "{found}, not {slope}");
        }
    }
}
