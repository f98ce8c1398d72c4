//! A network as the search's evaluator.

use std::sync::Arc;

use oihan_nn::{Level, Simd, dispatch};
use oihan_search::alphabeta::Evaluator;

use super::weights::Network;
use super::{pieces, planes};
use crate::{BasoXake, PackedMove, Survey, Weights};

/// The network as an evaluator for [`BasoXake`]. [`Weights::evaluator`] makes one.
///
/// It keeps the first layer's sums for each ply, and works out only what a move has changed.
#[derive(Clone)]
pub struct NetworkEvaluator {
    level: Level,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Pieces(Arc<pieces::Network>, pieces::Accumulators),
    Planes(Arc<planes::Network>, planes::Accumulators),
}

impl NetworkEvaluator {
    /// An evaluator on the given instructions.
    pub fn new(weights: Weights, level: Level) -> NetworkEvaluator {
        let form = match weights.network {
            Network::Pieces(network) => Form::Pieces(network, pieces::Accumulators::new()),
            Network::Planes(network) => {
                let sums = planes::Accumulators::new(&network);
                Form::Planes(network, sums)
            }
        };
        NetworkEvaluator { level, form }
    }
}

impl Evaluator<BasoXake> for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        match &mut self.form {
            Form::Pieces(network, sums) => dispatch!(self.level, |simd| simd.run_fused(
                #[inline(always)]
                || sums.evaluate(simd, network, survey)
            )),
            Form::Planes(network, sums) => {
                dispatch!(self.level, |simd| sums.evaluate(simd, network, survey))
            }
        }
    }

    fn reset(&mut self, root: &Survey) {
        match &mut self.form {
            Form::Pieces(_, sums) => sums.reset(),
            Form::Planes(_, sums) => sums.reset(),
        }
        self.evaluate(root);
    }

    #[inline]
    fn push(&mut self, before: &Survey, _: Option<PackedMove>, _: &Survey) {
        match &mut self.form {
            Form::Pieces(network, sums) => sums.push(self.level, network, before.state()),
            Form::Planes(_, sums) => sums.push(),
        }
    }

    #[inline]
    fn pop(&mut self) {
        match &mut self.form {
            Form::Pieces(_, sums) => sums.pop(),
            Form::Planes(_, sums) => sums.pop(),
        }
    }
}
