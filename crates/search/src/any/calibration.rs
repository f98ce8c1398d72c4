//! What a game's evaluation means, found from brief games that are the same on every run.
//!
//! An evaluation comes in units of its author's choice. Levels need to know how much a careless
//! move costs in those units, and a review how they turn into chances.

use std::sync::OnceLock;

use fastrand::Rng;

use super::level::{ALL_LINES, LEVELS, shortfalls};
use super::{AnyGame, Board, Driver, Engine, Line};
use crate::{Error, Limits};

/// Games are played until they have given this many choices, or this many values.
const CHOICES: usize = 300;
const VALUES: usize = 1_000;
/// A game that gives neither is tried this often.
const MOST_GAMES: usize = 100;
/// A game is cut short after this many moves.
const LONGEST_GAME: usize = 300;

/// A game that shows what values are worth opens with up to this many random moves, so that one
/// side is often ahead. Each later move has this many nodes.
const RANDOM_PLIES: usize = 16;
const QUICK_NODES: u64 = 300;

/// The random games that show how much a game with dice is won by.
const RANDOM_GAMES: usize = 20;

/// What has been measured of a game.
#[derive(Default)]
pub(super) struct Calibration {
    shortfalls: OnceLock<Vec<Vec<f64>>>,
    temperatures: [OnceLock<f64>; LEVELS],
    scale: OnceLock<f64>,
    stake: OnceLock<f64>,
}

impl AnyGame {
    /// The result that `line` expects for the player who makes its move, from 0 to 1, with a draw
    /// as a half. If the engine could not tell, the first call plays some quick games to see how
    /// often such a score wins.
    pub fn expectation(&self, line: &Line) -> Result<f64, Error> {
        // Expectiminimax expects a final score, and few games are won by the most that is possible.
        if self.has_dice() && self.max_score() > 1 && line.visits.is_none() {
            let stake = once(&self.calibration().stake, || self.measure_stake())?;
            return Ok(0.5 + 0.5 * (line.value / stake).clamp(-1.0, 1.0));
        }
        if let Some(expectation) = line.expectation {
            return Ok(expectation);
        }
        let scale = once(&self.calibration().scale, || self.measure_scale())?;
        Ok(logistic(line.value / scale))
    }

    /// The temperature at which a draw among the moves gives away this `share` of the value that
    /// random moves do. It is kept under the `index` of the level that asks.
    pub(super) fn temperature(&self, index: usize, share: f64) -> Result<f64, Error> {
        let known = &self.calibration().temperatures[index];
        once(known, || self.fit_temperature(share)).copied()
    }

    fn fit_temperature(&self, share: f64) -> Result<f64, Error> {
        let choices = once(&self.calibration().shortfalls, || self.sample_choices())?;
        let loss_at = |temperature: f64| -> f64 {
            let losses = choices.iter().map(|choice| mean_loss(choice, temperature));
            losses.sum()
        };

        let wanted = share * loss_at(f64::INFINITY);
        Ok(threshold(|temperature| loss_at(temperature) >= wanted))
    }

    fn quick_engine(&self) -> Result<Box<dyn Engine>, Error> {
        self.engine(Driver::Best {
            threads: 1,
            memory_mb: Some(1),
        })
    }

    /// For some positions, how far each move looks at a glance to fall short of the best.
    fn sample_choices(&self) -> Result<Vec<Vec<f64>>, Error> {
        let mut engine = self.quick_engine()?;
        let mut rng = Rng::with_seed(1);
        let glance = Limits::new().nodes(1);

        let mut choices = Vec::new();
        for _ in 0..MOST_GAMES {
            self.quick_game(&mut rng, |board, rng| {
                let lines = engine
                    .think(board, &glance, ALL_LINES, &mut |_| Ok(()))?
                    .lines;
                choices.push(shortfalls(&lines).collect());

                let rank = if rng.bool() {
                    0
                } else {
                    rng.usize(..lines.len())
                };
                Ok(lines[rank].pv[0])
            })?;

            if choices.len() >= CHOICES {
                break;
            }
        }
        Ok(choices)
    }

