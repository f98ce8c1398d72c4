//! Evaluating a variant's position from the sums of a similar one.

use oihan_baso::Colour;
use oihan_nn::quantised::Tile;
use oihan_nn::{Level, Simd, dispatch};
use oihan_search::Evaluator;

use super::floats::{BIASES, OUTPUT};
use super::game::PieceMove;
use super::inputs::{PLANES, Planes, planes};
use super::survey::Survey;
use super::weights::Row;
use super::{VariantGame, Weights};
use crate::network::stack::Stack;
use crate::network::{for_each_change, score_of};

/// The hidden layer's sums for some inputs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Accumulator {
    sums: Row,
    planes: Planes,
}

/// It must be reset before it is used. Each side sees the planes in its own way, so White's sums
/// are kept on the stack's even plies and Black's on the odd ones.
#[derive(Clone)]
pub struct VariantEvaluator {
    weights: Weights,
    level: Level,
    stack: Stack<Accumulator>,
}

impl VariantEvaluator {
    pub fn new(weights: Weights, level: Level) -> VariantEvaluator {
        let no_inputs = Accumulator {
            sums: weights.network().rows[BIASES],
            planes: [0; PLANES],
        };
        VariantEvaluator {
            weights,
            level,
            stack: Stack::new(no_inputs),
        }
    }

    #[inline(always)]
    fn evaluate_on<S: Simd>(&mut self, simd: S, survey: &Survey) -> i32 {
        let network = self.weights.network();
        let rows = &network.rows[..=OUTPUT];
        let view = &network.views[survey.state.turn() as usize];
        let planes = planes(network.variant.rules(), survey);

        let nearest = self.stack.nearest();
        let mut sums = Tile::load(simd, &nearest.sums);
        for_each_change::<{ 2 * PLANES }>(
            bytemuck::cast_ref(&nearest.planes),
            bytemuck::cast_ref(&planes),
            #[inline(always)]
            |bit, sign| sums.add_times(&rows[view.input(bit)], sign),
        );

        let kept = self.stack.current();
        sums.store(&mut kept.sums);
        kept.planes = planes;

        score_of(sums.relu_dot(&rows[OUTPUT]).into())
    }
}

impl Evaluator<VariantGame> for VariantEvaluator {
    #[inline]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        dispatch!(self.level, |simd| self.evaluate_on(simd, survey))
    }

    fn reset(&mut self, root: &Survey) {
        self.stack.reset(root.state.turn() == Colour::Black);
        self.evaluate(root);
    }

    #[inline]
    fn push(&mut self, _: &Survey, _: Option<PieceMove>, _: &Survey) {
        self.stack.push();
    }

    #[inline]
    fn pop(&mut self) {
        self.stack.pop();
    }
}

#[cfg(test)]
mod tests {
    use oihan_baso::variant::Variant;
    use oihan_search::{Game, legal_moves};
    use proptest::prelude::*;
    use proptest::sample::Index;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::floats::{Encoder, Floats};
    use super::*;
    use crate::UNITS_PER_LOGIT;
    use crate::backend::Searchable;
    use crate::evaluation::HANDMADE_WDL;
    use crate::testing::config;

    const VARIANTS: [&str; 2] = [
        "srwbwrs/ppppppp/7/PPPPPPP/SRWBWRS b B=2 P=PB",
        "srwwbbwwrs1/ppppppppppp/11/11/11/11/11/11/11/PPPPPPPPPPP/SRRRBBBRRRS w S=6",
    ];

    fn random_weights(variant: &Variant) -> Weights {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut network = Floats::zeroed();
        let weights = network.rows.as_flattened_mut();
        weights.fill_with(|| rng.random_range(-0.2..0.2));
        Weights::quantise(variant, &network, [100; 5], HANDMADE_WDL)
    }

    proptest! {
        #![proptest_config(config(10))]

        #[test]
        fn updated_sums_give_the_float_networks_score(
            text in prop::sample::select(&VARIANTS[..]),
            strides in prop::collection::vec((0..4, any::<Index>()), 60),
        ) {
            let variant: Variant = text.parse().unwrap();
            let weights = random_weights(&variant);
            let game = VariantGame::new(&weights);
            let floats = weights.to_floats();
            let encoder = Encoder::new(variant.rules());

            for level in Level::available() {
                let mut evaluator = VariantEvaluator::new(weights.clone(), level);
                let mut path = vec![game.survey_of(&variant.start())];
                evaluator.reset(&path[0]);

                for (kind, pick) in &strides {
                    let here = path[path.len() - 1];
                    let moves = legal_moves(&game, &here);
                    if (*kind == 0 && path.len() > 1) || moves.is_empty() {
                        path.pop();
                        evaluator.pop();
                        continue;
                    }

                    let next = game.play(&here, *pick.get(&moves));
                    evaluator.push(&here, None, &next);
                    path.push(next);

                    let logit = floats.logit(&encoder.images(&next.state));
                    let error = evaluator.evaluate(&next) as f32 - logit * UNITS_PER_LOGIT as f32;
                    prop_assert!(error.abs() < 1.1, "{error}");
                }
            }
        }
    }
}
