use oihan_baso::backend::Bitboard;

use crate::movegen::without_lowest_if;

/// Calls `visit` with each bit that differs, and 1 if it has come on or -1 if it has gone off.
/// There are at most 32 words.
#[inline(always)]
pub fn for_each_change<const WORDS: usize>(
    before: &[u64; WORDS],
    after: &[u64; WORDS],
    mut visit: impl FnMut(usize, i16),
) {
    let mut changes = [0; WORDS];
    let mut changed_words = 0u32;
    for (index, change) in changes.iter_mut().enumerate() {
        *change = before[index] ^ after[index];
        changed_words |= u32::from(*change != 0) << index;
    }

    // One flat loop, since a loop for each word would mispredict its end each time. The remainders
    // change nothing, but they let the compiler drop bounds checks.
    while changed_words != 0 {
        let word = changed_words.trailing_zeros() as usize % WORDS;
        let bit = changes[word].trailing_zeros() as usize % 64;
        changes[word] = changes[word].without_first();
        changed_words = without_lowest_if(changed_words, changes[word] == 0);

        let is_on = (after[word] >> bit) & 1;
        visit(64 * word + bit, 2 * is_on as i16 - 1);
    }
}
