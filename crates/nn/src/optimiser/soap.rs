//! SOAP: Adam run in the eigenbases of the gradient's row and column covariances.
//!
//! Board inputs are strongly correlated, which plain Adam handles badly. Self-play costs more than
//! these matrix products, so an optimiser that learns more from each lesson pays for itself.

use std::mem::swap;

use rayon::prelude::*;

use crate::archive::{Archive, FileError};
use crate::dense::{Left, add_product, transpose};
use crate::{Aligned, Level, dispatch};

/// What each step keeps of Adam's running mean and mean square. They span 20 and 100 steps.
const MOMENTUM_DECAY: f32 = 0.95;
const VARIANCE_DECAY: f32 = 0.99;

/// What each update keeps of a covariance.
const COVARIANCE_DECAY: f32 = 0.97;

/// The rate rises over this many steps, while the optimiser learns the gradient's scale.
const WARM_UP_STEPS: f32 = 50.0;

/// The steps between updates of the covariances and of the bases. Both are costly and change
/// slowly.
const COVARIANCE_EVERY: u64 = 4;
const BASIS_EVERY: u64 = 60;

/// A basis starts far from the eigenvectors, so it is refined at each of these first steps.
const SETTLING_STEPS: u64 = 10;

/// The share of the old basis that is added to the new. It keeps the vectors independent when some
/// inputs are never active.
const DAMPING: f32 = 1e-5;

/// A direction with less than this share of the typical gradient holds only rounding noise, which
/// must not be scaled up to a full step.
const NOISE_SHARE: f32 = 1e-3;

/// Values are kept above this or at zero. Their products would otherwise decay into subnormal
/// floats, which are a hundred times slower.
const TINY: f32 = 1e-15;

/// Rows of a product that one thread works out.
const BAND: usize = 48;

/// The covariance of the gradient's rows or of its columns, and its eigenvectors.
struct Directions {
    size: usize,
    covariance: Aligned<f32>,
    /// One vector a row.
    basis: Aligned<f32>,
    /// Its transpose.
    inverse: Aligned<f32>,
}

impl Directions {
    fn new(size: usize) -> Directions {
        let mut basis = Aligned::zeroed(size * size);
        let diagonal = basis.iter_mut().step_by(size + 1);
        diagonal.for_each(|value| *value = 1.0);

        Directions {
            size,
            covariance: Aligned::zeroed(size * size),
            inverse: basis.clone(),
            basis,
        }
    }

    /// Adds the covariance of the rows of `gradient`.
    fn observe(&mut self, gradient: &[f32], transposed: &[f32]) {
        for value in self.covariance.iter_mut() {
            *value = zero_below(TINY, COVARIANCE_DECAY * *value);
        }
        add_in_bands(&mut self.covariance, gradient, transposed, self.size);
    }

    /// One step of orthogonal iteration, which moves the basis towards the eigenvectors.
    fn refine(&mut self) {
        let trace: f32 = self.covariance.iter().step_by(self.size + 1).sum();
        let product = &mut self.inverse;
        multiply(product, &self.basis, &self.covariance, self.size);

        for (value, product) in self.basis.iter_mut().zip(product.iter()) {
            *value = product / trace.max(TINY) + DAMPING * *value;
        }
        dispatch!(Level::best(), |_| {
            orthonormalise(&mut self.basis, self.size);
        });
        transpose(&self.basis, self.size, &mut self.inverse);
    }
}

fn multiply(product: &mut [f32], left: &[f32], right: &[f32], width: usize) {
    product.fill(0.0);
    add_in_bands(product, left, right, width);
}

fn add_in_bands(sums: &mut [f32], left: &[f32], right: &[f32], width: usize) {
    let lefts = left.par_chunks(BAND * right.len() / width);
    let bands = sums.par_chunks_mut(BAND * width).zip(lefts);
    bands.for_each(|(sums, left)| add_product(sums, Left::Plain(left), right, width));
}

#[inline(always)]
fn zero_below(least: f32, value: f32) -> f32 {
    if value.abs() < least { 0.0 } else { value }
}

/// Summing in lanes lets the compiler use vectors.
#[inline(always)]
pub(crate) fn dot(first: &[f32], second: &[f32]) -> f32 {
    const LANES: usize = 16;
    let (firsts, first_rest) = first.as_chunks::<LANES>();
    let (seconds, second_rest) = second.as_chunks::<LANES>();

    let mut sums = [0.0; LANES];
    for (first, second) in firsts.iter().zip(seconds) {
        for lane in 0..LANES {
            sums[lane] += first[lane] * second[lane];
        }
    }
    let rest = first_rest.iter().zip(second_rest).map(|(a, b)| a * b);
    rest.chain(sums).sum()
}

/// Gram-Schmidt on the rows. It keeps their order and signs, which Adam's variances rely on.
#[inline(always)]
fn orthonormalise(vectors: &mut [f32], size: usize) {
    /// Parts this small are rounding noise.
    const NEGLIGIBLE: f32 = 1e-9;

    for index in 0..size {
        let (done, rest) = vectors.split_at_mut(index * size);
        let vector = &mut rest[..size];
        for earlier in done.chunks_exact(size) {
            let overlap = dot(vector, earlier);
            for (value, earlier) in vector.iter_mut().zip(earlier) {
                *value -= overlap * earlier;
            }
        }

        let length = dot(vector, vector).sqrt().max(TINY);
        for value in vector {
            *value = zero_below(NEGLIGIBLE, *value / length);
        }
    }
}

/// The two bases of a matrix. A side that has none stays as it is, as in plain Adam.
struct Bases {
    rows: Option<Directions>,
    columns: Option<Directions>,
    width: usize,
    spare: Aligned<f32>,
}

