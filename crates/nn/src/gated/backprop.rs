//! The gradient of the cross-entropy between a network's values and their targets.

use super::{HIDDEN, Views, squash};
use crate::dense::{Left, add_product, transpose};
use crate::optimiser::dot;
use crate::sparse::add_rows;
use crate::{Aligned, Layer, Level, Mlp, Simd, dispatch};

/// Positions taken through the layers together: few enough that their values stay in cache.
const CHUNK: usize = 64;

/// One thread's working memory. Each buffer has a row for each position of a chunk.
pub struct Backprop {
    /// The sum over the lessons of the last run.
    pub gradient: Mlp,
    /// The sum of their squared errors.
    pub squared_error: f32,

    views: Views,
    targets: Vec<f32>,
    inputs: Vec<Vec<u16>>,
    /// One position's inputs in one view.
    images: Vec<u16>,
    /// For each input, the positions in which it is on.
    positions: Vec<Vec<u16>>,
    ones: Vec<f32>,

    /// For each view, the first layer's clipped sums, and then their gradients.
    first: Aligned<f32>,
    /// What each later layer takes in, and the gradient of that.
    values: [Aligned<f32>; 3],
    slopes: [Aligned<f32>; 3],
    /// The weights of the two small layers, with a row for each output.
    transposed: [Aligned<f32>; 2],
}

impl Backprop {
    /// Memory for networks with the layers of this one.
    pub fn new(network: &Mlp, views: &Views) -> Backprop {
        let first = &network.layers[0];
        let buffers = [first.width / 2, HIDDEN, HIDDEN].map(|width| Aligned::zeroed(CHUNK * width));
        Backprop {
            gradient: network.clone(),
            squared_error: 0.0,
            views: views.clone(),
            targets: Vec::new(),
            images: Vec::new(),
            inputs: vec![Vec::new(); CHUNK],
            positions: vec![Vec::new(); first.inputs()],
            ones: vec![1.0; first.inputs().max(CHUNK)],
            first: Aligned::zeroed(views.count() * CHUNK * first.width),
            values: buffers.clone(),
            slopes: buffers,
            transposed: [1, 2].map(|index| network.layers[index].weights().into()),
        }
    }

    /// Finds the gradient for some lessons. `encode` appends the inputs that are on in a lesson, and
    /// returns its target, from -1 to 1.
    pub fn run<L>(
        &mut self,
        network: &Mlp,
        lessons: &[L],
        encode: impl Fn(&L, &mut Vec<u16>) -> f32,
    ) {
        self.gradient.clear();
        self.squared_error = 0.0;
        for (layer, transposed) in network.layers[1..].iter().zip(&mut self.transposed) {
            transpose(layer.weights(), layer.width, transposed);
        }

        for chunk in lessons.chunks(CHUNK) {
            self.targets.clear();
            for (lesson, inputs) in chunk.iter().zip(&mut self.inputs) {
                inputs.clear();
                self.targets.push(encode(lesson, inputs));
            }
            self.add_chunk(network);
        }
    }

    fn add_chunk(&mut self, network: &Mlp) {
        dispatch!(Level::best(), |simd| {
            let mut logits = [0.0; CHUNK];
            self.forward(simd, network, &mut logits);
            let errors = self.grade(&network.layers[3], logits);
            self.backward(simd, &errors);
        });
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, network: &Mlp, logits: &mut [f32; CHUNK]) {
        let count = self.targets.len();
        self.find_products(simd, &network.layers[0]);
        let [products, second, third] = &mut self.values;

        apply(&network.layers[1], products, &mut second[..count * HIDDEN]);
        for (logit, sums) in logits.iter_mut().zip(second.chunks_exact(HIDDEN)) {
            *logit = sums[0];
        }
        relu(second);
        apply(&network.layers[2], second, &mut third[..count * HIDDEN]);
        relu(third);
    }

    #[inline(always)]
    fn find_products<S: Simd>(&mut self, simd: S, first: &Layer) {
        let count = self.targets.len();
        self.values[0].fill(0.0);

        for (view, sums) in self.first.chunks_exact_mut(CHUNK * first.width).enumerate() {
            let rows = sums.chunks_exact_mut(first.width);
            let rows = rows.zip(self.values[0].chunks_exact_mut(first.width / 2));

            for ((sums, totals), inputs) in rows.zip(&self.inputs[..count]) {
                let image = |&input: &u16| self.views.image(view, input.into()) as u16;
                self.images.clear();
                self.images.extend(inputs.iter().map(image));
                first.apply(simd, &self.ones, &self.images, sums);

                for ((lefts, rights), totals) in halves(sums).zip(totals.as_chunks_mut().0) {
                    [*lefts, *rights, *totals] = gate(*lefts, *rights, *totals);
                }
            }
        }
    }

