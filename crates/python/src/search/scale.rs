//! A game's outcomes, which may be any numbers, as the search's final scores.
//!
//! Scores are integers up to [`MAX_SCORE`], and most outcomes are too. When one is not, the search
//! begins again on a scale that suits it. That costs little, since the game's answers are kept.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use oihan::search::MAX_SCORE;

use super::methods::Interval;

const LIMIT: f64 = MAX_SCORE as f64;
/// The greatest power of two that is a score.
const YARDSTICK: f64 = 8192.0;
/// A new scale has room for outcomes this many times as large, so that it is seldom replaced.
const HEADROOM: f64 = 2.0;
/// Keeps a scale finite, however small an outcome is.
const MOST_DOUBLINGS: f64 = 200.0;
/// A scale that rounds leaves this many scores free for its splits.
const MOST_SPLITS: usize = 1000;

/// What is known of how large an outcome can be.
#[derive(Clone, Copy, PartialEq)]
pub enum Ceiling {
    /// The game's own `max_score`.
    Declared(f64),
    Unknown,
    /// In the arena, where a game cannot begin again: outcomes are rounded away from zero to whole
    /// points, and cut down to this.
    Imposed(i32),
}

pub struct Scale {
    pub ceiling: Ceiling,
    /// The outcome that scores [`YARDSTICK`]. As a power of two it adds no rounding error.
    yardstick: f64,
    /// The sizes of the outcomes that have been rounded to each score from 0 up. Without it,
    /// outcomes must be whole numbers.
    rounded: Option<Mutex<HashMap<i32, Interval>>>,
    /// An outcome's score is one greater for each of these that its size reaches. They part
    /// outcomes that would be rounded alike.
    splits: Vec<f64>,
    /// The scale on which the search must begin again, once this one has proved unfit.
    successor: OnceLock<Arc<Scale>>,
}

impl Scale {
    /// The scale to begin with.
    pub fn new(ceiling: Ceiling) -> Scale {
        match ceiling {
            Ceiling::Declared(most) if !is_score(most) => Scale::rounding(ceiling, most),
            _ => Scale {
                ceiling,
                yardstick: YARDSTICK,
                rounded: None,
                splits: Vec::new(),
                successor: OnceLock::new(),
            },
        }
    }

    /// The arena's scale.
    pub fn whole_points(max_score: Option<f64>) -> Scale {
        let most = max_score.map_or(LIMIT, |most| most.ceil().min(LIMIT));
        Scale::new(Ceiling::Imposed(most as i32))
    }

    pub fn is_rounding(&self) -> bool {
        self.rounded.is_some()
    }

    #[inline]
    pub fn successor(&self) -> Option<&Arc<Scale>> {
        self.successor.get()
    }

    /// Gives way to a scale on which `outcome` fits.
    #[cold]
    fn widen(&self, outcome: f64) {
        let wider = match self.ceiling {
            Ceiling::Declared(most) => Scale::rounding(self.ceiling, most),
            _ => Scale::rounding(Ceiling::Unknown, HEADROOM * outcome.abs()),
        };
        self.successor.get_or_init(|| Arc::new(wider));
    }

    /// Gives way to a finer scale, if a proved `score` stands for several outcomes.
    pub fn refine(&self, score: i32) {
        let outcomes = self.outcomes(score.abs());
        if outcomes.is_point() || self.splits.len() == MOST_SPLITS {
            return;
        }

        let least = outcomes.least.max(0.0);
        let split = least.midpoint(outcomes.most).max(least.next_up());
        let mut splits = self.splits.clone();
        splits.insert(self.splits_up_to(split), split);

        let finer = Scale::with_splits(self.ceiling, self.yardstick, splits);
        self.successor.get_or_init(|| Arc::new(finer));
    }

    fn splits_up_to(&self, size: f64) -> usize {
        self.splits.partition_point(|&split| split <= size)
    }

    fn rounding(ceiling: Ceiling, most: f64) -> Scale {
        let room = LIMIT - MOST_SPLITS as f64;
        let doublings = (room / most.min(f64::MAX)).log2().floor();
        let per_point = doublings.min(MOST_DOUBLINGS).exp2();

        // The game's own greatest score must be whole, or a search would cut it down.
        let is_awkward = ceiling == Ceiling::Declared(most) && (most * per_point).fract() != 0.0;
        let yardstick = if is_awkward {
            most
        } else {
            YARDSTICK / per_point
        };
        Scale::with_splits(ceiling, yardstick, Vec::new())
    }

