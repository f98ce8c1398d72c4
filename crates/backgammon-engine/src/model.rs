//! Backgammon and its evaluation, as the generic expectiminimax sees them.

use oihan_backgammon::{Board, Dice};
use oihan_search::expectiminimax::{Game, Model};
use oihan_search::{Error, List};

use crate::cube::context::{self, CubeContext, Equities, ROOT, STATES};
use crate::custom::{Batch, Batcher};
use crate::eval_cache::EvalCache;
use crate::evaluator::{Evaluator, Phase, look_up, results};
use crate::net::screen::Shortlist;
use crate::{EngineOptions, Probabilities, Weights};

/// The plays of each roll inside the tree that the value network scores. The best play is seldom
/// outside so short a list.
const SHORTLIST: Shortlist = Shortlist {
    most: 4,
    margin: 2.0,
};

/// The same for the last roll, where most of a search's time goes. Missing the best play there
/// costs about 0.0015 of equity, but so evenly that the ranking at the root hardly ever changes.
const LEAF_SHORTLIST: Shortlist = Shortlist {
    most: 2,
    margin: 0.4,
};

/// The weight of the cubeless equity in a play's rank: so small that it only breaks ties.
const TIE_BREAK: f64 = 1e-7;

pub struct Backgammon;

impl Game for Backgammon {
    type State = Board;
    type Roll = Dice;

    fn rolls(&self, _: &Board, rolls: &mut List<(Dice, f64)>) {
        rolls.extend(Dice::ALL.map(|dice| (dice, dice.ways().into())));
    }

    fn choices(&self, board: &Board, &dice: &Dice, choices: &mut Vec<Board>) {
        results(board, dice, choices);
    }

    fn is_over(&self, board: &Board) -> bool {
        board.is_over()
    }

    fn key(&self, board: &Board) -> u64 {
        board.key()
    }
}

/// A board's worth to the player on roll, who has decided not to double.
#[derive(Clone, Copy, Default, Debug)]
pub struct Value {
    pub probabilities: Probabilities,
    pub equities: Equities,
}

/// Rounds to steps of about two millionths: enough to tell plays apart, but not rounding errors.
pub fn rounded(equity: f32) -> f64 {
    // Such is the step between one `f32` and the next, from 16 to 32.
    const OFFSET: f32 = 24.0;

    f64::from(equity + OFFSET) - f64::from(OFFSET)
}

impl Value {
    /// The equity with the root's cube.
    pub fn equity(&self) -> f64 {
        rounded(self.equities[ROOT])
    }

    /// The weighted mean. It is summed in `f64`, so that the mean of equal values is that value.
    pub fn mean(values: &[(Value, f64)]) -> Value {
        let mut chances = [0.0; 5];
        let mut equities = [0.0; STATES];
        let mut total_weight = 0.0;
        for (value, weight) in values {
            for (sum, chance) in chances.iter_mut().zip(value.probabilities.to_array()) {
                *sum += weight * f64::from(chance);
            }
            for (sum, equity) in equities.iter_mut().zip(value.equities) {
                *sum += weight * f64::from(equity);
            }
            total_weight += weight;
        }

        let mean = |sum: f64| (sum / total_weight) as f32;
        Value {
            probabilities: chances.map(mean).into(),
            equities: equities.map(mean),
        }
    }
}

/// Values boards: the chances come from the networks or the user's evaluator, and a [`CubeContext`]
/// turns them into equities.
pub struct CubefulEvaluator {
    weights: Weights,
    custom: Option<Batcher>,
}

/// One thread's working memory.
pub struct Scratch {
    evaluator: Evaluator,
    eval_cache: EvalCache,
    batch: Batch,
}

impl CubefulEvaluator {
    pub fn new(options: &EngineOptions) -> CubefulEvaluator {
        CubefulEvaluator {
            weights: options.weights.clone(),
            custom: options.evaluator.clone().map(Batcher::new),
        }
    }

    /// Must come before every search.
    pub fn begin_search(&self) {
        if let Some(batcher) = &self.custom {
            batcher.begin_search();
        }
    }

    fn shorten(
        &self,
        scratch: &mut Scratch,
        board: &Board,
        choices: &mut Vec<Board>,
        list: Shortlist,
    ) -> Result<(), Error> {
        match &self.custom {
            // The screen imitates the built-in networks, so another evaluator sees every play.
            Some(batcher) => batcher.prefetch(&mut scratch.batch, board)?,
            None => scratch.evaluator.screen(board, choices, list),
        }
        Ok(())
    }
}

impl Model<Backgammon> for CubefulEvaluator {
    type Value = Value;
    type Context = CubeContext;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch {
            evaluator: Evaluator::new(self.weights.networks.clone()),
            eval_cache: EvalCache::default(),
            batch: Batch::default(),
        }
    }

    fn other_side(&self, context: &CubeContext) -> CubeContext {
        context.other_side()
    }

    fn context_key(&self, context: &CubeContext) -> u64 {
        context.key()
    }

    fn evaluate(
        &self,
        scratch: &mut Scratch,
        context: &CubeContext,
        boards: &[Board],
        values: &mut Vec<Value>,
    ) -> Result<(), Error> {
        if let Some(batcher) = &self.custom {
            batcher.fetch(&mut scratch.batch, boards)?;
        }

        for board in boards {
            let (probabilities, phase) = match self.custom {
                Some(_) => (scratch.batch.chances(board), Phase::of(board)),
                None => scratch.eval_cache.evaluate(&mut scratch.evaluator, board),
            };
            values.push(Value {
                probabilities,
                equities: context.equities(board, phase, &probabilities),
            });
        }
        Ok(())
    }

    fn average(&self, _: &CubeContext, board: &Board, values: &[(Value, f64)]) -> Value {
        let mut mean = Value::mean(values);

        // A bear-off is searched only for the sake of the cube; its chances are already known.
        if Phase::of(board) == Phase::Bearoff {
            mean.probabilities = look_up(board);
        }
        mean
    }

    fn back_up(&self, context: &CubeContext, value: Value, _: bool) -> Value {
        Value {
            probabilities: value.probabilities.flipped(),
            equities: context::flipped(&context.decide(&value.equities)),
        }
    }

    fn rank(&self, _: &CubeContext, value: &Value) -> f64 {
        // Every play is worth the same when a double and pass follows, but the other states of the
        // cube still need a good one.
        value.equity() + TIE_BREAK * rounded(value.probabilities.equity())
    }

    fn screen(
        &self,
        scratch: &mut Scratch,
        board: &Board,
        choices: &mut Vec<Board>,
    ) -> Result<(), Error> {
        self.shorten(scratch, board, choices, SHORTLIST)
    }

    fn screen_leaves(
        &self,
        scratch: &mut Scratch,
        board: &Board,
        choices: &mut Vec<Board>,
    ) -> Result<(), Error> {
        self.shorten(scratch, board, choices, LEAF_SHORTLIST)
    }

    fn is_exact(&self, context: &CubeContext, board: &Board) -> bool {
        context.is_exact(board)
    }
}
