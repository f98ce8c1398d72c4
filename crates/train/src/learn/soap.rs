//! SOAP: Adam run in the eigenbases of the gradient's row and column covariances.
//!
//! Board inputs are strongly correlated, which plain Adam handles badly. Self-play costs more than
//! these matrix products, so an optimiser that learns more from each lesson pays for itself.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};
use oihan_nn::archive::{Archive, FileError};

/// What each step keeps of Adam's running mean and mean square. They span 20 and 100 steps.
const MOMENTUM_DECAY: f32 = 0.95;
const VARIANCE_DECAY: f32 = 0.99;

/// What each update keeps of a covariance. It spans about three changes of basis.
const COVARIANCE_DECAY: f32 = 0.97;

/// Keeps the weights small, so that a step of a given size goes on mattering.
const WEIGHT_DECAY: f32 = 0.02;

/// The steps between updates of the covariances and of the bases. Both are costly and change
/// slowly.
const COVARIANCE_EVERY: u64 = 4;
const BASIS_EVERY: u64 = 40;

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

/// The covariance of the gradient's rows or of its columns, and its eigenvectors.
struct Directions {
    covariance: Array2<f32>,
    /// One vector a row.
    basis: Array2<f32>,
}

impl Directions {
    fn new(size: usize) -> Directions {
        Directions {
            covariance: Array2::zeros((size, size)),
            basis: Array2::eye(size),
        }
    }

    /// Adds the covariance of the rows of `gradient`.
    fn observe(&mut self, gradient: ArrayView2<f32>) {
        let covariance = &mut self.covariance;
        general_mat_mul(1.0, &gradient, &gradient.t(), COVARIANCE_DECAY, covariance);
        covariance.mapv_inplace(|value| zero_below(TINY, value));
    }

    /// One step of orthogonal iteration, which moves the basis towards the eigenvectors.
    fn refine(&mut self) {
        let trace = self.covariance.diag().sum().max(TINY);
        let scaled = &self.covariance / trace;
        let previous = self.basis.clone();
        general_mat_mul(1.0, &previous, &scaled, DAMPING, &mut self.basis);

        orthonormalise(&mut self.basis);
    }
}

fn zero_below(least: f32, value: f32) -> f32 {
    if value.abs() < least { 0.0 } else { value }
}

/// Gram-Schmidt on the rows. It keeps their order and signs, which Adam's variances rely on.
fn orthonormalise(vectors: &mut Array2<f32>) {
    /// Parts this small are rounding noise.
    const NEGLIGIBLE: f32 = 1e-9;

    for index in 0..vectors.nrows() {
        let (done, mut rest) = vectors.view_mut().split_at(Axis(0), index);
        let mut vector = rest.row_mut(0);
        for earlier in done.rows() {
            let overlap = vector.dot(&earlier);
            vector.scaled_add(-overlap, &earlier);
        }

        let length = vector.dot(&vector).sqrt().max(TINY);
        vector.mapv_inplace(|value| zero_below(NEGLIGIBLE, value / length));
    }
}

/// The optimiser of one layer.
pub struct Soap {
    /// Adam's running mean and mean square of the gradient, in the two bases.
    momentum: Array2<f32>,
    variance: Array2<f32>,
    rows: Directions,
    columns: Directions,
}

impl Soap {
    pub fn new(rows: usize, columns: usize) -> Soap {
        Soap {
            momentum: Array2::zeros((rows, columns)),
            variance: Array2::zeros((rows, columns)),
            rows: Directions::new(rows),
            columns: Directions::new(columns),
        }
    }

    /// Takes step number `step`, counted from 1. The gradient's scale does not matter.
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32, step: u64) {
        let gradient = ArrayView2::from_shape(self.momentum.dim(), gradient);
        let gradient = gradient.expect("the gradient has the layer's shape");

        if step < BASIS_EVERY || step.is_multiple_of(COVARIANCE_EVERY) {
            self.rows.observe(gradient);
            self.columns.observe(gradient.t());
        }
        if step < SETTLING_STEPS || step.is_multiple_of(BASIS_EVERY) {
            self.refine_bases();
        }

        let mut update = self.rotated(gradient);
        self.adam(&mut update, step);
        let update = self.rotated_back(update.view());

        for (weight, update) in weights.iter_mut().zip(&update) {
            *weight -= rate * (update + WEIGHT_DECAY * *weight);
        }
    }

    fn rotated(&self, values: ArrayView2<f32>) -> Array2<f32> {
        let half_way = self.rows.basis.dot(&values);
        half_way.dot(&self.columns.basis.t())
    }

    fn rotated_back(&self, values: ArrayView2<f32>) -> Array2<f32> {
        let half_way = self.rows.basis.t().dot(&values);
        half_way.dot(&self.columns.basis)
    }

    fn refine_bases(&mut self) {
        let momentum = self.rotated_back(self.momentum.view());
        rayon::join(|| self.rows.refine(), || self.columns.refine());
        self.momentum = self.rotated(momentum.view());
    }

    /// Replaces a rotated `gradient` with Adam's step.
    fn adam(&mut self, gradient: &mut Array2<f32>, step: u64) {
        let flat = gradient.flatten();
        let typical = (flat.dot(&flat) / flat.len() as f32).sqrt();
        let floor = NOISE_SHARE * typical + TINY;

        let momentum_scale = start_correction(MOMENTUM_DECAY, step);
        let variance_scale = start_correction(VARIANCE_DECAY, step);
        Zip::from(gradient)
            .and(&mut self.momentum)
            .and(&mut self.variance)
            .for_each(|value, momentum, variance| {
                let square = *value * *value + TINY * TINY;
                *momentum += (1.0 - MOMENTUM_DECAY) * (*value + TINY - *momentum);
                *variance += (1.0 - VARIANCE_DECAY) * (square - *variance);

                let spread = (*variance * variance_scale).sqrt();
                *value = *momentum * momentum_scale / (spread + floor);
            });
    }

    /// Stores the whole state as one array.
    pub fn save(&self, archive: &mut Archive, name: &str) {
        let values: Vec<f32> = self.state().into_iter().flatten().copied().collect();
        archive.put(name, &values);
    }

    pub fn restore(&mut self, archive: &Archive, name: &str) -> Result<(), FileError> {
        let mut stored = vec![0.0; self.state().iter().map(|matrix| matrix.len()).sum()];
        archive.get_into(name, &mut stored)?;

        let state = [
            &mut self.momentum,
            &mut self.variance,
            &mut self.rows.covariance,
            &mut self.rows.basis,
            &mut self.columns.covariance,
            &mut self.columns.basis,
        ];
        for (value, stored) in state.into_iter().flatten().zip(stored) {
            *value = stored;
        }
        Ok(())
    }

    /// In the order of checkpoints.
    fn state(&self) -> [&Array2<f32>; 6] {
        [
            &self.momentum,
            &self.variance,
            &self.rows.covariance,
            &self.rows.basis,
            &self.columns.covariance,
            &self.columns.basis,
        ]
    }
}

/// A running mean starts at zero, so it is too small at first. This is the factor that corrects it.
fn start_correction(decay: f32, step: u64) -> f32 {
    1.0 / (1.0 - decay.powf(step as f32))
}
