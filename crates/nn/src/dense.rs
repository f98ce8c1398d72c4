//! Products of matrices, in floats. A matrix is a slice of rows.

use std::array::from_fn;

use crate::simd::{load, store};
use crate::{Level, Simd, dispatch};

/// The rows of the right factor that are taken at a time.
const PACKED: usize = 128;

/// The left factor of a product.
#[derive(Clone, Copy)]
pub enum Left<'a> {
    Plain(&'a [f32]),
    Transposed(&'a [f32]),
}

/// Adds `left` times `right` to `sums`. The rows of `sums` and of `right` have this `width`.
pub fn add_product(sums: &mut [f32], left: Left, right: &[f32], width: usize) {
    dispatch!(Level::best(), |simd| {
        add_product_on(simd, sums, left, right, width);
    });
}

#[inline(always)]
fn add_product_on<S: Simd>(simd: S, sums: &mut [f32], left: Left, right: &[f32], width: usize) {
    let lanes = size_of::<S::Floats>() / size_of::<f32>();
    let mut product = Product {
        height: sums.len() / width,
        depth: right.len() / width,
        width,
        sums,
        left,
        right,
    };

    // Each strip takes as many rows at a time as the registers can hold.
    let mut done = 0;
    while width - done >= lanes {
        done += match ((width - done) / lanes, S::SUMS) {
            (4.., 16..) => product.add_strip::<S, 4, 4>(simd, done),
            (2.., 16..) => product.add_strip::<S, 8, 2>(simd, done),
            (2.., _) => product.add_strip::<S, 6, 2>(simd, done),
            _ => product.add_strip::<S, 8, 1>(simd, done),
        };
    }
    (done..width).for_each(|column| product.add_column(column));
}

struct Product<'a> {
    sums: &'a mut [f32],
    left: Left<'a>,
    right: &'a [f32],
    height: usize,
    depth: usize,
    width: usize,
}

impl Product<'_> {
    /// Handles `N` registers of columns from `column` on, and returns how many columns that was.
    #[inline(always)]
    fn add_strip<S: Simd, const M: usize, const N: usize>(
        &mut self,
        simd: S,
        column: usize,
    ) -> usize {
        // A strip's rows would compete for a few of the cache's sets, so they are copied together.
        let mut strip: [[S::Floats; N]; PACKED] = bytemuck::Zeroable::zeroed();

        for (index, rows) in self.right.chunks(PACKED * self.width).enumerate() {
            let strip = &mut strip[..rows.len() / self.width];
            for (registers, row) in strip.iter_mut().zip(rows.chunks_exact(self.width)) {
                *registers = load(&row[column..], 0);
            }

            let step = index * PACKED;
            let mut row = 0;
            while row < self.height {
                row += match self.height - row {
                    left if left >= M => self.add_tile::<S, M, N>(simd, row, column, step, strip),
                    4.. => self.add_tile::<S, 4, N>(simd, row, column, step, strip),
                    2.. => self.add_tile::<S, 2, N>(simd, row, column, step, strip),
                    _ => self.add_tile::<S, 1, N>(simd, row, column, step, strip),
                };
            }
        }
        N * size_of::<S::Floats>() / size_of::<f32>()
    }

    /// Handles `M` rows, for the `strip` of the right factor that starts at its row `step`.
    #[inline(always)]
    fn add_tile<S: Simd, const M: usize, const N: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
        step: usize,
        strip: &[[S::Floats; N]],
    ) -> usize {
        let Product {
            width,
            depth,
            height,
            ..
        } = *self;
        let place = |down: usize| (row + down) * width + column;
        let mut tile: [[S::Floats; N]; M] = bytemuck::Zeroable::zeroed();
        for (down, registers) in tile.iter_mut().enumerate() {
            *registers = load(&self.sums[place(down)..], 0);
        }

        match self.left {
            Left::Plain(left) => {
                let factors = |down: usize| &left[(row + down) * depth + step..][..strip.len()];
                let rows: [&[f32]; M] = from_fn(factors);
                for (index, right) in strip.iter().enumerate() {
                    add_outer_product(simd, &mut tile, from_fn(|down| rows[down][index]), right);
                }
            }
            Left::Transposed(left) => {
                for (right, left) in strip.iter().zip(left[step * height..].chunks_exact(height)) {
                    let factors = left[row..].first_chunk().expect("the tile fits");
                    add_outer_product(simd, &mut tile, *factors, right);
                }
            }
        }

        for (down, registers) in tile.into_iter().enumerate() {
            store(&mut self.sums[place(down)..], 0, registers);
        }
        M
    }

    /// A column beyond the last whole register.
    #[inline(always)]
    fn add_column(&mut self, column: usize) {
        for (step, right) in self.right.chunks_exact(self.width).enumerate() {
            for (row, sums) in self.sums.chunks_exact_mut(self.width).enumerate() {
                let factor = match self.left {
                    Left::Plain(left) => left[row * self.depth + step],
                    Left::Transposed(left) => left[step * self.height + row],
                };
                sums[column] += factor * right[column];
            }
        }
    }
}

#[inline(always)]
fn add_outer_product<S: Simd, const M: usize, const N: usize>(
    simd: S,
    tile: &mut [[S::Floats; N]; M],
    factors: [f32; M],
    right: &[S::Floats; N],
) {
    for down in 0..M {
        for across in 0..N {
            tile[down][across] = simd.mul_add(right[across], factors[down], tile[down][across]);
        }
    }
}

/// Writes the columns of `matrix`, whose rows have this `width`, as the rows of `transposed`.
pub fn transpose(matrix: &[f32], width: usize, transposed: &mut [f32]) {
    /// Rows taken together, so that each cache line is written whole.
    const BAND: usize = 16;

    let height = matrix.len() / width;
    for (index, band) in matrix.chunks(BAND * width).enumerate() {
        for (column, row) in transposed.chunks_exact_mut(height).enumerate() {
            for (value, source) in row[index * BAND..].iter_mut().zip(band.chunks_exact(width)) {
                *value = source[column];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_multiplies_as_plain_loops_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (height, depth, width) in [(1, 1, 1), (9, 5, 16), (21, 17, 115), (13, 300, 48)] {
            // Small whole numbers leave no rounding.
            let mut matrix = |len| Vec::from_iter((0..len).map(|_| f32::from(rng.i8(-9..9))));
            let left = matrix(height * depth);
            let right = matrix(depth * width);
            let start = matrix(height * width);

            let mut expected = start.clone();
            for (index, sum) in expected.iter_mut().enumerate() {
                let (row, column) = (index / width, index % width);
                let term = |step| left[row * depth + step] * right[step * width + column];
                *sum += (0..depth).map(term).sum::<f32>();
            }

            let mut turned = left.clone();
            transpose(&left, depth, &mut turned);
            for level in Level::available() {
                for left in [Left::Plain(&left), Left::Transposed(&turned)] {
                    let mut sums = start.clone();
                    dispatch!(level, |simd| {
                        add_product_on(simd, &mut sums, left, &right, width);
                    });
                    assert_eq!(sums, expected);
                }
            }
        }
    }
}
