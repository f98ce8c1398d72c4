//! The gradient of a batch. Every pass skips the inactive units, on the engines' own kernel.

use oihan_nn::sparse::{WIDTH_STEP, add_rows, positive_indices};
use oihan_nn::{Aligned, Layer, Level, Mlp, Simd, dispatch};

use super::{Gradient, Lesson};

/// Positions taken through the layers together: few enough that their values stay in cache.
const CHUNK: usize = 128;

/// What a pass over some lessons found.
pub struct Totals {
    pub gradient: Mlp,
    /// The sums of two errors, for the progress line.
    pub figures: [f32; 2],
    pub positions: usize,
    /// For each hidden layer and unit, the positions in which it was active.
    pub uses: Vec<Vec<usize>>,
}

impl Totals {
    /// For a `network` in which the uses of hidden layers with these `widths` are counted.
    pub fn new(network: &Mlp, widths: &[usize]) -> Totals {
        Totals {
            gradient: network.clone(),
            figures: [0.0; 2],
            positions: 0,
            uses: widths.iter().map(|&width| vec![0; width]).collect(),
        }
    }

    pub fn clear(&mut self) {
        self.gradient.clear();
        for uses in &mut self.uses {
            uses.fill(0);
        }
        self.figures = [0.0; 2];
        self.positions = 0;
    }

    pub fn add(&mut self, other: &Totals) {
        self.gradient.add(&other.gradient);
        for (uses, other) in self.uses.iter_mut().zip(&other.uses) {
            add_each(uses, other);
        }
        add_each(&mut self.figures, &other.figures);
        self.positions += other.positions;
    }

    /// The share of a hidden layer's units that were active.
    pub fn density(&self, hidden: usize) -> f32 {
        let uses = &self.uses[hidden];
        uses.iter().sum::<usize>() as f32 / (self.positions.max(1) * uses.len()) as f32
    }
}

pub fn add_each<T: Copy + std::ops::AddAssign>(sums: &mut [T], parts: &[T]) {
    for (sum, &part) in sums.iter_mut().zip(parts) {
        *sum += part;
    }
}

/// The inputs, or one layer's units, in each position of a chunk.
struct Units {
    stride: usize,
    /// A row for each position. Going backward, they are overwritten by their gradients.
    values: Aligned<f32>,
    /// Each position's active units.
    active: Vec<Vec<u16>>,
}

impl Units {
    fn new(count: usize) -> Units {
        let stride = count.next_multiple_of(WIDTH_STEP);
        Units {
            stride,
            values: Aligned::zeroed(CHUNK * stride),
            active: vec![Vec::new(); CHUNK],
        }
    }

    #[inline(always)]
    fn row(&self, position: usize) -> &[f32] {
        &self.values[position * self.stride..][..self.stride]
    }

    #[inline(always)]
    fn row_mut(&mut self, position: usize) -> &mut [f32] {
        &mut self.values[position * self.stride..][..self.stride]
    }
}

/// One unit across a chunk.
#[derive(Clone)]
struct Column {
    /// The positions in which the unit is active.
    positions: Vec<u16>,
    /// Its value in each of those, indexed by position.
    values: [f32; CHUNK],
}

/// One thread's working memory for finding gradients.
pub struct Backprop {
    totals: Totals,
    /// The positions in the chunk at hand.
    count: usize,
    /// The inputs and then each layer.
    units: Vec<Units>,
    /// Each layer's weights with a row for each output.
    transposed: Vec<Aligned<f32>>,
    columns: Vec<Column>,
    list: Vec<u16>,
    row: Aligned<f32>,
}

impl<L: Lesson> Gradient<L> for Backprop {
    fn new(network: &Mlp) -> Backprop {
        let sizes = network.sizes();
        let units: Vec<Units> = sizes.iter().map(|&size| Units::new(size)).collect();
        let widest = units.iter().map(|units| units.stride).fold(0, usize::max);
        let transposed = network.layers.iter().map(|layer| layer.weights().into());
        let column = Column {
            positions: Vec::new(),
            values: [0.0; CHUNK],
        };

        Backprop {
            totals: Totals::new(network, &sizes[1..sizes.len() - 1]),
            count: 0,
            units,
            transposed: transposed.collect(),
            columns: vec![column; widest],
            list: vec![0; widest],
            row: Aligned::zeroed(widest),
        }
    }

