//! Evaluating a position from the sums of a similar one.

use oihan_baso::bitboard::without_lowest;
use oihan_nn::quantised::Tile;
use oihan_nn::{Level, Simd, dispatch};
use oihan_search::alphabeta::Evaluator;

use super::inputs::{INPUTS, PLANES, Planes, bucket, planes};
use super::weights::{Network, Row};
use super::{OUTPUT_SCALE, SUM_SCALE};
use crate::step::without_lowest_if;
use crate::{BasoXake, Step, Survey, UNITS_PER_LOGIT, Weights};

/// The root's place in the stack. Two slots lie below it, so that every ply has a grandparent.
const ROOT: usize = 2;

/// Deeper than alpha-beta ever goes, so that it never has to wait for the stack to grow.
const INITIAL_SLOTS: usize = 256;

/// The hidden layer's sums for some inputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Accumulator {
    /// For the board as it is, and for its mirror image.
    sums: [Row; 2],
    planes: Planes,
    /// Whether it holds a child of the node now above it.
    holds_sibling: bool,
}

/// The network as an evaluator for [`BasoXake`]. [`Weights::evaluator`] makes one.
///
/// It keeps the hidden layer's sums for each ply. Nothing is computed until a position is
/// evaluated, and then only the inputs that differ from its sibling's, or else its grandparent's,
/// which has the same side to move.
#[derive(Clone)]
pub struct NetworkEvaluator {
    weights: Weights,
    level: Level,
    stack: Vec<Accumulator>,
    top: usize,
}

impl NetworkEvaluator {
    /// An evaluator on the given instructions.
    pub fn new(weights: Weights, level: Level) -> NetworkEvaluator {
        let no_inputs = Accumulator {
            sums: weights.network().biases(),
            planes: [0; PLANES],
            holds_sibling: false,
        };
        NetworkEvaluator {
            weights,
            level,
            stack: vec![no_inputs; INITIAL_SLOTS],
            top: ROOT,
        }
    }

    #[inline(always)]
    fn evaluate_on<S: Simd>(&mut self, simd: S, survey: &Survey) -> i32 {
        let network = self.weights.network();
        let planes = planes(survey);

        let nearest = if self.stack[self.top].holds_sibling {
            self.top
        } else {
            self.top - 2
        };
        let [plain, mirrored] = updated(simd, network, &self.stack[nearest], &planes);

        let kept = &mut self.stack[self.top];
        plain.store(&mut kept.sums[0]);
        mirrored.store(&mut kept.sums[1]);
        kept.planes = planes;
        kept.holds_sibling = true;

        let bucket = bucket(&planes);
        let output = &network.outputs[bucket];
        let total = i64::from(plain.relu_dot(output))
            + i64::from(mirrored.relu_dot(output))
            + i64::from(network.output_biases[bucket]);
        (total * i64::from(UNITS_PER_LOGIT) / i64::from(SUM_SCALE * OUTPUT_SCALE)) as i32
    }

    /// Any accumulator will do to start from, because it records the inputs that it has summed.
    #[cold]
    fn grow(&mut self) {
        self.stack.extend_from_within(..);
    }
}

/// The sums for `planes`, found from `start` by adding and removing the inputs that differ.
#[inline(always)]
fn updated<S: Simd>(
    simd: S,
    network: &Network,
    start: &Accumulator,
    planes: &Planes,
) -> [Tile<S>; 2] {
    let rows = &network.rows[..INPUTS];
    let mut plain = Tile::load(simd, &start.sums[0]);
    let mut mirrored = Tile::load(simd, &start.sums[1]);

    let mut changes = [0; PLANES];
    let mut changed_planes = 0u32;
    for (index, change) in changes.iter_mut().enumerate() {
        *change = planes[index] ^ start.planes[index];
        changed_planes |= u32::from(*change != 0) << index;
    }

    // One flat loop, since a loop for each plane would mispredict its end each time. The remainders
    // change nothing, but they let the compiler drop bounds checks.
    while changed_planes != 0 {
        let plane = changed_planes.trailing_zeros() as usize % PLANES;
        let bit = changes[plane].trailing_zeros() as usize % 64;
        changes[plane] = without_lowest(changes[plane]);
        changed_planes = without_lowest_if(changed_planes, changes[plane] == 0);

        let is_on = (planes[plane] >> bit) & 1;
        let sign = 2 * is_on as i16 - 1;
        let [plain_row, mirrored_row] = &rows[64 * plane + bit];
        plain.add_times(plain_row, sign);
        mirrored.add_times(mirrored_row, sign);
    }
    [plain, mirrored]
}

impl Evaluator<BasoXake> for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        dispatch!(self.level, |simd| self.evaluate_on(simd, survey))
    }

    fn reset(&mut self, root: &Survey) {
        self.top = ROOT;
        self.stack[ROOT + 1].holds_sibling = false;
        self.evaluate(root);
    }

    #[inline]
    fn push(&mut self, _: &Survey, _: Option<Step>, _: &Survey) {
        self.top += 1;
        match self.stack.get_mut(self.top + 1) {
            Some(children) => children.holds_sibling = false,
            None => self.grow(),
        }
    }

    #[inline]
    fn pop(&mut self) {
        self.top -= 1;
    }
}
