//! Evaluating a position from the sums of a similar one.

use oihan_nn::quantised::Tile;
use oihan_nn::{Level, Simd, dispatch};
use oihan_search::alphabeta::Evaluator;

use super::inputs::{INPUTS, PLANES, Planes, bucket, planes};
use super::stack::Stack;
use super::weights::{Network, Row};
use super::{for_each_change, score_of};
use crate::{BasoXake, PackedMove, Survey, Weights};

/// The hidden layer's sums for some inputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Accumulator {
    /// For the board as it is, and for its mirror image.
    sums: [Row; 2],
    planes: Planes,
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
    stack: Stack<Accumulator>,
}

impl NetworkEvaluator {
    /// An evaluator on the given instructions.
    pub fn new(weights: Weights, level: Level) -> NetworkEvaluator {
        let no_inputs = Accumulator {
            sums: weights.network().biases(),
            planes: [0; PLANES],
        };
        NetworkEvaluator {
            weights,
            level,
            stack: Stack::new(no_inputs),
        }
    }

    #[inline(always)]
    fn evaluate_on<S: Simd>(&mut self, simd: S, survey: &Survey) -> i32 {
        let network = self.weights.network();
        let planes = planes(survey);

        let [plain, mirrored] = updated(simd, network, self.stack.nearest(), &planes);

        let kept = self.stack.current();
        plain.store(&mut kept.sums[0]);
        mirrored.store(&mut kept.sums[1]);
        kept.planes = planes;

        let bucket = bucket(&planes);
        let output = &network.outputs[bucket];
        let total = i64::from(plain.relu_dot(output))
            + i64::from(mirrored.relu_dot(output))
            + i64::from(network.output_biases[bucket]);
        score_of(total)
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

    for_each_change(
        &start.planes,
        planes,
        #[inline(always)]
        |input, sign| {
            let [plain_row, mirrored_row] = &rows[input];
            plain.add_times(plain_row, sign);
            mirrored.add_times(mirrored_row, sign);
        },
    );
    [plain, mirrored]
}

impl Evaluator<BasoXake> for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        dispatch!(self.level, |simd| self.evaluate_on(simd, survey))
    }

    fn reset(&mut self, root: &Survey) {
        self.stack.reset(false);
        self.evaluate(root);
    }

    #[inline]
    fn push(&mut self, _: &Survey, _: Option<PackedMove>, _: &Survey) {
        self.stack.push();
    }

    #[inline]
    fn pop(&mut self) {
        self.stack.pop();
    }
}