    fn run(&mut self, network: &Mlp, lessons: &[L], penalties: &[f32]) {
        self.totals.clear();

        // No gradient goes back through the first layer.
        for (layer, transposed) in network.layers.iter().zip(&mut self.transposed).skip(1) {
            transpose(layer, transposed);
        }

        for chunk in lessons.chunks(CHUNK / L::MAX_POSITIONS) {
            self.encode(chunk);
            dispatch!(Level::best(), |simd| {
                for (index, layer) in network.layers.iter().enumerate() {
                    self.forward(simd, layer, index);
                }
            });

            self.grade(chunk);
            dispatch!(Level::best(), |simd| {
                for index in (0..network.layers.len()).rev() {
                    self.add_weight_gradient(simd, index);
                    if index > 0 {
                        self.backward(simd, index, penalties[index - 1]);
                    }
                }
            });
        }
    }

    fn totals(&mut self) -> &mut Totals {
        &mut self.totals
    }
}

impl Backprop {
    fn encode<L: Lesson>(&mut self, lessons: &[L]) {
        self.count = 0;
        for lesson in lessons {
            for position in 0..lesson.positions() {
                lesson.encode(position, self.units[0].row_mut(self.count));
                self.count += 1;
            }
        }
        self.totals.positions += self.count;
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, layer: &Layer, index: usize) {
        let [inputs, outputs] = around_layer(&mut self.units, index);
        for position in 0..self.count {
            let values = inputs.row(position);
            let active = positive_indices(simd, values, &mut self.list);
            layer.apply(simd, values, active, outputs.row_mut(position));
            active.clone_into(&mut inputs.active[position]);
        }
    }

    /// Replaces the outputs with their gradients, and counts those that have one as active.
    fn grade<L: Lesson>(&mut self, lessons: &[L]) {
        let outputs = self.units.last_mut().expect("a network has outputs");
        let rows = outputs.values.as_chunks_mut::<WIDTH_STEP>().0;

        let mut done = 0;
        for lesson in lessons {
            let figures = lesson.grade(&mut rows[done..][..lesson.positions()]);
            add_each(&mut self.totals.figures, &figures);
            done += lesson.positions();
        }

        for (gradients, active) in rows[..done].iter().zip(&mut outputs.active) {
            let has_gradient = |&output: &u16| gradients[usize::from(output)] != 0.0;
            active.clear();
            active.extend((0..WIDTH_STEP as u16).filter(has_gradient));
        }
    }

    /// An input's weights get the outputs' gradients, from each position in which it is active.
    #[inline(always)]
    fn add_weight_gradient<S: Simd>(&mut self, simd: S, index: usize) {
        let layer = &mut self.totals.gradient.layers[index];
        let width = layer.width;
        let columns = &mut self.columns[..layer.inputs()];
        fill_columns(columns, &self.units[index], self.count);

        let gradients = &self.units[index + 1].values;
        let (weights, biases) = layer.matrix.split_at_mut(columns.len() * width);
        for (row, column) in weights.chunks_mut(width).zip(columns.iter()) {
            if !column.positions.is_empty() {
                add_rows(simd, row, gradients, &column.positions, &column.values);
            }
        }

        let all: [u16; CHUNK] = std::array::from_fn(|position| position as u16);
        add_rows(simd, biases, gradients, &all[..self.count], &[1.0; CHUNK]);

        if index > 0 {
            for (uses, column) in self.totals.uses[index - 1].iter_mut().zip(columns) {
                *uses += column.positions.len();
            }
        }
    }

    /// Replaces the values that go into a layer with their gradients.
    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, index: usize, penalty: f32) {
        let [inputs, outputs] = around_layer(&mut self.units, index);
        let weights = &self.transposed[index];
        let gradients = &mut self.row[..inputs.stride];

        for position in 0..self.count {
            let active = &outputs.active[position];
            gradients.fill(penalty);
            add_rows(simd, gradients, weights, active, outputs.row(position));

            for (value, &gradient) in inputs.row_mut(position).iter_mut().zip(gradients.iter()) {
                *value = if *value > 0.0 { gradient } else { 0.0 };
            }
        }
    }
}

/// A layer's inputs and outputs.
#[inline(always)]
fn around_layer(units: &mut [Units], index: usize) -> &mut [Units; 2] {
    units[index..].first_chunk_mut().expect("the layer exists")
}

