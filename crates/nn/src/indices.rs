//! Lists of the inputs that a layer has to look at. They are made without a branch that depends on
//! the values, since no processor could predict it.

use crate::Simd;

/// For each byte, the positions of its set bits, followed by zeros.
pub static BIT_POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let mut rest = mask;
        let mut found = 0;
        while rest != 0 {
            table[mask][found] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            found += 1;
        }
        mask += 1;
    }
    table
};

/// Turns a stream of bits into the list of the positions of those that are set.
struct Lister<'a> {
    list: &'a mut [u16],
    len: usize,
    bits_seen: u16,
}

impl<'a> Lister<'a> {
    #[inline(always)]
    fn new(list: &'a mut [u16]) -> Self {
        Lister {
            list,
            len: 0,
            bits_seen: 0,
        }
    }

    #[inline(always)]
    fn read(&mut self, mask: u8) {
        let mut positions = BIT_POSITIONS[usize::from(mask)];
        for position in &mut positions {
            *position = position.wrapping_add(self.bits_seen);
        }

        // All eight are written, and the next byte overwrites those that were not wanted.
        self.list[self.len..][..8].copy_from_slice(&positions);
        self.len += mask.count_ones() as usize;
        self.bits_seen = self.bits_seen.wrapping_add(8);
    }

    #[inline(always)]
    fn finish(self) -> &'a [u16] {
        &self.list[..self.len]
    }
}

/// The indices of the positive `values`: the units that ReLU lets through. Their number is a
/// multiple of 16, and `list` is at least as long.
#[inline(always)]
pub fn positive_indices<'a, S: Simd>(simd: S, values: &[f32], list: &'a mut [u16]) -> &'a [u16] {
    let mut lister = Lister::new(list);
    for block in values.as_chunks().0 {
        // A loop over these two sends the mask through memory, which stalls the processor.
        let [low, high] = simd.positive(block).to_le_bytes();
        lister.read(low);
        lister.read(high);
    }
    lister.finish()
}
