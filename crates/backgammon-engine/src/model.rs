//! Backgammon and its evaluation, as the generic expectiminimax sees them.

use oihan_backgammon::{Board, Dice};
use oihan_search::expectiminimax::{Game, Model};
use oihan_search::{Error, List};

use crate::cube::ladder::{self, Equities, Ladder, ROOT, STATES};
use crate::custom::{Batch, Batcher};
use crate::evaluator::{Evaluator, Phase, look_up, results};
use crate::net::screen::Shortlist;
use crate::recent::Recent;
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

/// Values boards: the chances come from the networks or the user's evaluator, and a [`Ladder`]
/// turns them into equities.
pub struct Appraiser {
    weights: Weights,
    custom: Option<Batcher>,
    leaf_shortlist: Shortlist,
}

/// One thread's working memory.
pub struct Scratch {
    evaluator: Evaluator,
    recent: Recent,
    batch: Batch,
}

impl Appraiser {
    pub fn new(options: &EngineOptions) -> Appraiser {
        // The answers of version 1 must not change.
        let leaf_shortlist = match options.weights.networks.version() {
            1 => SHORTLIST,
            _ => LEAF_SHORTLIST,
        };
        Appraiser {
            weights: options.weights.clone(),
            custom: options.evaluator.clone().map(Batcher::new),
            leaf_shortlist,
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

impl Model<Backgammon> for Appraiser {
    type Value = Value;
    type Context = Ladder;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch {
            evaluator: Evaluator::new(self.weights.networks.clone()),
            recent: Recent::default(),
            batch: Batch::default(),
        }
    }

    fn other_side(&self, ladder: &Ladder) -> Ladder {
        ladder.other_side()
    }

    fn context_key(&self, ladder: &Ladder) -> u64 {
        ladder.key()
    }

    fn evaluate(
        &self,
        scratch: &mut Scratch,
        ladder: &Ladder,
        boards: &[Board],
        values: &mut Vec<Value>,
    ) -> Result<(), Error> {
        if let Some(batcher) = &self.custom {
            batcher.fetch(&mut scratch.batch, boards)?;
        }

        for board in boards {
            let (probabilities, phase) = match self.custom {
                Some(_) => (scratch.batch.chances(board), Phase::of(board)),
                None => scratch.recent.evaluate(&mut scratch.evaluator, board),
            };
            values.push(Value {
                probabilities,
                equities: ladder.equities(board, phase, &probabilities),
            });
        }
        Ok(())
    }

    fn average(&self, _: &Ladder, board: &Board, values: &[(Value, f64)]) -> Value {
        let mut mean = Value::mean(values);

        // A bear-off is searched only for the sake of the cube; its chances are already known.
        if Phase::of(board) == Phase::Bearoff {
            mean.probabilities = look_up(board);
        }
        mean
    }

    fn back_up(&self, ladder: &Ladder, value: Value, _: bool) -> Value {
        Value {
            probabilities: value.probabilities.flipped(),
            equities: ladder::flipped(&ladder.decide(&value.equities)),
        }
    }

    fn rank(&self, _: &Ladder, value: &Value) -> f64 {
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
        self.shorten(scratch, board, choices, self.leaf_shortlist)
    }

    fn is_exact(&self, ladder: &Ladder, board: &Board) -> bool {
        ladder.is_exact(board)
    }
}
