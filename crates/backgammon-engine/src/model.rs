//! Backgammon and its evaluation, as the generic expectiminimax sees them.

use oihan_backgammon::{Board, Dice};
use oihan_search::expectiminimax::{Game, Model};

use crate::cube::ladder::{self, Equities, Ladder, STATES};
use crate::evaluator::{Evaluator, Phase, look_up, results};
use crate::net::screen::Shortlist;
use crate::{Probabilities, Weights};

const SHORTLIST: Shortlist = Shortlist {
    most: 4,
    margin: 2.0,
};

pub struct Backgammon;

static ROLLS: [(Dice, f64); 21] = {
    let (mut rolls, mut index) = ([(Dice::ALL[0], 0.0); 21], 0);
    while index < 21 {
        rolls[index] = (Dice::ALL[index], Dice::ALL[index].ways() as f64);
        index += 1;
    }
    rolls
};

impl Game for Backgammon {
    type State = Board;
    type Roll = Dice;

    fn rolls(&self, _: &Board) -> &[(Dice, f64)] {
        &ROLLS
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

/// To steps of about two millionths: enough to tell plays apart, and not rounding errors.
fn rounded(equity: f32) -> f64 {
    f64::from(equity + 24.0) - 24.0
}

impl Value {
    /// The equity with the root's cube.
    pub fn equity(&self) -> f64 {
        rounded(self.equities[0])
    }

    /// The weighted mean. It is summed in `f64`, so that the mean of equal values is that very value.
    pub fn mean(values: &[(Value, f64)]) -> Value {
        let (mut chances, mut equities, mut total) = ([0.0; 5], [0.0; STATES], 0.0);
        for (value, weight) in values {
            for (sum, chance) in chances.iter_mut().zip(value.probabilities.to_array()) {
                *sum += weight * f64::from(chance);
            }
            for (sum, equity) in equities.iter_mut().zip(value.equities) {
                *sum += weight * f64::from(equity);
            }
            total += weight;
        }
        let mean = |sum: f64| (sum / total) as f32;
        Value {
            probabilities: chances.map(mean).into(),
            equities: equities.map(mean),
        }
    }
}

pub struct Networks(pub Weights);

impl Model<Backgammon> for Networks {
    type Value = Value;
    type Context = Ladder;
    type Scratch = Evaluator;

    fn scratch(&self) -> Evaluator {
        Evaluator::new(self.0.networks.clone())
    }

    fn other_side(&self, ladder: &Ladder) -> Ladder {
        ladder.other_side()
    }

    fn context_key(&self, ladder: &Ladder) -> u64 {
        ladder.key
    }

    fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        ladder: &Ladder,
        boards: &[Board],
        values: &mut Vec<Value>,
    ) {
        values.extend(boards.iter().map(|board| {
            let (probabilities, phase) = evaluator.evaluate(board);
            Value {
                probabilities,
                equities: ladder.equities(board, phase, &probabilities),
            }
        }));
    }

    fn average(&self, _: &Ladder, board: &Board, values: &[(Value, f64)]) -> Value {
        let mean = Value::mean(values);
        // A bear-off is searched only for the sake of the cube; its chances are already known.
        if Phase::of(board) == Phase::Bearoff {
            Value {
                probabilities: look_up(board),
                ..mean
            }
        } else {
            mean
        }
    }

    fn back_up(&self, ladder: &Ladder, value: Value, _: bool) -> Value {
        Value {
            probabilities: value.probabilities.flipped(),
            equities: ladder::flipped(&ladder.decide(&value.equities)),
        }
    }

    fn rank(&self, _: &Ladder, value: &Value) -> f64 {
        // Every play is worth the same when a double and pass follows, but the other cube states still need a good one.
        value.equity() + 1e-7 * rounded(value.probabilities.equity())
    }

    fn screen(&self, evaluator: &mut Evaluator, board: &Board, choices: &mut Vec<Board>) {
        evaluator.screen(board, choices, SHORTLIST);
    }

    fn is_exact(&self, ladder: &Ladder, board: &Board) -> bool {
        Phase::of(board) == Phase::Bearoff && ladder.is_exact(board)
    }
}
