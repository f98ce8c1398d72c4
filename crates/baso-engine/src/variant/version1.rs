//! The network of version 1, which becomes a model with the same answers as it loads.
//!
//! It has one hidden layer, which is applied to the board and to its mirror image. The two results
//! are added, and are the log-odds of the expected result.

use oihan_baso::variant::Variant;
use oihan_learn::Model;
use oihan_nn::Layer;

use super::inputs::{INPUTS, mirrored};
use super::learn::learnable;
use crate::network::planes::{OUTPUT_SCALE, SUM_SCALE};

const HIDDEN: usize = 32;

/// A weight for each hidden unit.
pub type Row = [i16; HIDDEN];

/// The inputs' rows are followed by the biases, and then by this one.
pub const OUTPUT: usize = INPUTS + 1;

pub fn converted(variant: &Variant, rows: &[Row]) -> Model {
    let mut layer = Layer::zeroed(INPUTS, HIDDEN);
    for (weight, &old) in layer.matrix.iter_mut().zip(rows.as_flattened()) {
        *weight = f32::from(old) / SUM_SCALE as f32;
    }

    // A model's logit is half the log-odds.
    let outputs = rows[OUTPUT].map(|weight| f32::from(weight) / (2 * OUTPUT_SCALE) as f32);
    let mirrored = |input| mirrored(variant.rules(), input);
    let model = Model::from_relu(&learnable(variant), &layer, &outputs, &mirrored);
    model.expect("the game and its features are sound")
}