    /// The change in value that multiplies the odds by e, as a logistic curve fits it best.
    fn measure_scale(&self) -> Result<f64, Error> {
        let mut engine = self.quick_engine()?;
        let mut rng = Rng::with_seed(1);
        let quickly = Limits::new().nodes(QUICK_NODES);

        // Each is a value and the result that followed, both for the player who starts.
        let mut samples: Vec<(f64, f64)> = Vec::new();
        for _ in 0..MOST_GAMES {
            let random_plies = rng.usize(..=RANDOM_PLIES);
            let mut values = Vec::new();
            let board = self.quick_game(&mut rng, |board, rng| {
                if board.actions().len() < random_plies {
                    return Ok(rng.usize(..board.state().actions()));
                }

                let best = &engine.think(board, &quickly, 1, &mut |_| Ok(()))?.lines[0];
                if best.score.estimate().is_some() && best.value.is_finite() && !best.proved {
                    values.push([best.value, -best.value][board.state().player()]);
                }
                Ok(best.pv[0])
            })?;

            let points = board.ending().map_or(0, |ending| ending.points);
            let result = 0.5 + 0.5 * f64::from(points.signum());
            samples.extend(values.into_iter().map(|value| (value, result)));
            if samples.len() >= VALUES {
                break;
            }
        }

        // The likelihood is greatest where the results no longer fall short of the curve.
        let excess = |scale: f64| -> f64 {
            let each = |&(value, result): &(f64, f64)| value * (result - logistic(value / scale));
            samples.iter().map(each).sum()
        };
        let fitted = threshold(|scale| excess(scale) >= 0.0);

        // A few games may show an evaluation to be always right, or never. It is neither.
        let total: f64 = samples.iter().map(|(value, _)| value.abs()).sum();
        if total == 0.0 {
            return Ok(self.typical_shortfall()?.unwrap_or(1.0));
        }
        let typical = total / samples.len() as f64;
        Ok(fitted.clamp(typical / 4.0, typical * 4.0))
    }

    /// How much worse than the best a worse move looks at a glance, if any does.
    fn typical_shortfall(&self) -> Result<Option<f64>, Error> {
        let choices = once(&self.calibration().shortfalls, || self.sample_choices())?;
        Ok(mean_of_positive(choices.iter().flatten().copied()))
    }

    /// The mean final score of a winner.
    fn measure_stake(&self) -> Result<f64, Error> {
        let mut rng = Rng::with_seed(1);
        let at_random = |board: &Board, rng: &mut Rng| Ok(rng.usize(..board.state().actions()));

        let mut margins = Vec::new();
        for _ in 0..RANDOM_GAMES {
            let ending = self.quick_game(&mut rng, at_random)?.ending();
            margins.extend(ending.map(|ending| f64::from(ending.points.abs())));
        }
        Ok(mean_of_positive(margins.into_iter()).unwrap_or(1.0))
    }

    /// Plays a game from the start, with each move as `choose` says.
    fn quick_game(
        &self,
        rng: &mut Rng,
        mut choose: impl FnMut(&Board, &mut Rng) -> Result<usize, Error>,
    ) -> Result<Board, Error> {
        let mut board = self.board();
        for _ in 0..LONGEST_GAME {
            board.roll(rng.u64(..))?;
            if board.ending().is_some() || board.state().actions() == 0 {
                break;
            }
            board.push(choose(&board, rng)?)?;
        }
        Ok(board)
    }
}

/// What `cell` holds, once `measure` has filled it. No thread waits for another's measurement,
/// which may need a lock that the first holds.
fn once<T>(cell: &OnceLock<T>, measure: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let measured = measure()?;
    Ok(cell.get_or_init(|| measured))
}

fn mean_of_positive(values: impl Iterator<Item = f64>) -> Option<f64> {
    let positive: Vec<f64> = values.filter(|&value| value > 0.0).collect();
    (!positive.is_empty()).then(|| positive.iter().sum::<f64>() / positive.len() as f64)
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The shortfall to expect of a move that is drawn at `temperature`.
fn mean_loss(shortfalls: &[f64], temperature: f64) -> f64 {
    let weight = |shortfall: f64| (-shortfall / temperature).exp();
    let total: f64 = shortfalls.iter().map(|&each| weight(each)).sum();
    let weighted: f64 = shortfalls.iter().map(|&each| each * weight(each)).sum();

    // The best move weighs 1, unless there was nothing to choose.
    weighted / total.max(1.0)
}

/// The least positive number that `is_enough`, of any size that an evaluation may have.
fn threshold(is_enough: impl Fn(f64) -> bool) -> f64 {
    let mut low: f64 = 1e-9;
    let mut high: f64 = 1e9;
    while high > low * 1.01 {
        let middle = (low * high).sqrt();
        if is_enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}
