//! The screen: a tiny integer network on checker counts alone, trained to guess which play the value networks prefer.
//! Its scores are log-odds of being that play, so a fixed margin keeps more plays where it is unsure.

use oihan_backgammon::Board;
use oihan_nn::quantised::{TILE, Tile};
use oihan_nn::{Aligned, Mlp, Simd};

use super::inputs::{LEVELS, PLACES, level_input};

/// The size of the screen's one hidden layer.
pub const SCREEN_WIDTH: usize = TILE;
const SUM_SCALE: f32 = 256.0;
const OUTPUT_SCALE: f32 = 512.0;

/// How many plays pass the screen.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Shortlist {
    /// The most plays kept.
    pub most: usize,
    /// How far below the best score, in log-odds, a play may be.
    pub margin: f32,
}

type Row = [i16; SCREEN_WIDTH];

pub struct Screen {
    /// The whole contribution of each count on each place, indexed by `64 * count + 32 * side + place`.
    stacks: Aligned<Row>,
    biases: Row,
    output: Row,
}

/// One thread's working memory: the sums for the board that was screened last.
pub struct ScreenSums {
    counts: [u8; 64],
    sums: Row,
    scores: Vec<i32>,
}

#[inline(always)]
fn counts(board: &Board) -> [u8; 64] {
    bytemuck::cast([*board.mover().counts(), *board.opponent().counts()])
}

impl Screen {
    pub fn new(mlp: &Mlp) -> Screen {
        let (hidden, output) = (&mlp.layers[0], &mlp.layers[1]);
        let mut stacks = Aligned::<Row>::zeroed(16 * 64);
        for (index, stack) in stacks
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| index % 32 < PLACES)
        {
            let (count, side, place) = ((index / 64) as u8, index / 32 % 2, index % 32);
            let mut sums = [0.0; SCREEN_WIDTH];
            for level in 0..LEVELS {
                for (sum, weight) in sums
                    .iter_mut()
                    .zip(hidden.row((side * LEVELS + level) * PLACES + place))
                {
                    *sum += weight * f32::from(level_input(count, level));
                }
            }
            *stack = sums.map(|sum| (sum * SUM_SCALE).round() as i16);
        }
        Screen {
            stacks,
            biases: std::array::from_fn(|unit| (hidden.biases()[unit] * SUM_SCALE).round() as i16),
            output: std::array::from_fn(|unit| (output.row(unit)[0] * OUTPUT_SCALE).round() as i16),
        }
    }

    pub fn sums(&self) -> ScreenSums {
        ScreenSums {
            counts: [0; 64],
            sums: self.biases,
            scores: Vec::with_capacity(256),
        }
    }

    #[inline(always)]
    fn updated<S: Simd>(
        simd: S,
        stacks: &[Row; 1024],
        mut tile: Tile<S>,
        from: &[u8; 64],
        to: &[u8; 64],
    ) -> Tile<S> {
        let mut changed = simd.differing(from, to);
        while changed != 0 {
            let place = changed.trailing_zeros() as usize % 64;
            tile.add(&stacks[usize::from(to[place] % 16) * 64 + place]);
            tile.sub(&stacks[usize::from(from[place] % 16) * 64 + place]);
            changed &= changed - 1;
        }
        tile
    }

    /// Keeps the most promising of the `results` of one roll from `parent`, in their original order.
    #[inline(always)]
    pub fn keep<S: Simd>(
        &self,
        simd: S,
        parent: &Board,
        results: &mut Vec<Board>,
        list: Shortlist,
        memory: &mut ScreenSums,
    ) {
        let Some(stacks) = self.stacks.first_chunk() else {
            return;
        };
        let origin = counts(&parent.flipped());
        let base = Screen::updated(
            simd,
            stacks,
            Tile::load(simd, &memory.sums),
            &memory.counts,
            &origin,
        );
        base.store(&mut memory.sums);
        memory.counts = origin;

        let scores = &mut memory.scores;
        scores.clear();
        let mut best = i32::MIN;
        for result in results.iter() {
            let score = Screen::updated(simd, stacks, base, &origin, &counts(result))
                .relu_dot(&self.output);
            best = best.max(score);
            scores.push(score);
        }
        let floor = best.saturating_sub((list.margin * SUM_SCALE * OUTPUT_SCALE) as i32);
        let mut kept = 0;
        for index in 0..results.len() {
            let (score, result) = (scores[index], results[index]);
            (scores[kept], results[kept]) = (score, result);
            kept += usize::from(score >= floor);
        }
        scores.truncate(kept);
        results.truncate(kept);
        while results.len() > list.most {
            let worst = (0..scores.len())
                .rev()
                .min_by_key(|&index| scores[index])
                .unwrap_or(0);
            scores.remove(worst);
            results.remove(worst);
        }
    }
}
