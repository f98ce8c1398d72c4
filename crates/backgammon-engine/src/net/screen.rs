//! The screen: a tiny integer network on checker counts alone, trained to guess which play the
//! value networks prefer. Its scores are log-odds of being that play, so a fixed margin keeps more
//! plays where it is unsure.

use std::array::from_fn;
use std::sync::Arc;

use oihan_backgammon::{Board, CHECKERS};
use oihan_nn::integer::rounded;
use oihan_nn::quantised::{TILE, Tile};
use oihan_nn::{Aligned, Layer, Mlp, Simd};

use super::inputs::{LEVELS, PLACES, level_input, plane_start};

/// The size of the screen's one hidden layer.
pub const SCREEN_WIDTH: usize = TILE;

/// The integers that stand for 1 in the hidden layer's sums and in the output weights. They leave
/// room in an `i16` for sums up to 128 and weights up to 64.
const SUM_SCALE: f32 = 256.0;
const OUTPUT_SCALE: f32 = 512.0;

/// The bytes of a side: its count on each place, and some padding.
const SIDE_SLOTS: usize = 32;
const SLOTS: usize = 2 * SIDE_SLOTS;

/// The counts that a place can have.
const COUNTS: usize = CHECKERS as usize + 1;

/// Few rolls have more plays than this, so the list of scores hardly ever grows.
const MANY_PLAYS: usize = 256;

/// How many plays pass the screen.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Shortlist {
    /// The most plays kept.
    pub most: usize,
    /// How far below the best score, in log-odds, a play may be.
    pub margin: f32,
}

type Row = [i16; SCREEN_WIDTH];

/// For each count and slot, all that such a stack adds to the hidden layer.
type Stacks = [[Row; SLOTS]; COUNTS];

pub struct Screen {
    stacks: Aligned<Row>,
    biases: Row,
    output: Row,
}

impl Screen {
    pub fn new(network: &Mlp) -> Screen {
        let hidden = &network.layers[0];
        let output = &network.layers[1];

        let mut stacks = Aligned::<Row>::zeroed(COUNTS * SLOTS);
        for (count, slots) in stacks.chunks_mut(SLOTS).enumerate() {
            for (side, places) in slots.chunks_mut(SIDE_SLOTS).enumerate() {
                for (place, stack) in places[..PLACES].iter_mut().enumerate() {
                    *stack = stack_row(hidden, side, place, count as u8);
                }
            }
        }

        Screen {
            stacks,
            biases: from_fn(|unit| rounded(hidden.biases()[unit] * SUM_SCALE)),
            output: from_fn(|unit| rounded(output.row(unit)[0] * OUTPUT_SCALE)),
        }
    }

    /// The hidden layer's sums for `board`, worked out from nothing.
    fn sums(&self, board: &Board) -> Row {
        let mut sums = self.biases;
        for (slot, count) in counts(board).into_iter().enumerate() {
            let stack = &self.stacks()[usize::from(count)][slot];
            sums = from_fn(|unit| sums[unit].wrapping_add(stack[unit]));
        }
        sums
    }

    /// With its size in the type, indexing needs no checks.
    #[inline(always)]
    fn stacks(&self) -> &Stacks {
        let by_count = self.stacks.as_chunks().0;
        by_count.try_into().expect("`new` made this many stacks")
    }
}

/// What `count` checkers on one place add to the `hidden` layer.
fn stack_row(hidden: &Layer, side: usize, place: usize, count: u8) -> Row {
    let mut sums = [0.0; SCREEN_WIDTH];
    for level in 0..LEVELS {
        let input = f32::from(level_input(count, level));
        let weights = hidden.row(plane_start(side, level) + place);
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum += weight * input;
        }
    }
    sums.map(|sum| rounded(sum * SUM_SCALE))
}

#[inline(always)]
fn counts(board: &Board) -> [u8; SLOTS] {
    bytemuck::cast([*board.mover().counts(), *board.opponent().counts()])
}

/// One of a board's [`counts`]. Indexing those would copy them to memory first, and wait for that.
#[inline(always)]
fn count_in(board: &Board, slot: usize) -> usize {
    let side = if slot < SIDE_SLOTS {
        board.mover()
    } else {
        board.opponent()
    };
    side.counts()[slot % SIDE_SLOTS].into()
}

/// Turns the `sums` for the board `from` into those for the board `to`.
#[inline(always)]
fn updated<S: Simd>(
    simd: S,
    stacks: &Stacks,
    mut sums: Tile<S>,
    from: &Board,
    to: &Board,
) -> Tile<S> {
    let mut changed = simd.differing(&counts(from), &counts(to));
    while changed != 0 {
        // The remainders change nothing, but show the compiler that the indices are in range.
        let slot = changed.trailing_zeros() as usize % SLOTS;
        sums.add(&stacks[count_in(to, slot) % COUNTS][slot]);
        sums.sub(&stacks[count_in(from, slot) % COUNTS][slot]);
        changed &= changed - 1;
    }
    sums
}

/// A screen with one thread's working memory.
pub struct Screener {
    screen: Arc<Screen>,
    /// The board that was screened last, and its sums. The next one usually differs little.
    last: Board,
    last_sums: Row,
    scores: Vec<i32>,
}

impl Screener {
    pub fn new(screen: Arc<Screen>) -> Screener {
        Screener {
            last: Board::START,
            last_sums: screen.sums(&Board::START),
            scores: Vec::with_capacity(MANY_PLAYS),
            screen,
        }
    }

    /// Keeps the most promising of the `results` of one roll, in their original order.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, results: &mut Vec<Board>, list: Shortlist) {
        let best = self.score(simd, results);
        let margin = (list.margin * SUM_SCALE * OUTPUT_SCALE) as i32;
        self.drop_below(best.saturating_sub(margin), results);

        while results.len() > list.most {
            let last_first = (0..results.len()).rev();
            let worst = last_first.min_by_key(|&index| self.scores[index]);
            let worst = worst.expect("there are results left");
            self.scores.remove(worst);
            results.remove(worst);
        }
    }

    /// Scores each of the `results`, and returns the best score.
    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, results: &[Board]) -> i32 {
        let stacks = self.screen.stacks();
        let mut sums = Tile::load(simd, &self.last_sums);
        let mut last = &self.last;

        let mut best = i32::MIN;
        self.scores.clear();
        for result in results {
            sums = updated(simd, stacks, sums, last, result);
            last = result;

            let score = sums.relu_dot(&self.screen.output);
            best = best.max(score);
            self.scores.push(score);
        }

        sums.store(&mut self.last_sums);
        self.last = *last;
        best
    }

    /// This is `retain` without a branch, since no processor could predict it.
    #[inline(always)]
    fn drop_below(&mut self, floor: i32, results: &mut Vec<Board>) {
        let mut kept = 0;
        for index in 0..results.len() {
            let score = self.scores[index];
            self.scores[kept] = score;
            results[kept] = results[index];
            kept += usize::from(score >= floor);
        }

        self.scores.truncate(kept);
        results.truncate(kept);
    }
}
