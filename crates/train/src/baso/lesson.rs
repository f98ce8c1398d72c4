use bytemuck::{Pod, Zeroable};
use oihan_baso::bitboard::squares;
use oihan_baso_engine::internals::{Planes, bucket, mirrored_input};

use crate::learn::{Lesson, Outputs};

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A position with the score, from 0 to 1, that the side to move can expect. The network sees it and its mirror image.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scored {
    pub planes: Planes,
    pub target: f64,
}

impl Lesson for Scored {
    const MAX_POSITIONS: usize = 2;

    fn positions(&self) -> usize {
        2
    }

    fn encode(&self, position: usize, inputs: &mut [f32]) {
        inputs.fill(0.0);
        for (index, &plane) in self.planes.iter().enumerate() {
            for input in squares(plane).map(|square| 64 * index + square.index()) {
                inputs[if position == 0 {
                    input
                } else {
                    mirrored_input(input)
                }] = 1.0;
            }
        }
    }

    /// Cross-entropy. The figures are the error's size and its square.
    fn grade(&self, outputs: &mut [Outputs]) -> [f32; 2] {
        let bucket = bucket(&self.planes);
        let error = sigmoid(outputs[0][bucket] + outputs[1][bucket]) - self.target as f32;
        for gradient in outputs {
            *gradient = [0.0; 16];
            gradient[bucket] = error;
        }
        [error.abs(), error * error]
    }
}