    fn with_splits(ceiling: Ceiling, yardstick: f64, splits: Vec<f64>) -> Scale {
        let scale = Scale {
            ceiling,
            yardstick,
            rounded: Some(Mutex::default()),
            splits,
            successor: OnceLock::new(),
        };

        // The search relies on these scores without having been given them.
        scale.score(0.0);
        if let Ceiling::Declared(most) = ceiling {
            scale.score(most);
        }
        scale
    }

    pub fn max_score(&self) -> i32 {
        match self.ceiling {
            Ceiling::Declared(most) => self.scaled(most).round() as i32 + self.splits.len() as i32,
            Ceiling::Imposed(most) => most,
            Ceiling::Unknown => MAX_SCORE,
        }
    }

    /// A number of points in scores, without rounding.
    pub fn scaled(&self, points: f64) -> f64 {
        points / self.yardstick * YARDSTICK
    }

    /// The inverse of [`Scale::scaled`].
    pub fn points(&self, score: f64) -> f64 {
        score / YARDSTICK * self.yardstick
    }

    /// [`Scale::scaled`] for an outcome or an estimate of one, which must fit.
    pub fn expected_score(&self, outcome: f64) -> f64 {
        let score = self.scaled(outcome);

        let fits = match self.ceiling {
            Ceiling::Declared(_) | Ceiling::Imposed(_) => true,
            // The search would take the limit itself for a score that cannot be beaten.
            Ceiling::Unknown => score.abs().round() + (self.splits.len() as f64) < LIMIT,
        };
        if !fits {
            self.widen(outcome);
        }

        let most = f64::from(self.max_score());
        score.clamp(-most, most)
    }

    /// [`Scale::expected_score`] for the end of a game.
    pub fn ending(&self, outcome: f64) -> f64 {
        match self.ceiling {
            Ceiling::Imposed(_) => self.expected_score(outcome.abs().ceil().copysign(outcome)),
            _ => self.expected_score(outcome),
        }
    }

    pub fn score(&self, outcome: f64) -> i32 {
        let unrounded = self.ending(outcome);
        let shift = self.splits_up_to(outcome.abs()) as f64;
        let score = (unrounded.round() + shift.copysign(outcome)) as i32;

        match &self.rounded {
            None if unrounded.fract() != 0.0 => self.widen(outcome),
            None => {}
            Some(rounded) => {
                let mut rounded = rounded.lock().unwrap_or_else(PoisonError::into_inner);
                let size = outcome.abs();
                let seen = rounded.entry(score.abs()).or_insert(Interval::point(size));
                seen.least = seen.least.min(size);
                seen.most = seen.most.max(size);
            }
        }
        score
    }

    /// [`Scale::score`] for a bound, which may say nothing by being infinite.
    pub fn bound(&self, bound: f64) -> i32 {
        let most = match self.ceiling {
            Ceiling::Declared(most) => most,
            _ => f64::INFINITY,
        };
        if bound.abs() >= most {
            return self.max_score() * bound.signum() as i32;
        }
        self.score(bound)
    }

    /// The values from one score to another. An end of the scale says nothing, unless it is the
    /// game's own.
    pub fn values_between(&self, least: i32, most: i32) -> Interval {
        let is_open = least < most && !matches!(self.ceiling, Ceiling::Declared(_));
        let mut values = Interval {
            least: self.outcomes(least).least,
            most: self.outcomes(most).most,
        };

        if is_open && least == -self.max_score() {
            values.least = f64::NEG_INFINITY;
        }
        if is_open && most == self.max_score() {
            values.most = f64::INFINITY;
        }
        values
    }

    /// The outcomes that a score stands for: one, unless several were too close to tell apart.
    pub fn outcomes(&self, score: i32) -> Interval {
        let Some(rounded) = &self.rounded else {
            return Interval::point(score.into());
        };
        let rounded = rounded.lock().unwrap_or_else(PoisonError::into_inner);

        // A score that no outcome had is a bound between two that some had.
        let size = f64::from(score.abs());
        let sizes = rounded.get(&score.abs()).copied().unwrap_or(Interval {
            least: self.points(size - self.splits.len() as f64 - 0.5),
            most: self.points(size + 0.5),
        });

        Interval {
            least: if score > 0 { sizes.least } else { -sizes.most },
            most: if score < 0 { -sizes.least } else { sizes.most },
        }
    }
}

/// Whether an outcome can be a score as it is.
fn is_score(outcome: f64) -> bool {
    outcome.fract() == 0.0 && outcome.abs() < LIMIT
}
