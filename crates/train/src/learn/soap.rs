//! SOAP: Adam run in the eigenbases of the gradient's row and column covariances.
//!
//! Board inputs are strongly correlated, which plain Adam handles badly. Self-play costs far more than these matrix
//! products, so an optimiser that learns more from each lesson pays for itself.

const MOMENTUM: f32 = 0.95;
const VARIANCE_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
const COVARIANCE_EVERY: u64 = 4;
const BASIS_EVERY: u64 = 40;

/// A matrix, or its transpose, over a slice.
#[derive(Clone, Copy)]
struct Matrix<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'a> Matrix<'a> {
    fn new(values: &'a [f32], columns: usize) -> Self {
        Matrix {
            values,
            shape: [values.len() / columns, columns],
            strides: [columns, 1],
        }
    }

    fn transposed(self) -> Self {
        Matrix {
            shape: [self.shape[1], self.shape[0]],
            strides: [self.strides[1], self.strides[0]],
            ..self
        }
    }

    /// `product = self * other + keep * product`.
    #[allow(unsafe_code, reason = "matrixmultiply takes pointers")]
    fn times(self, other: Matrix<'_>, keep: f32, product: &mut [f32]) {
        let ([rows, inner], [other_rows, columns]) = (self.shape, other.shape);
        assert!(inner == other_rows && product.len() == rows * columns);
        let ([a_row, a_column], [b_row, b_column]) = (
            self.strides.map(|n| n as isize),
            other.strides.map(|n| n as isize),
        );
        let (a, b, c) = (
            self.values.as_ptr(),
            other.values.as_ptr(),
            product.as_mut_ptr(),
        );
        // SAFETY: the constructors keep shapes and strides within their slices, and the product's size was checked.
        unsafe {
            matrixmultiply::sgemm(
                rows,
                inner,
                columns,
                1.0,
                a,
                a_row,
                a_column,
                b,
                b_row,
                b_column,
                keep,
                c,
                columns as isize,
                1,
            );
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// One step of orthogonal iteration: moves the rows of `basis` towards the eigenvectors of `covariance`.
fn refine(basis: &mut [f32], covariance: &[f32], size: usize) {
    let trace: f32 = covariance.iter().step_by(size + 1).sum::<f32>().max(1e-20);
    // The damping keeps the rows independent when some inputs are never active.
    let scaled: Vec<f32> = covariance.iter().map(|value| value / trace).collect();
    let previous = basis.to_vec();
    Matrix::new(&previous, size).times(Matrix::new(&scaled, size), 1e-5, basis);
    for index in 0..size {
        let (done, rest) = basis.split_at_mut(index * size);
        let row = &mut rest[..size];
        for earlier in done.chunks(size) {
            let overlap = dot(row, earlier);
            row.iter_mut()
                .zip(earlier)
                .for_each(|(value, earlier)| *value -= overlap * earlier);
        }
        let norm = dot(row, row).sqrt().max(1e-20);
        row.iter_mut().for_each(|value| {
            *value = if value.abs() < 1e-9 * norm {
                0.0
            } else {
                *value / norm
            }
        });
    }
}

pub struct Soap {
    rows: usize,
    columns: usize,
    /// In one array for the checkpoint: Adam's two moments, then the covariance and basis of the rows and the columns.
    pub state: Vec<f32>,
    scratch: [Vec<f32>; 2],
}

/// The eigenbases, one vector a row.
struct Bases<'a> {
    left: Matrix<'a>,
    right: Matrix<'a>,
}

impl Bases<'_> {
    fn rotate(&self, values: &mut [f32], half: &mut [f32]) {
        let columns = self.right.shape[0];
        self.left.times(Matrix::new(values, columns), 0.0, half);
        Matrix::new(half, columns).times(self.right.transposed(), 0.0, values);
    }

    fn rotate_back(&self, values: &mut [f32], half: &mut [f32]) {
        Bases {
            left: self.left.transposed(),
            right: self.right.transposed(),
        }
        .rotate(values, half);
    }
}

impl Soap {
    pub fn new(rows: usize, columns: usize) -> Soap {
        let identity = |size: usize| {
            (0..size * size)
                .map(|index| f32::from(index % (size + 1) == 0))
                .collect()
        };
        let zeros = |len| vec![0.0; len];
        let state = [
            zeros(2 * rows * columns + rows * rows),
            identity(rows),
            zeros(columns * columns),
            identity(columns),
        ];
        Soap {
            rows,
            columns,
            state: state.concat(),
            scratch: [zeros(rows * columns), zeros(rows * columns)],
        }
    }

    /// Takes step number `step`, counted from 1. The gradient's scale does not matter.
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32, step: u64) {
        let (rows, columns, [update, half]) = (self.rows, self.columns, &mut self.scratch);
        let (momentum, rest) = self.state.split_at_mut(rows * columns);
        let (variance, rest) = rest.split_at_mut(rows * columns);
        let (left, right) = rest.split_at_mut(2 * rows * rows);
        let ((left_covariance, left), (right_covariance, right)) = (
            left.split_at_mut(rows * rows),
            right.split_at_mut(columns * columns),
        );

        if step < BASIS_EVERY || step.is_multiple_of(COVARIANCE_EVERY) {
            let gradient = Matrix::new(gradient, columns);
            gradient.times(gradient.transposed(), 0.97, left_covariance);
            gradient
                .transposed()
                .times(gradient, 0.97, right_covariance);
            for value in left_covariance
                .iter_mut()
                .chain(right_covariance.iter_mut())
            {
                *value = if value.abs() < 1e-20 { 0.0 } else { *value };
            }
        }
        if step < 10 || step.is_multiple_of(BASIS_EVERY) {
            Bases {
                left: Matrix::new(left, rows),
                right: Matrix::new(right, columns),
            }
            .rotate_back(momentum, half);
            rayon::join(
                || refine(left, left_covariance, rows),
                || refine(right, right_covariance, columns),
            );
            Bases {
                left: Matrix::new(left, rows),
                right: Matrix::new(right, columns),
            }
            .rotate(momentum, half);
        }

        let bases = Bases {
            left: Matrix::new(left, rows),
            right: Matrix::new(right, columns),
        };
        update.copy_from_slice(gradient);
        bases.rotate(update, half);
        // Directions with next to no gradient hold only rounding noise, which must not be scaled up to a full step.
        let floor = 1e-3 * (dot(update, update) / update.len() as f32).sqrt() + 1e-12;
        let settled = |decay: f32| 1.0 - decay.powi(step.min(10_000) as i32);
        let (momentum_scale, variance_scale) =
            (1.0 / settled(MOMENTUM), 1.0 / settled(VARIANCE_DECAY));
        for ((update, momentum), variance) in update.iter_mut().zip(momentum).zip(variance) {
            *momentum += (1.0 - MOMENTUM) * (*update + 1e-15 - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (*update * *update + 1e-30 - *variance);
            *update = *momentum * momentum_scale / ((*variance * variance_scale).sqrt() + floor);
        }
        bases.rotate_back(update, half);
        for (weight, update) in weights.iter_mut().zip(update.iter()) {
            *weight -= rate * (update + WEIGHT_DECAY * *weight);
        }
    }
}
