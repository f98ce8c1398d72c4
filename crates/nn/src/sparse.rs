//! Sparse vector times matrix, in floats. Board inputs and ReLU outputs are mostly zero, so this
//! one kernel runs every layer in training, over a list of the rows that matter.

use bytemuck::Zeroable;

use crate::Simd;
pub use crate::indices::positive_indices;
use crate::simd::{load, store};

/// Layer widths are multiples of this, which fills whole registers on every instruction set.
pub const WIDTH_STEP: usize = 16;

/// Adds `values[row] * matrix[row]` to `sums` for each of `rows`, in order. A row is as long as
/// `sums`.
#[inline(always)]
pub fn add_rows<S: Simd>(simd: S, sums: &mut [f32], matrix: &[f32], rows: &[u16], values: &[f32]) {
    let width = sums.len();
    let lanes = size_of::<S::Floats>() / size_of::<f32>();

    // Each pass over the rows takes as many columns as the registers can hold.
    let mut done = 0;
    while done < width {
        let sums = &mut sums[done..];
        let matrix = &matrix[done..];
        done += match (sums.len() / lanes).min(S::SUMS) {
            16.. => add_tile::<S, 16>(simd, sums, matrix, width, rows, values),
            8.. => add_tile::<S, 8>(simd, sums, matrix, width, rows, values),
            4.. => add_tile::<S, 4>(simd, sums, matrix, width, rows, values),
            2.. => add_tile::<S, 2>(simd, sums, matrix, width, rows, values),
            _ => add_tile::<S, 1>(simd, sums, matrix, width, rows, values),
        };
    }
}

/// Adds `parts` to each of the `rows` of a `matrix` whose rows are as long.
#[inline(always)]
pub fn add_to_rows<S: Simd, const N: usize>(
    simd: S,
    parts: &[f32; N],
    matrix: &mut [f32],
    rows: &[u16],
) {
    let matrix = matrix.as_chunks_mut::<N>().0;
    for &row in rows {
        let sums = &mut matrix[usize::from(row)];
        for index in 0..size_of_val(parts) / size_of::<S::Floats>() {
            let sum = simd.mul_add(load(parts, index), 1.0, load(sums, index));
            store(sums, index, sum);
        }
    }
}

/// Handles the first `N` registers of columns, and returns how many columns that was.
#[inline(always)]
fn add_tile<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [f32],
    matrix: &[f32],
    stride: usize,
    rows: &[u16],
    values: &[f32],
) -> usize {
    let columns = N * size_of::<S::Floats>() / size_of::<f32>();
    let sums = &mut sums[..columns];

    let mut registers = [S::Floats::zeroed(); N];
    for (index, register) in registers.iter_mut().enumerate() {
        *register = load(sums, index);
    }

    for &row in rows {
        let factor = values[usize::from(row)];
        let weights = &matrix[usize::from(row) * stride..][..columns];
        for (index, register) in registers.iter_mut().enumerate() {
            *register = simd.mul_add(load(weights, index), factor, *register);
        }
    }

    for (index, register) in registers.iter().enumerate() {
        store(sums, index, *register);
    }
    columns
}
