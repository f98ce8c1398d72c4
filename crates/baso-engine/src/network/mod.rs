//! The network: one hidden layer of integers, applied to the board and to its mirror image, with the results added.
//! So the evaluation is exactly symmetric, and each training position teaches both halves of the board.

pub mod inputs;
pub mod weights;

use oihan_nn::quantised::{TILE, Tile};
use oihan_nn::{Level, Simd, dispatch};
use oihan_search::alphabeta::Evaluator;

use crate::game::BasoXake;
use crate::step::Step;
use crate::survey::Survey;
use inputs::{INPUTS, PLANES, Planes, bucket, planes};
use weights::{Network, Row, Weights};

/// The size of the hidden layer.
pub const HIDDEN: usize = TILE;
/// The evaluation is the log-odds of the expected score times this.
pub const UNITS_PER_LOGIT: i32 = 200;
const BUCKETS: usize = 16;
const SUM_SCALE: i32 = 512;
const OUTPUT_SCALE: i32 = 1024;

/// The hidden layer's sums for some inputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Accumulator {
    sums: [Row; 2],
    planes: Planes,
    /// Whether it holds a child of the node now above it.
    holds_sibling: bool,
}

/// Keeps an accumulator for each ply. Nothing is computed until a position is evaluated, and then only the inputs that
/// differ from its sibling's, or else its grandparent's, which has the same side to move.
#[derive(Clone)]
pub struct NetworkEvaluator {
    weights: Weights,
    level: Level,
    stack: Vec<Accumulator>,
    top: usize,
}

/// Slots below the root's, so that every ply has a grandparent.
const BASE: usize = 2;

impl NetworkEvaluator {
    /// An evaluator on the given instructions.
    pub fn new(weights: Weights, level: Level) -> NetworkEvaluator {
        let empty = Accumulator {
            sums: weights.0.rows[INPUTS],
            planes: [0; PLANES],
            holds_sibling: false,
        };
        NetworkEvaluator {
            weights,
            level,
            stack: vec![empty; 256],
            top: BASE,
        }
    }

    #[inline(always)]
    fn evaluate_on<S: Simd>(&mut self, simd: S, survey: &Survey) -> i32 {
        let (network, planes): (&Network, _) = (&self.weights.0, planes(survey));
        let from = &self.stack[if self.stack[self.top].holds_sibling {
            self.top
        } else {
            self.top - 2
        }];
        let rows = &network.rows[..INPUTS];
        let mut tiles = [
            Tile::load(simd, &from.sums[0]),
            Tile::load(simd, &from.sums[1]),
        ];
        let (mut changes, mut changed_planes) = ([0; PLANES], 0u32);
        for (index, change) in changes.iter_mut().enumerate() {
            *change = planes[index] ^ from.planes[index];
            changed_planes |= u32::from(*change != 0) << index;
        }
        // One flat loop, since a loop for each plane would mispredict its end each time.
        while changed_planes != 0 {
            let plane = changed_planes.trailing_zeros() as usize % PLANES;
            let bit = changes[plane].trailing_zeros() as usize % 64;
            changes[plane] &= changes[plane].wrapping_sub(1);
            changed_planes &= changed_planes - u32::from(changes[plane] == 0);
            let (row, sign) = (
                &rows[64 * plane + bit],
                2 * (planes[plane] >> bit & 1) as i16 - 1,
            );
            tiles[0].add_times(&row[0], sign);
            tiles[1].add_times(&row[1], sign);
        }
        let to = &mut self.stack[self.top];
        tiles[0].store(&mut to.sums[0]);
        tiles[1].store(&mut to.sums[1]);
        (to.planes, to.holds_sibling) = (planes, true);

        let (bucket, mut total) = (bucket(&planes), 0);
        for tile in &tiles {
            total += i64::from(tile.relu_dot(&network.outputs[bucket]));
        }
        ((total + i64::from(network.output_biases[bucket])) * i64::from(UNITS_PER_LOGIT)
            / i64::from(SUM_SCALE * OUTPUT_SCALE)) as i32
    }
}

impl Evaluator<BasoXake> for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        dispatch!(self.level, |simd| self.evaluate_on(simd, survey))
    }

    fn reset(&mut self, root: &Survey) {
        self.top = BASE;
        self.stack[BASE + 1].holds_sibling = false;
        self.evaluate(root);
    }

    #[inline]
    fn push(&mut self, _: &Survey, _: Option<Step>, _: &Survey) {
        self.top += 1;
        self.stack[self.top + 1].holds_sibling = false;
    }

    #[inline]
    fn pop(&mut self) {
        self.top -= 1;
    }
}
