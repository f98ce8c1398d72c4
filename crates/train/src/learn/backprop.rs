//! The gradient of a batch. Forward, backward and weight gradients all skip inactive units, on the engines' own kernel.

use oihan_nn::sparse::{add_rows, positive_indices};
use oihan_nn::{Aligned, Layer, Level, Mlp, Simd, dispatch};

use super::Lesson;

/// Positions taken through the layers together: few enough that their activations stay in cache.
const CHUNK: usize = 128;

pub struct Backprop {
    pub gradient: Mlp,
    pub figures: [f32; 2],
    positions: usize,
    /// How many units were active, for the inputs and then each hidden layer.
    active_totals: Vec<usize>,
    /// For the inputs and each layer, a row a position. Going backward they are overwritten by their gradients.
    values: Vec<Aligned<f32>>,
    /// For the inputs and each hidden layer, each position's active units.
    active: Vec<Vec<Vec<u16>>>,
    transposed: Vec<Aligned<f32>>,
    /// For each unit, the positions where it is active, and its value in each position.
    users: Vec<(Vec<u16>, [f32; CHUNK])>,
    list: Vec<u16>,
    row: Aligned<f32>,
}

impl Backprop {
    pub fn new(network: &Mlp) -> Backprop {
        let sizes = network.sizes();
        let widest = sizes
            .iter()
            .fold(CHUNK, |widest, &size| widest.max(size))
            .next_multiple_of(16);
        Backprop {
            gradient: Mlp::zeroed(&sizes),
            figures: [0.0; 2],
            positions: 0,
            active_totals: vec![0; sizes.len()],
            values: sizes
                .iter()
                .map(|size| Aligned::zeroed(CHUNK * size.next_multiple_of(16)))
                .collect(),
            active: vec![vec![Vec::new(); CHUNK]; sizes.len()],
            transposed: network
                .layers
                .iter()
                .map(|layer| Aligned::zeroed(layer.inputs() * layer.width))
                .collect(),
            users: vec![(Vec::new(), [0.0; CHUNK]); widest],
            list: vec![0; widest],
            row: Aligned::zeroed(widest),
        }
    }

    /// The share of a hidden layer's units that were active.
    pub fn density(&self, hidden: usize) -> f32 {
        self.active_totals[hidden + 1] as f32
            / (self.positions.max(1) * self.gradient.layers[hidden].width) as f32
    }

    pub fn absorb(&mut self, other: &Backprop) {
        for (layer, other) in self.gradient.layers.iter_mut().zip(&other.gradient.layers) {
            layer
                .matrix
                .iter_mut()
                .zip(other.matrix.iter())
                .for_each(|(sum, part)| *sum += part);
        }
        self.active_totals
            .iter_mut()
            .zip(&other.active_totals)
            .for_each(|(sum, part)| *sum += part);
        self.figures = [
            self.figures[0] + other.figures[0],
            self.figures[1] + other.figures[1],
        ];
        self.positions += other.positions;
    }

    /// Sums the gradient of the lessons' losses, plus `penalties[layer]` times each hidden layer's activations.
    pub fn run<L: Lesson>(&mut self, network: &Mlp, lessons: &[L], penalties: &[f32]) {
        self.gradient
            .layers
            .iter_mut()
            .for_each(|layer| layer.matrix.fill(0.0));
        self.active_totals.fill(0);
        (self.figures, self.positions) = ([0.0; 2], 0);
        for (layer, transposed) in network.layers.iter().zip(&mut self.transposed).skip(1) {
            let (inputs, matrix): (usize, &[f32]) = (layer.inputs(), &layer.matrix);
            for (output, column) in transposed.chunks_mut(inputs).enumerate() {
                column
                    .iter_mut()
                    .enumerate()
                    .for_each(|(input, weight)| *weight = matrix[input * layer.width + output]);
            }
        }
        for chunk in lessons.chunks(CHUNK / L::MAX_POSITIONS) {
            dispatch!(Level::best(), |simd| self
                .run_chunk(simd, network, chunk, penalties));
        }
    }

