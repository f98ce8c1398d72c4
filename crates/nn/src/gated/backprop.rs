//! The gradient of the cross-entropy between a network's values and their targets.

use super::Views;
use crate::head::{self, CHUNK};
use crate::optimiser::dot;
use crate::sparse::add_rows;
use crate::{Aligned, Layer, Level, Mlp, Simd, dispatch};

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
    head: head::Backprop,
}

impl Backprop {
    /// Memory for networks with the layers of this one.
    pub fn new(network: &Mlp, views: &Views) -> Backprop {
        let first = &network.layers[0];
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
            head: head::Backprop::new(&network.layers[1..]),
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
        self.head.prepare(&network.layers[1..]);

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
            self.find_products(simd, &network.layers[0]);

            let gradient = &mut self.gradient.layers[1..];
            let errors = self.head.run(&network.layers[1..], &self.targets, gradient);
            self.squared_error += dot(&errors, &errors);

            self.undo_products();
            self.add_first_gradient(simd);
        });
    }

    #[inline(always)]
    fn find_products<S: Simd>(&mut self, simd: S, first: &Layer) {
        let count = self.targets.len();
        let products = self.head.blank_inputs();

        for (view, sums) in self.first.chunks_exact_mut(CHUNK * first.width).enumerate() {
            let rows = sums.chunks_exact_mut(first.width);
            let rows = rows.zip(products.chunks_exact_mut(first.width / 2));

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

    #[inline(always)]
    fn undo_products(&mut self) {
        let width = self.gradient.layers[0].width;
        for view in self.first.chunks_exact_mut(CHUNK * width) {
            let rows = view.chunks_exact_mut(width).take(self.targets.len());
            for (sums, slopes) in rows.zip(self.head.input_slopes().chunks_exact(width / 2)) {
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