    /// Finishes the logits, and takes their errors back through the last layer.
    #[inline(always)]
    fn grade(&mut self, last: &Layer, mut logits: [f32; CHUNK]) -> [f32; CHUNK] {
        let weights: [f32; HIDDEN] = std::array::from_fn(|input| last.row(input)[0]);
        let rows = &self.values[2].as_chunks::<HIDDEN>().0[..self.targets.len()];
        for (logit, values) in logits.iter_mut().zip(rows) {
            *logit += last.biases()[0] + dot(values, &weights);
        }

        let mut errors = [0.0; CHUNK];
        for ((error, logit), target) in errors.iter_mut().zip(logits).zip(&self.targets) {
            *error = squash(logit) - target;
        }
        self.squared_error += dot(&errors, &errors);

        let mut totals = [0.0; HIDDEN];
        let slopes = self.slopes[2].as_chunks_mut::<HIDDEN>().0;
        for ((values, slopes), error) in rows.iter().zip(slopes).zip(errors) {
            for unit in 0..HIDDEN {
                totals[unit] += error * values[unit];
                slopes[unit] = error * weights[unit];
            }
        }

        let gradients = self.gradient.layers[3].matrix.iter_mut();
        let totals = totals.into_iter().chain([errors.iter().sum()]);
        for (gradient, total) in gradients.step_by(last.width).zip(totals) {
            *gradient += total;
        }
        errors
    }

    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, errors: &[f32; CHUNK]) {
        let count = self.targets.len();
        for index in [2, 1] {
            let [below, slopes] = self.slopes[index - 1..].first_chunk_mut().expect("a layer");
            let slopes = &mut slopes[..count * HIDDEN];
            for (slope, &value) in slopes.iter_mut().zip(self.values[index].iter()) {
                *slope = if value > 0.0 { *slope } else { 0.0 };
            }
            if index == 1 {
                for (slopes, error) in slopes.chunks_exact_mut(HIDDEN).zip(errors) {
                    slopes[0] += error;
                }
            }

            let gradient = &mut self.gradient.layers[index];
            let inputs = gradient.inputs();
            let (weights, biases) = gradient.matrix.split_at_mut(inputs * HIDDEN);
            let values = Left::Transposed(&self.values[index - 1]);
            add_product(weights, values, slopes, HIDDEN);
            add_product(biases, Left::Plain(&self.ones), slopes, HIDDEN);

            let below = &mut below[..count * inputs];
            below.fill(0.0);
            let transposed = &self.transposed[index - 1];
            add_product(below, Left::Plain(slopes), transposed, inputs);
        }

        self.undo_products();
        self.add_first_gradient(simd);
    }

    #[inline(always)]
    fn undo_products(&mut self) {
        let width = self.gradient.layers[0].width;
        for view in self.first.chunks_exact_mut(CHUNK * width) {
            let rows = view.chunks_exact_mut(width).take(self.targets.len());
            for (sums, slopes) in rows.zip(self.slopes[0].chunks_exact(width / 2)) {
                for ((lefts, rights), slopes) in halves(sums).zip(slopes.as_chunks().0) {
                    [*lefts, *rights] = gate_slopes(*lefts, *rights, *slopes);
                }
            }
        }
    }

    /// An input's weights get the gradients of each position in which it is on.
    #[inline(always)]
    fn add_first_gradient<S: Simd>(&mut self, simd: S) {
        let count = self.targets.len();
        for (position, inputs) in (0..).zip(&self.inputs[..count]) {
            for &input in inputs {
                self.positions[usize::from(input)].push(position);
            }
        }

        let Layer { width, matrix } = &mut self.gradient.layers[0];
        let (weights, biases) = matrix.split_at_mut(self.positions.len() * *width);
        let all: [u16; CHUNK] = std::array::from_fn(|position| position as u16);

        for (view, slopes) in self.first.chunks_exact(CHUNK * *width).enumerate() {
            let used = self.positions.iter().enumerate();
            for (input, positions) in used.filter(|(_, positions)| !positions.is_empty()) {
                let row = &mut weights[self.views.image(view, input) * *width..][..*width];
                add_rows(simd, row, slopes, positions, &self.ones);
            }
            add_rows(simd, biases, slopes, &all[..count], &self.ones);
        }
        self.positions.iter_mut().for_each(Vec::clear);
    }
}

/// As many units as fill a register. The compiler makes vectors of a few that are taken by value.
type Units = [f32; 16];

#[inline(always)]
fn halves(sums: &mut [f32]) -> impl Iterator<Item = (&mut Units, &mut Units)> {
    let (lefts, rights) = sums.split_at_mut(sums.len() / 2);
    let lefts = lefts.as_chunks_mut().0.iter_mut();
    lefts.zip(rights.as_chunks_mut().0)
}

/// Both halves clipped, and the `totals` with their products.
#[inline(always)]
fn gate(mut lefts: Units, mut rights: Units, mut totals: Units) -> [Units; 3] {
    for unit in 0..totals.len() {
        lefts[unit] = lefts[unit].clamp(0.0, 1.0);
        rights[unit] = rights[unit].clamp(0.0, 1.0);
        totals[unit] += lefts[unit] * rights[unit];
    }
    [lefts, rights, totals]
}

/// The slopes of both halves, from those of their products.
#[inline(always)]
fn gate_slopes(lefts: Units, rights: Units, slopes: Units) -> [Units; 2] {
    let unless_clipped = |value: f32, slope: f32| {
        let is_inside = (value > 0.0) & (value < 1.0);
        if is_inside { slope } else { 0.0 }
    };

    let mut halves = [Units::default(); 2];
    for unit in 0..slopes.len() {
        halves[0][unit] = unless_clipped(lefts[unit], slopes[unit] * rights[unit]);
        halves[1][unit] = unless_clipped(rights[unit], slopes[unit] * lefts[unit]);
    }
    halves
}

#[inline(always)]
fn apply(layer: &Layer, inputs: &[f32], outputs: &mut [f32]) {
    for sums in outputs.as_chunks_mut::<HIDDEN>().0 {
        sums.copy_from_slice(layer.biases());
    }
    add_product(outputs, Left::Plain(inputs), layer.weights(), HIDDEN);
}

#[inline(always)]
fn relu(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}