fn transpose(layer: &Layer, transposed: &mut [f32]) {
    let weights = layer.weights();
    for (output, row) in transposed.chunks_mut(layer.inputs()).enumerate() {
        for (input, weight) in row.iter_mut().enumerate() {
            *weight = weights[input * layer.width + output];
        }
    }
}

/// Regroups the first `count` positions by unit.
#[inline(always)]
fn fill_columns(columns: &mut [Column], units: &Units, count: usize) {
    for column in columns.iter_mut() {
        column.positions.clear();
    }

    for position in 0..count {
        let values = units.row(position);
        for &unit in &units.active[position] {
            let column = &mut columns[usize::from(unit)];
            column.positions.push(position as u16);
            column.values[position] = values[usize::from(unit)];
        }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::{Pod, Zeroable};
    use rand::Rng as _;

    use super::*;
    use crate::learn::Outputs;
    use crate::run::rng_for;

    const INPUTS: usize = 20;
    const PENALTIES: [f32; 2] = [0.03, 0.05];

    /// Its loss is half the squared distance of the first three outputs from the targets.
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Point {
        inputs: [f32; INPUTS],
        targets: [f32; 3],
    }

    impl Lesson for Point {
        const MAX_POSITIONS: usize = 1;

        fn positions(&self) -> usize {
            1
        }

        fn encode(&self, _: usize, inputs: &mut [f32]) {
            inputs[..INPUTS].copy_from_slice(&self.inputs);
        }

        fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
            let mut gradient = [0.0; WIDTH_STEP];
            for (index, target) in self.targets.iter().enumerate() {
                gradient[index] = outputs[0][index] - target;
            }
            outputs[0] = gradient;
            [0.0; 2]
        }
    }

    /// The same loss with the penalties, by plain loops and in `f64`.
    fn loss(network: &Mlp, point: &Point) -> f64 {
        let mut total = 0.0;
        let mut values: Vec<f64> = point.inputs.map(f64::from).into();
        for (index, layer) in network.layers.iter().enumerate() {
            let mut sums: Vec<f64> = layer.biases().iter().map(|&bias| bias.into()).collect();
            for (input, value) in values.iter().enumerate() {
                for (sum, &weight) in sums.iter_mut().zip(layer.row(input)) {
                    *sum += value.max(0.0) * f64::from(weight);
                }
            }

            let activity: f64 = sums.iter().map(|sum| sum.max(0.0)).sum();
            total += PENALTIES.get(index).map_or(0.0, |&penalty| penalty.into()) * activity;
            values = sums;
        }

        for (value, target) in values.iter().zip(point.targets) {
            total += (value - f64::from(target)).powi(2) / 2.0;
        }
        total
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        const NUDGE: f32 = 1e-6;
        let mut rng = rng_for(&[1]);
        let mut network = Mlp::zeroed(&[INPUTS, 32, 16, WIDTH_STEP]);
        for layer in &mut network.layers {
            layer.matrix.fill_with(|| rng.random_range(-0.4..0.4));
        }

        // More than one chunk, with a third of the inputs at zero.
        let mut points = vec![Point::zeroed(); CHUNK + 5];
        for point in &mut points {
            point
                .inputs
                .fill_with(|| rng.random_range(-0.5f32..1.0).max(0.0));
            point.targets.fill_with(|| rng.random());
        }

        // The second run must not be affected by the first.
        let mut backprop: Backprop = Gradient::<Point>::new(&network);
        backprop.run(&network, &points[..7], &PENALTIES);
        backprop.run(&network, &points, &PENALTIES);

        for (index, layer) in backprop.totals.gradient.layers.iter().enumerate() {
            for (weight, &gradient) in layer.matrix.iter().enumerate().step_by(3) {
                let mut nudged = network.clone();
                let before = network.layers[index].matrix[weight];
                let after = before + NUDGE;
                nudged.layers[index].matrix[weight] = after;

                let rise_of = |point| loss(&nudged, point) - loss(&network, point);
                let rise: f64 = points.iter().map(rise_of).sum();
                let slope = (rise / f64::from(after - before)) as f32;
                assert!(
                    (slope - gradient).abs() < 1e-3 * (1.0 + slope.abs()),
                    "layer {index}, weight {weight}: {gradient}, not {slope}"
                );
            }
        }
    }
}
