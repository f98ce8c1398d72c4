//! One network, in the form that either version of the weights file gives it.

use std::sync::Arc;

use oihan_backgammon::Board;
use oihan_nn::archive::Archive;
use oihan_nn::integer::{self, IntegerMlp};
use oihan_nn::sparse::WIDTH_STEP;
use oihan_nn::{Mlp, Simd, float};

use super::inputs::{VERSION_1_INPUTS, encode};
use crate::evaluator::Phase;

/// Hidden units move in steps of 1/512, and stop growing at 64, which trained ones stay below.
const ACTIVATION_BITS: u32 = 9;

/// Clones share their weights.
#[derive(Clone)]
pub enum Network {
    /// From version 1.
    Floats(Arc<Mlp>),
    /// From version 2.
    Integers(Arc<IntegerMlp>),
}

impl Network {
    pub fn quantise(trained: &Mlp) -> Network {
        Network::Integers(IntegerMlp::quantise(trained, ACTIVATION_BITS).into())
    }

    pub fn to_floats(&self) -> Mlp {
        match self {
            Network::Floats(network) => Mlp::clone(network),
            Network::Integers(network) => network.to_floats(),
        }
    }

    pub fn write(&self, archive: &mut Archive, name: &str) {
        match self {
            Network::Floats(network) => network.write(archive, name),
            Network::Integers(network) => network.write(archive, name),
        }
    }

    pub fn runner(&self) -> Runner {
        match self {
            Network::Floats(network) => Runner::Floats(float::Runner::new(network.clone())),
            Network::Integers(network) => Runner::Integers(integer::Runner::new(network.clone())),
        }
    }
}

/// A network with one thread's working memory.
pub enum Runner {
    Floats(float::Runner),
    Integers(integer::Runner),
}

impl Runner {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, board: &Board, phase: Phase) -> [f32; WIDTH_STEP] {
        match self {
            Runner::Floats(runner) => {
                // Their weights are zero, so the newer inputs would only cost time.
                let mut inputs = encode(board, phase);
                inputs[VERSION_1_INPUTS..].fill(0);
                runner.run(simd, &inputs)
            }
            Runner::Integers(runner) => runner.run(simd, &encode(board, phase)),
        }
    }
}
