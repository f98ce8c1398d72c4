//! What the network learns from.

use bytemuck::{Pod, Zeroable};
use oihan_baso::Position;
use oihan_baso_engine::Survey;
use oihan_baso_engine::network::{Planes, active_inputs, bucket, mirrored_input, planes};
use oihan_baso_engine::training::sigmoid;

use crate::learn::{Lesson, Outputs};

/// The network sees a position twice: as it is, and in the mirror.
const PLAIN: usize = 0;
const MIRRORED: usize = 1;

/// A position with the score, from 0 to 1, that the side to move can expect.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scored {
    pub planes: Planes,
    pub target: f64,
}

impl Scored {
    pub fn new(position: &Position, target: f32) -> Scored {
        Scored {
            planes: planes(&Survey::of(position.clone())),
            target: target.into(),
        }
    }
}

impl Lesson for Scored {
    const MAX_POSITIONS: usize = 2;

    fn positions(&self) -> usize {
        Scored::MAX_POSITIONS
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        inputs.fill(0.0);
        for input in active_inputs(&self.planes) {
            let input = match position {
                PLAIN => input,
                _ => mirrored_input(input),
            };
            inputs[input] = 1.0;
        }
    }

    /// Cross-entropy. The figures are the error's size and its square.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        let bucket = bucket(&self.planes);
        let logit = outputs[PLAIN][bucket] + outputs[MIRRORED][bucket];
        let error = sigmoid(logit) - self.target as f32;

        for gradient in outputs {
            gradient.fill(0.0);
            gradient[bucket] = error;
        }
        [error.abs(), error * error]
    }
}
