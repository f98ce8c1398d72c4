//! A variant's network in floats, as it is trained.
//!
//! It has one hidden layer, which is applied to the board and to its mirror image. The two results
//! are added, so the evaluation is exactly symmetric, as the rules are.

use oihan_baso::Colour;
use oihan_baso::backend::State;
use oihan_baso::variant::Rules;
use smallvec::SmallVec;

use super::inputs::{INPUTS, View, planes};
use super::survey::Survey;

/// The size of the hidden layer. It is small, for speed, and so that minutes of games can teach it.
pub const HIDDEN: usize = 32;

/// A weight for each hidden unit.
pub type Row = [f32; HIDDEN];

/// The inputs' rows are followed by these.
pub const BIASES: usize = INPUTS;
pub const OUTPUT: usize = INPUTS + 1;
const ROWS: usize = INPUTS + 2;

/// All the weights of a network, or a number for each of them.
#[derive(Clone)]
pub struct Floats {
    pub rows: Vec<Row>,
}

/// Finds the inputs of positions, for the board as it is and for its mirror image.
pub struct Encoder {
    rules: Rules,
    /// By side to move.
    views: [View; 2],
    mirror: View,
}

/// The inputs that are on in each of the two images.
pub type Images = [SmallVec<[u16; 256]>; 2];

impl Encoder {
    pub fn new(rules: &Rules) -> Encoder {
        Encoder {
            rules: *rules,
            views: Colour::ALL.map(|colour| View::from_the_end_of(colour, rules)),
            mirror: View::mirror(rules),
        }
    }

    pub fn images(&self, state: &State) -> Images {
        let planes = planes(&self.rules, &Survey::new(&self.rules, *state));

        let [mut plain, mut mirrored] = Images::default();
        for input in self.views[state.turn() as usize].active(&planes) {
            plain.push(input as u16);
            mirrored.push(self.mirror.input(input) as u16);
        }
        [plain, mirrored]
    }
}

impl Floats {
    pub fn zeroed() -> Floats {
        Floats {
            rows: vec![[0.0; HIDDEN]; ROWS],
        }
    }

    /// The log-odds of the result that the side to move can expect.
    pub fn logit(&self, images: &Images) -> f32 {
        let output_of = |inputs: &[u16]| self.output(&self.activations(inputs));
        images.iter().map(|inputs| output_of(inputs)).sum()
    }

    /// Adds to `gradient` that of the cross-entropy with `target`, and returns the error.
    #[inline(always)]
    pub fn differentiate(&self, images: &Images, target: f32, gradient: &mut Floats) -> f32 {
        let activations = [self.activations(&images[0]), self.activations(&images[1])];
        let logit = self.output(&activations[0]) + self.output(&activations[1]);
        let error = crate::training::sigmoid(logit) - target;

        for (inputs, activations) in images.iter().zip(activations) {
            add(
                &mut gradient.rows[OUTPUT],
                &activations.map(|value| error * value),
            );

            let blame: Row = std::array::from_fn(|unit| {
                let is_active = activations[unit] > 0.0;
                f32::from(is_active) * error * self.rows[OUTPUT][unit]
            });
            add(&mut gradient.rows[BIASES], &blame);
            for &input in inputs {
                add(&mut gradient.rows[usize::from(input)], &blame);
            }
        }
        error
    }

    #[inline(always)]
    fn activations(&self, inputs: &[u16]) -> Row {
        let mut sums = self.rows[BIASES];
        for &input in inputs {
            add(&mut sums, &self.rows[usize::from(input)]);
        }
        sums.map(|sum| sum.max(0.0))
    }

    #[inline(always)]
    fn output(&self, activations: &Row) -> f32 {
        let pairs = activations.iter().zip(&self.rows[OUTPUT]);
        pairs.map(|(value, weight)| value * weight).sum()
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row) {
    for (sum, value) in sums.iter_mut().zip(row) {
        *sum += value;
    }
}
