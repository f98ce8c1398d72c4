//! Evaluating a position from the sums of a similar one.

use oihan_nn::Simd;
use oihan_nn::quantised::Tile;

use super::changes::for_each_change;
use super::inputs::{INPUTS, PLANES, Planes, bucket, planes};
use super::network::{Network, Row};
use super::stack::Stack;
use super::{OUTPUT_SCALE, SUM_SCALE};
use crate::{Survey, UNITS_PER_LOGIT};

/// The hidden layer's sums for some inputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Accumulator {
    /// For the board as it is, and for its mirror image.
    sums: [Row; 2],
    planes: Planes,
}

/// The hidden layer's sums for each ply. Nothing is computed until a position is evaluated, and then
/// only the inputs that differ from its sibling's, or else its grandparent's, which has the same side
/// to move.
#[derive(Clone)]
pub struct Accumulators(Stack<Accumulator>);

impl Accumulators {
    pub fn new(network: &Network) -> Accumulators {
        Accumulators(Stack::new(Accumulator {
            sums: network.biases(),
            planes: [0; PLANES],
        }))
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }

    #[inline(always)]
    pub fn push(&mut self) {
        self.0.push();
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, network: &Network, survey: &Survey) -> i32 {
        let planes = planes(survey);

        let [plain, mirrored] = updated(simd, network, self.0.nearest(), &planes);

        let kept = self.0.current();
        plain.store(&mut kept.sums[0]);
        mirrored.store(&mut kept.sums[1]);
        kept.planes = planes;

        let bucket = bucket(&planes);
        let output = &network.outputs[bucket];
        let total = i64::from(plain.relu_dot(output))
            + i64::from(mirrored.relu_dot(output))
            + i64::from(network.output_biases[bucket]);
        (total * i64::from(UNITS_PER_LOGIT) / i64::from(SUM_SCALE * OUTPUT_SCALE)) as i32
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