    #[inline(always)]
    fn run_chunk<S: Simd, L: Lesson>(
        &mut self,
        simd: S,
        network: &Mlp,
        lessons: &[L],
        penalties: &[f32],
    ) {
        let stride = self.values[0].len() / CHUNK;
        let mut count = 0;
        for lesson in lessons {
            for position in 0..lesson.positions() {
                lesson.encode(position, &mut self.values[0][count * stride..][..stride]);
                count += 1;
            }
        }
        self.positions += count;
        for (index, layer) in network.layers.iter().enumerate() {
            self.forward(simd, layer, index, count);
        }
        let mut outputs = self.values[network.layers.len()].as_chunks_mut().0;
        for lesson in lessons {
            let (own, rest) = outputs.split_at_mut(lesson.positions());
            let figures = lesson.grade(own);
            self.figures = [self.figures[0] + figures[0], self.figures[1] + figures[1]];
            outputs = rest;
        }
        for index in (0..network.layers.len()).rev() {
            self.add_weight_gradient(simd, index, count);
            if index > 0 {
                self.backward(
                    simd,
                    index,
                    count,
                    penalties[index - 1],
                    index + 1 == network.layers.len(),
                );
            }
        }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, layer: &Layer, index: usize, count: usize) {
        let (below, above) = self.values.split_at_mut(index + 1);
        let rows = below[index]
            .chunks(below[index].len() / CHUNK)
            .zip(above[0].chunks_mut(layer.width));
        for ((inputs, outputs), active) in rows.zip(&mut self.active[index]).take(count) {
            active.clear();
            active.extend_from_slice(positive_indices(simd, inputs, &mut self.list));
            self.active_totals[index] += active.len();
            layer.apply(simd, inputs, active, outputs);
        }
    }

    #[inline(always)]
    fn add_weight_gradient<S: Simd>(&mut self, simd: S, index: usize, count: usize) {
        let layer = &mut self.gradient.layers[index];
        let (inputs, width, stride) = (
            layer.inputs(),
            layer.width,
            self.values[index].len() / CHUNK,
        );
        let users = &mut self.users[..inputs];
        users
            .iter_mut()
            .for_each(|(positions, _)| positions.clear());
        for (position, (active, values)) in self.active[index][..count]
            .iter()
            .zip(self.values[index].chunks(stride))
            .enumerate()
        {
            for &unit in active {
                let (positions, by_position) = &mut users[usize::from(unit)];
                positions.push(position as u16);
                by_position[position] = values[usize::from(unit)];
            }
        }
        let (weights, biases) = layer.matrix.split_at_mut(inputs * width);
        let above: &[f32] = &self.values[index + 1];
        for (row, (positions, values)) in weights.chunks_mut(width).zip(users.iter()) {
            if !positions.is_empty() {
                add_rows(simd, row, above, positions, values);
            }
        }
        let everyone: [u16; CHUNK] = std::array::from_fn(|position| position as u16);
        add_rows(simd, biases, above, &everyone[..count], &[1.0; CHUNK]);
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &mut self,
        simd: S,
        index: usize,
        count: usize,
        penalty: f32,
        is_last: bool,
    ) {
        let (inputs, width) = (
            self.gradient.layers[index].inputs(),
            self.gradient.layers[index].width,
        );
        let (below, above) = self.values.split_at_mut(index + 1);
        let rows = below[index].chunks_mut(inputs).zip(above[0].chunks(width));
        for ((values, gradients), active) in rows.zip(&mut self.active[index + 1]).take(count) {
            if is_last {
                active.clear();
                active.extend(
                    (0..width as u16).filter(|&output| gradients[usize::from(output)] != 0.0),
                );
            }
            let row = &mut self.row[..inputs];
            row.fill(penalty);
            add_rows(simd, row, &self.transposed[index], active, gradients);
            for (value, &gradient) in values.iter_mut().zip(row.iter()) {
                *value = if *value > 0.0 { gradient } else { 0.0 };
            }
        }
    }
}