impl Bases {
    fn observe(&mut self, gradient: &[f32]) {
        transpose(gradient, self.width, &mut self.spare);
        if let Some(rows) = &mut self.rows {
            rows.observe(gradient, &self.spare);
        }
        if let Some(columns) = &mut self.columns {
            columns.observe(&self.spare, gradient);
        }
    }

    fn refine(&mut self) {
        let sides = [&mut self.rows, &mut self.columns];
        sides.into_par_iter().flatten().for_each(Directions::refine);
    }

    fn rotate(&mut self, values: &mut Aligned<f32>) {
        self.transform(values, |rows| &rows.basis, |columns| &columns.inverse);
    }

    fn rotate_back(&mut self, values: &mut Aligned<f32>) {
        self.transform(values, |rows| &rows.inverse, |columns| &columns.basis);
    }

    fn transform(
        &mut self,
        values: &mut Aligned<f32>,
        left: fn(&Directions) -> &[f32],
        right: fn(&Directions) -> &[f32],
    ) {
        if let Some(rows) = &self.rows {
            multiply(&mut self.spare, left(rows), values, self.width);
            swap(values, &mut self.spare);
        }
        if let Some(columns) = &self.columns {
            multiply(&mut self.spare, values, right(columns), self.width);
            swap(values, &mut self.spare);
        }
    }
}

/// The optimiser of one layer.
pub struct Soap {
    steps: u64,
    /// Adam's running mean and mean square of the gradient, in the two bases.
    momentum: Aligned<f32>,
    variance: Aligned<f32>,
    bases: Bases,
}

impl Soap {
    /// A side of the matrix that is longer than its `most_rotated` gets no basis.
    pub fn new(height: usize, width: usize, most_rotated: [usize; 2]) -> Soap {
        let directions = |size, most| (size <= most).then(|| Directions::new(size));
        Soap {
            steps: 0,
            momentum: Aligned::zeroed(height * width),
            variance: Aligned::zeroed(height * width),
            bases: Bases {
                rows: directions(height, most_rotated[0]),
                columns: directions(width, most_rotated[1]),
                width,
                spare: Aligned::zeroed(height * width),
            },
        }
    }

    /// Takes a step, and overwrites the `gradient`, whose scale does not matter.
    pub fn step(
        &mut self,
        weights: &mut [f32],
        gradient: &mut Aligned<f32>,
        rate: f32,
        decay: f32,
    ) {
        self.steps += 1;
        let steps = self.steps;

        if steps < BASIS_EVERY || steps.is_multiple_of(COVARIANCE_EVERY) {
            self.bases.observe(gradient);
        }
        if steps < SETTLING_STEPS || steps.is_multiple_of(BASIS_EVERY) {
            self.bases.rotate_back(&mut self.momentum);
            self.bases.refine();
            self.bases.rotate(&mut self.momentum);
        }

        self.bases.rotate(gradient);
        dispatch!(Level::best(), |_| self.adam(gradient));
        self.bases.rotate_back(gradient);

        let rate = rate * (steps as f32 / WARM_UP_STEPS).min(1.0);
        for (weight, update) in weights.iter_mut().zip(gradient.iter()) {
            *weight -= rate * (update + decay * *weight);
        }
    }

    /// Replaces a rotated `gradient` with Adam's step.
    #[inline(always)]
    fn adam(&mut self, gradient: &mut [f32]) {
        let typical = (dot(gradient, gradient) / gradient.len() as f32).sqrt();
        let floor = NOISE_SHARE * typical + TINY;
        let momentum_scale = start_correction(MOMENTUM_DECAY, self.steps);
        let variance_scale = start_correction(VARIANCE_DECAY, self.steps);

        let means = self.momentum.iter_mut().zip(self.variance.iter_mut());
        for (value, (momentum, variance)) in gradient.iter_mut().zip(means) {
            let square = *value * *value + TINY * TINY;
            *momentum += (1.0 - MOMENTUM_DECAY) * (*value + TINY - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (square - *variance);

            let spread = (*variance * variance_scale).sqrt();
            *value = *momentum * momentum_scale / (spread + floor);
        }
    }

    /// Stores the whole state as one array.
    pub fn save(&self, archive: &mut Archive, name: &str) {
        let mut values = [&*self.momentum, &*self.variance].concat();
        for side in [&self.bases.rows, &self.bases.columns]
            .into_iter()
            .flatten()
        {
            values.extend(side.covariance.iter().chain(side.basis.iter()));
        }
        archive.put(name, &values);
    }

    /// Takes over the state that was saved after this many `steps`.
    pub fn restore(&mut self, archive: &Archive, name: &str, steps: u64) -> Result<(), FileError> {
        let Bases { rows, columns, .. } = &mut self.bases;
        let mut state = vec![&mut self.momentum, &mut self.variance];
        for side in [&mut *rows, &mut *columns].into_iter().flatten() {
            state.extend([&mut side.covariance, &mut side.basis]);
        }

        let mut stored = vec![0.0; state.iter().map(|matrix| matrix.len()).sum()];
        archive.get_into(name, &mut stored)?;
        let values = state.into_iter().flat_map(|matrix| matrix.iter_mut());
        values.zip(stored).for_each(|(value, old)| *value = old);

        for side in [rows, columns].into_iter().flatten() {
            transpose(&side.basis, side.size, &mut side.inverse);
        }
        self.steps = steps;
        Ok(())
    }
}

/// A running mean starts at zero, so it is too small at first. This is the factor that corrects it.
fn start_correction(decay: f32, step: u64) -> f32 {
    1.0 / (1.0 - decay.powf(step as f32))
}
