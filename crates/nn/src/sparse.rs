//! Sparse vector times matrix. Board inputs and ReLU outputs are mostly zero, so this one kernel runs every layer.

use bytemuck::{Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::Simd;

/// Layer widths are multiples of this, which is a whole number of registers on every instruction set.
pub const WIDTH_STEP: usize = 16;

/// Adds `values[row] * matrix[row]` to `sums` for each of `rows`, in order. A row is as long as `sums`.
#[inline(always)]
pub fn add_rows<S: Simd>(simd: S, sums: &mut [f32], matrix: &[f32], rows: &[u16], values: &[f32]) {
    let (width, lanes) = (sums.len(), size_of::<S::Floats>() / 4);
    let mut done = 0;
    while done < width {
        let (sums, matrix) = (&mut sums[done..], &matrix[done..]);
        done += match ((width - done) / lanes).min(S::SUMS) {
            16.. => add_tile::<S, 16>(simd, sums, matrix, width, rows, values),
            8.. => add_tile::<S, 8>(simd, sums, matrix, width, rows, values),
            4.. => add_tile::<S, 4>(simd, sums, matrix, width, rows, values),
            2.. => add_tile::<S, 2>(simd, sums, matrix, width, rows, values),
            _ => add_tile::<S, 1>(simd, sums, matrix, width, rows, values),
        };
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
    let lanes = size_of::<S::Floats>() / 4;
    let sums = &mut sums[..N * lanes];
    let mut registers = [S::Floats::zeroed(); N];
    for (i, register) in registers.iter_mut().enumerate() {
        *register = pod_read_unaligned(cast_slice(&sums[i * lanes..][..lanes]));
    }
    for &row in rows {
        let (factor, row) = (
            values[usize::from(row)],
            &matrix[usize::from(row) * stride..][..N * lanes],
        );
        for (i, register) in registers.iter_mut().enumerate() {
            *register = simd.mul_add(
                pod_read_unaligned(cast_slice(&row[i * lanes..][..lanes])),
                factor,
                *register,
            );
        }
    }
    for (i, register) in registers.iter().enumerate() {
        cast_slice_mut(&mut sums[i * lanes..][..lanes]).copy_from_slice(bytes_of(register));
    }
    N * lanes
}

static BIT_POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut rest, mut found) = (mask, 0);
        while rest != 0 {
            table[mask][found] = rest.trailing_zeros() as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        mask += 1;
    }
    table
};

/// Appends the positions of the bits of `mask`, plus `base`, without a branch that depends on them.
#[inline(always)]
fn append_bits(list: &mut [u16], len: &mut usize, mask: u8, base: usize) {
    let mut positions = BIT_POSITIONS[usize::from(mask)];
    for position in &mut positions {
        *position = position.wrapping_add(base as u16);
    }
    list[*len..][..8].copy_from_slice(&positions);
    *len += mask.count_ones() as usize;
}

/// The indices of the positive `values`: the units that ReLU lets through. `list` is at least as long as `values`.
#[inline(always)]
pub fn positive_indices<'a, S: Simd>(simd: S, values: &[f32], list: &'a mut [u16]) -> &'a [u16] {
    let mut len = 0;
    for (index, block) in values.as_chunks().0.iter().enumerate() {
        let [low, high] = simd.positive(block).to_le_bytes();
        append_bits(list, &mut len, low, 16 * index);
        append_bits(list, &mut len, high, 16 * index + 8);
    }
    &list[..len]
}

/// The indices at which `a` and `b` differ. Their length is a multiple of 64, and `list` is at least as long.
#[inline(always)]
pub fn differing_indices<'a, S: Simd>(
    simd: S,
    a: &[u8],
    b: &[u8],
    list: &'a mut [u16],
) -> &'a [u16] {
    let mut len = 0;
    for (index, (a, b)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
        for (byte, mask) in simd.differing(a, b).to_le_bytes().into_iter().enumerate() {
            append_bits(list, &mut len, mask, 64 * index + 8 * byte);
        }
    }
    &list[..len]
}
