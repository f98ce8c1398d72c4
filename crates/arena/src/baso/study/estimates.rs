//! What a set of games says, with 95% intervals.

use std::f64::consts::LN_10;
use std::fmt;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::Game;
use crate::stats::{Sample, Z, elo};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// For a 95% interval, Agresti and Coull add this many events, and as many non-events.
const ADDED_EVENTS: f64 = 2.0;

/// Newton's method settles in about half as many.
const NEWTON_STEPS: usize = 12;
/// Keeps the fit finite when there are very few games, and is too small to matter otherwise.
const RIDGE: f64 = 0.1;

/// Beyond these a variant has a fault: White's score from level and the draws, in percent, and its
/// length against the usual game's.
const MOST_IMBALANCE: f64 = 10.0;
const MOST_DRAWS: f64 = 20.0;
const MOST_LENGTH: f64 = 1.5;

/// A figure with the half-width of its 95% interval. It displays as `49 ± 7`.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The half-width.
    pub margin: f64,
}

impl Estimate {
    fn mean(values: impl Iterator<Item = f64>) -> Estimate {
        let mut sample = Sample::default();
        values.for_each(|value| sample.add(value));

        let interval = sample.interval();
        Estimate {
            value: interval.map_or(f64::NAN, |it| it.mean),
            margin: interval.map_or(f64::INFINITY, |it| it.high - it.mean),
        }
    }

    /// The margin is Agresti and Coull's, which is not zero when nothing happened.
    fn percentage(events: usize, count: usize) -> Estimate {
        let padded = count as f64 + 2.0 * ADDED_EVENTS;
        let share = (events as f64 + ADDED_EVENTS) / padded;
        Estimate {
            value: 100.0 * events as f64 / count as f64,
            margin: 100.0 * Z * (share * (1.0 - share) / padded).sqrt(),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(0);
        write!(f, "{:.decimals$} ± {:.decimals$}", self.value, self.margin)
    }
}

/// What a set of games says of a variant, apart from its depth.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Character {
    /// White's score, in percent.
    pub first_score: Estimate,
    /// The games that were drawn, in percent.
    pub draws: Estimate,
    /// A game's length.
    pub plies: Estimate,
    /// The legal moves in a turn.
    pub choices: Estimate,
    /// The changes of lead in a game.
    pub lead_changes: Estimate,
}

impl Character {
    /// The character of two or more games.
    pub fn of(games: &[Game]) -> Character {
        let mean = |figure: fn(&Game) -> f64| Estimate::mean(games.iter().map(figure));
        let draws = games.iter().filter(|game| game.first_score == 0.5).count();
        Character {
            first_score: mean(|game| 100.0 * game.first_score),
            draws: Estimate::percentage(draws, games.len()),
            plies: mean(|game| game.plies as f64),
            choices: mean(|game| game.choices),
            lead_changes: mean(|game| game.lead_changes as f64),
        }
    }

    /// `unbalanced` if White's score is over 10 points from level, `drawish` if over 20% of games are
    /// drawn, and `long` if they last over 1.5 times as long as the `usual` game's.
    pub fn faults(&self, usual: &Character) -> Vec<&'static str> {
        let checks = [
            (
                "unbalanced",
                (self.first_score.value - 50.0).abs() > MOST_IMBALANCE,
            ),
            ("drawish", self.draws.value > MOST_DRAWS),
            ("long", self.plies.value > MOST_LENGTH * usual.plies.value),
        ];
        let found = checks.into_iter().filter(|&(_, is_found)| is_found);
        found.map(|(fault, _)| fault).collect()
    }
}

/// The stronger player's lead in Elo, from [pairs](super::play_pair). One level pair is added, to
/// keep it finite.
pub fn gain(pairs: &[[Game; 2]]) -> Estimate {
    let scores = pairs
        .iter()
        .map(|[one, other]| (one.first_score + 1.0 - other.first_score) / 2.0);
    let score = Estimate::mean(scores.chain([0.5]));

    let slope = ELO_PER_LOGIT / (score.value * (1.0 - score.value));
    Estimate {
        value: elo(score.value),
        margin: slope * score.margin,
    }
}

/// The Elo that one more of each piece is worth, from the pawn to the bear, by a logistic fit to
/// [thinned games](super::play_thinned).
pub fn piece_values(games: &[Game]) -> [Estimate; 5] {
    // The last term is for having the first move.
    const TERMS: usize = 6;
    let terms = |game: &Game| {
        let surplus = game.surplus.iter().map(|&count| count.into());
        DVector::from_iterator(TERMS, surplus.chain([1.0]))
    };

    let mut weights = DVector::zeros(TERMS);
    let mut covariance = DMatrix::zeros(TERMS, TERMS);
    for _ in 0..NEWTON_STEPS {
        let mut slope = &weights * -RIDGE;
        let mut curvature = DMatrix::identity(TERMS, TERMS) * RIDGE;
        let mut scatter = curvature.clone();
        for game in games {
            let terms = terms(game);
            let expected = 1.0 / (1.0 + f64::exp(-terms.dot(&weights)));
            let surprise = game.first_score - expected;

            curvature.ger(expected * (1.0 - expected), &terms, &terms, 1.0);
            scatter.ger(surprise * surprise, &terms, &terms, 1.0);
            slope += terms * surprise;
        }

        let inverse = curvature
            .try_inverse()
            .expect("the ridge keeps it positive");
        weights += &inverse * slope;
        // The sandwich estimate, which stays right where games are drawn.
        covariance = &inverse * scatter * &inverse;
    }

    std::array::from_fn(|piece| Estimate {
        value: ELO_PER_LOGIT * weights[piece],
        margin: ELO_PER_LOGIT * Z * covariance[(piece, piece)].sqrt(),
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::stats::expected_score;

    #[test]
    fn the_fit_finds_the_values_that_decided_the_games() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let game = |_| {
            let [pawns, wolves] = [(); 2].map(|()| rng.random_range(-3..=3));
            let is_won = rng.random_bool(expected_score(f64::from(50 * pawns + 150 * wolves)));
            Game {
                first_score: is_won.into(),
                surplus: [pawns, 0, 0, wolves, 0],
                ..Game::default()
            }
        };
        let [pawn, _, _, wolf, _] = piece_values(&Vec::from_iter((0..2000).map(game)));

        assert!((pawn.value - 50.0).abs() < pawn.margin, "{pawn}");
        assert!((wolf.value - 150.0).abs() < wolf.margin, "{wolf}");
        assert!(wolf.margin < 20.0);
    }

    #[test]
    fn three_points_in_four_gain_191_elo() {
        let game = |first_score| Game {
            first_score,
            ..Game::default()
        };
        let gained = gain(&[[game(1.0), game(0.5)]; 999]);
        assert_eq!(gained.value.round(), 191.0);
    }
}
