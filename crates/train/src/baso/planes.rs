//! What the network of a weights file of version 1 learns from.

use bytemuck::{Pod, Zeroable};
use oihan_baso::Position;
use oihan_baso_engine::Survey;
use oihan_baso_engine::network::planes::{
    HIDDEN, INPUTS, Planes, active_inputs, bucket, mirrored_input, planes,
};
use oihan_baso_engine::training::sigmoid;

use crate::learn::{Lesson, Outputs, Settings};

/// The learner's name in a checkpoint.
pub const NAME: &str = "network";

pub fn settings(reuse: f32) -> Settings {
    Settings {
        sizes: vec![INPUTS, HIDDEN],
        densities: vec![],
        // Each target is a noisy game result, so a step averages over many.
        batch: 4096,
        // Several hundred rounds' worth, so that no recent game is learnt by heart.
        capacity: 2_000_000,
        reuse,
        // About a buffer of lessons.
        averaged_steps: 500,
    }
}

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
