//! Bradley-Terry ratings, with errors from the pairs' own variance.
//!
//! A player's strength is its rating in natural units: a difference in strength is the logarithm of
//! the odds of scoring.

use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};

use super::{ELO_PER_TENFOLD, Pentanomial, Z, expected_score};

const ELO_PER_STRENGTH: f64 = ELO_PER_TENFOLD / LN_10;

/// Each meeting also counts this many drawn pairs, which keeps a perfect score's rating finite.
const IMAGINED_DRAWN_PAIRS: f64 = 0.5;

/// Newton's method gains about one unit of strength a step until it is near, and then ends at once.
const MAX_STEPS: usize = 50;
const TOLERANCE: f64 = 1e-12;

/// A player's place in a tournament.
#[derive(Clone, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The player's name.
    pub name: String,
    /// Elo above the average of the players.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
    /// The games that it rests on.
    pub games: u64,
    /// The player's mean score in them.
    pub score: f64,
}

/// The pairs of games between two players, seen by the first.
pub(crate) struct Meeting {
    pub players: [usize; 2],
    pub pentanomial: Pentanomial,
}

impl Meeting {
    fn real_pairs(&self) -> f64 {
        self.pentanomial.pairs() as f64
    }

    fn pairs(&self) -> f64 {
        self.real_pairs() + IMAGINED_DRAWN_PAIRS
    }

    /// The first player's score, at 1 for a pair won.
    fn real_score(&self) -> f64 {
        self.real_pairs() * self.pentanomial.cautious_moments().mean
    }

    fn score(&self) -> f64 {
        self.real_score() + IMAGINED_DRAWN_PAIRS / 2.0
    }
}

/// The strengths that best explain the results.
struct Fit {
    strengths: DVector<f64>,
    /// How far each strength moves for each further point that a player scores.
    response: DMatrix<f64>,
}

impl Fit {
    fn new(players: usize, meetings: &[Meeting]) -> Fit {
        let mut fit = Fit {
            strengths: DVector::zeros(players),
            response: DMatrix::zeros(players, players),
        };
        for _ in 0..MAX_STEPS {
            if fit.improve(meetings) < TOLERANCE {
                break;
            }
        }
        fit
    }

    /// Takes a step of Newton's method, and says how large it was.
    fn improve(&mut self, meetings: &[Meeting]) -> f64 {
        let players = self.strengths.len();
        let mut surprises = DVector::zeros(players);
        // The ones make the matrix invertible, and hold the average strength at zero.
        let mut curvature = DMatrix::from_element(players, players, 1.0);

        for meeting in meetings {
            let [first, second] = meeting.players;
            let lead = self.strengths[first] - self.strengths[second];
            let expected = expected_score(ELO_PER_STRENGTH * lead);

            let surprise = meeting.score() - meeting.pairs() * expected;
            surprises[first] += surprise;
            surprises[second] -= surprise;

            let weight = meeting.pairs() * expected * (1.0 - expected);
            curvature[(first, first)] += weight;
            curvature[(second, second)] += weight;
            curvature[(first, second)] -= weight;
            curvature[(second, first)] -= weight;
        }

        // Every schedule joins all the players, so only rounding could leave no inverse.
        let Some(response) = curvature.try_inverse() else {
            return 0.0;
        };
        let step = &response * surprises;
        self.strengths += &step;
        self.response = response;
        step.amax()
    }

    fn std_error(&self, player: usize, meetings: &[Meeting]) -> f64 {
        let variance_from = |meeting: &Meeting| {
            let [first, second] = meeting.players;
            let influence = self.response[(player, first)] - self.response[(player, second)];
            let variance = meeting.pairs() * meeting.pentanomial.cautious_moments().variance;
            influence.powi(2) * variance
        };
        meetings.iter().map(variance_from).sum::<f64>().sqrt()
    }

    fn rating(&self, player: usize, name: &str, meetings: &[Meeting]) -> Rating {
        let mut pairs = 0.0;
        let mut score = 0.0;
        for meeting in meetings {
            score += match meeting.players.iter().position(|&own| own == player) {
                Some(0) => meeting.real_score(),
                Some(_) => meeting.real_pairs() - meeting.real_score(),
                None => continue,
            };
            pairs += meeting.real_pairs();
        }

        Rating {
            name: name.to_owned(),
            elo: ELO_PER_STRENGTH * self.strengths[player],
            margin: ELO_PER_STRENGTH * Z * self.std_error(player, meetings),
            games: 2 * pairs as u64,
            score: if pairs > 0.0 { score / pairs } else { 0.5 },
        }
    }
}

/// The best rated first.
pub(crate) fn ratings(names: &[String], meetings: &[Meeting]) -> Vec<Rating> {
    let fit = Fit::new(names.len(), meetings);
    let rate = |(player, name): (usize, &String)| fit.rating(player, name, meetings);

    let mut table: Vec<Rating> = names.iter().enumerate().map(rate).collect();
    table.sort_by(|first, second| second.elo.total_cmp(&first.elo));
    table
}
