//! Sparse vector times matrix, in integers. Sums wrap, so the order of the rows does not matter.

use bytemuck::Zeroable;

use crate::simd::{BLOCK, Term, load, store};
use crate::{Aligned, Simd, Wide};

/// One row of weights for each input, padded with zeros to whole [`BLOCK`]s.
///
/// A row takes four weights from its first half, then four from its second, and so on. That undoes
/// the order of [`Wide`], so the sums come out in their own order with no shuffling.
#[derive(Clone, PartialEq, Debug)]
pub struct Matrix {
    shuffled: Aligned<i16>,
    width: usize,
}

impl Matrix {
    pub fn new(weights: &[i16], width: usize) -> Matrix {
        let stride = width.next_multiple_of(BLOCK);
        let mut shuffled = Aligned::zeroed(weights.len() / width * stride);
        for (shuffled, row) in shuffled.chunks_mut(stride).zip(weights.chunks(width)) {
            let places = shuffled.as_chunks_mut::<4>().0;
            for (index, four) in row.as_chunks().0.iter().enumerate() {
                places[place_of_four(index, stride)] = *four;
            }
        }
        Matrix { shuffled, width }
    }

    /// What the matrix was made from.
    pub fn weights(&self) -> Vec<i16> {
        let stride = self.stride();
        let mut weights = Vec::new();
        for row in self.shuffled.chunks(stride) {
            let places = row.as_chunks::<4>().0;
            for index in 0..self.width / 4 {
                weights.extend(places[place_of_four(index, stride)]);
            }
        }
        weights
    }

    /// The length of a row with its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.width.next_multiple_of(BLOCK)
    }

    /// Sets `sums` to `start` plus the rows that `terms` lists. Without a `start`, it adds to them.
    #[inline(always)]
    pub fn add_rows<S: Simd>(
        &self,
        simd: S,
        terms: &[[Term; 2]],
        start: Option<&[i32]>,
        sums: &mut [i32],
    ) {
        let lanes = size_of::<S::Shorts>() / size_of::<i16>();
        let stride = self.stride();

        // Each pass over the rows takes as many columns as the registers can hold.
        let mut done = 0;
        while done < stride {
            let pass = Pass {
                weights: &self.shuffled[done..],
                stride,
                low: done / 2,
                high: (stride + done) / 2,
            };
            done += match ((stride - done) / lanes).min(S::SUMS / 2) {
                8.. => pass.add::<S, 8>(simd, terms, start, sums),
                4.. => pass.add::<S, 4>(simd, terms, start, sums),
                2.. => pass.add::<S, 2>(simd, terms, start, sums),
                _ => pass.add::<S, 1>(simd, terms, start, sums),
            };
        }
    }
}

/// Where a row keeps group number `index` of four weights.
fn place_of_four(index: usize, stride: usize) -> usize {
    let in_half = stride / 8;
    if index < in_half {
        2 * index
    } else {
        2 * (index - in_half) + 1
    }
}

/// The columns of a matrix from some column on.
struct Pass<'a> {
    weights: &'a [i16],
    stride: usize,
    /// Where the two halves of their sums start.
    low: usize,
    high: usize,
}

impl Pass<'_> {
    /// Handles the first `N` registers of columns, and returns how many columns that was.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(
        &self,
        simd: S,
        terms: &[[Term; 2]],
        start: Option<&[i32]>,
        sums: &mut [i32],
    ) -> usize {
        let columns = N * size_of::<S::Shorts>() / size_of::<i16>();
        let zero = Wide::<S> {
            low: Zeroable::zeroed(),
            high: Zeroable::zeroed(),
        };

        let start = start.unwrap_or(sums);
        let low = &start[self.low..][..columns / 2];
        let high = &start[self.high..][..columns / 2];
        let mut registers = [zero; N];
        for (index, register) in registers.iter_mut().enumerate() {
            register.low = load(low, index);
            register.high = load(high, index);
        }

        for [first, second] in terms {
            let factors = [first.factor, second.factor];
            let first = self.row(first, columns);
            let second = self.row(second, columns);
            for (index, register) in registers.iter_mut().enumerate() {
                let rows = [load(first, index), load(second, index)];
                *register = simd.add_two_rows(*register, rows, factors);
            }
        }

        let (low, high) = sums.split_at_mut(self.high);
        let low = &mut low[self.low..][..columns / 2];
        let high = &mut high[..columns / 2];
        for (index, register) in registers.iter().enumerate() {
            store(low, index, register.low);
            store(high, index, register.high);
        }
        columns
    }

    #[inline(always)]
    fn row(&self, term: &Term, columns: usize) -> &[i16] {
        let start = usize::from(term.row) * self.stride;
        &self.weights[start..start + columns]
    }
}

/// The rows that a layer has to add: those whose factor is not zero.
pub struct TermList<'a> {
    terms: &'a mut [Term],
    len: usize,
    rows_seen: u16,
}

impl<'a> TermList<'a> {
    /// `terms` has room for every row, and for one more.
    #[inline(always)]
    pub fn new(terms: &'a mut [Term]) -> Self {
        TermList {
            terms,
            len: 0,
            rows_seen: 0,
        }
    }

    /// Takes the factors of the next rows. They fit in an `i16`.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, factors: [i32; BLOCK]) {
        let room = self.terms[self.len..].first_chunk_mut();
        let room = room.expect("there is room for every row");
        self.len += simd.nonzero_terms(factors, self.rows_seen, room);
        self.rows_seen = self.rows_seen.wrapping_add(BLOCK as u16);
    }

    /// The instructions take rows two at a time, so an odd one is paired with a factor of zero.
    #[inline(always)]
    pub fn pairs(self) -> &'a [[Term; 2]] {
        self.terms[self.len] = Term::zeroed();
        self.terms[..=self.len].as_chunks().0
    }
}
