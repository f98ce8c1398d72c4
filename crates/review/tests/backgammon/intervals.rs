//! How often a rating's interval holds the true rating of a simulated player.

use oihan_review::backgammon::{Decision, Tally};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{MATCH, review};

const SAMPLES: usize = 1000;

/// The decisions of one player in a usual game.
const GAME_LENGTH: usize = 20;

/// A player whose mistakes have log-normal sizes.
#[derive(Debug)]
struct Model {
    share_of_mistakes: f64,
    median_loss: f64,
    /// The deviation of a loss's logarithm within a game.
    spread: f64,
    /// The same from game to game, since some games are harder than others.
    spread_of_games: f64,
}

const fn model(share_of_mistakes: f64, median_loss: f64, spread_of_games: f64) -> Model {
    Model {
        share_of_mistakes,
        median_loss,
        spread: 1.1,
        spread_of_games,
    }
}

/// Players with ratings of about 2, 6, 8 and 16. In real matches about a quarter of the decisions
/// lose something, half of those more than 0.025, and one in a hundred more than 0.35.
const MODELS: [Model; 4] = [
    model(0.15, 0.012, 0.5),
    model(0.25, 0.025, 0.0),
    model(0.25, 0.028, 0.6),
    model(0.45, 0.035, 0.5),
];

fn normal(random: &mut impl Rng) -> f64 {
    let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
    radius * (std::f64::consts::TAU * random.random::<f64>()).cos()
}

impl Model {
    fn rating(&self) -> f64 {
        let variance = self.spread.powi(2) + self.spread_of_games.powi(2);
        500.0 * self.share_of_mistakes * self.median_loss * (variance / 2.0).exp()
    }

    fn play(&self, decisions: &mut [Decision], random: &mut impl Rng) -> Tally {
        for (number, game) in decisions.chunks_mut(GAME_LENGTH).enumerate() {
            let median = self.median_loss * (self.spread_of_games * normal(random)).exp();
            for decision in game {
                decision.game = number;
                decision.loss = if random.random_bool(self.share_of_mistakes) {
                    median * (self.spread * normal(random)).exp()
                } else {
                    0.0
                };
            }
        }
        decisions.iter().collect()
    }
}

fn decisions(count: usize) -> Vec<Decision> {
    let mut all = review(MATCH).decisions.into_iter();
    vec![all.find(|made| made.counted).unwrap(); count]
}

#[test]
fn the_interval_holds_the_true_rating_at_every_size() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);

    for count in [10, 30, 100, 300, 2000] {
        let mut decisions = decisions(count);
        for model in &MODELS {
            let mut holds = || {
                let [low, high] = model.play(&mut decisions, &mut random).interval().unwrap();
                (low..=high).contains(&model.rating())
            };
            let coverage = (0..SAMPLES).filter(|_| holds()).count() as f64 / SAMPLES as f64;

            // The floor is three standard errors below 95%. With many decisions, an interval that
            // nearly always held would be too wide.
            let ceiling = if count > 1000 { 0.985 } else { 1.0 };
            assert!(
                (0.93..=ceiling).contains(&coverage),
                "{count}, {model:?}: {coverage}"
            );
        }
    }
}

#[test]
fn a_few_faultless_decisions_prove_little() {
    let faultless = |count| {
        let mut decisions = decisions(count);
        decisions.iter_mut().for_each(|made| made.loss = 0.0);
        decisions.iter().collect::<Tally>().interval()
    };

    assert_eq!(faultless(9), None);
    assert!(matches!(faultless(30), Some([0.0, (10.0..)])));
    assert!(matches!(faultless(1000), Some([0.0, ..1.0])));
}
