//! Learning a variant: the engine plays the common learner's games, and then some more, which show
//! what the pieces are worth and how often it draws.

use std::time::Duration;

use oihan_baso::Piece;
use oihan_baso::backend::{Bitboard, State};
use oihan_baso::variant::Variant;
use oihan_learn::{Learnable, Model, Options, OwnEngine};
use oihan_search::{Evaluator, Stop};
use rand::SeedableRng;

use super::survey::Survey;
use super::{VariantGame, Weights};
use crate::training::{Record, Rng, SelfPlay, Tally};
use crate::{Error, Evaluation};

/// The nodes searched for each move. More games teach more than deeper ones do.
const NODES: u64 = 150;
/// How much of the later scores and the result goes into a target.
const LAMBDA: f32 = 0.6;

/// At the end there is a trial game for so many that were learnt from, within these limits.
const GAMES_PER_TRIAL: u64 = 20;
const TRIALS: std::ops::RangeInclusive<u64> = 2..=300;

/// Fewer games than this say too little about the chances, which then stay as they were.
const TELLING_TRIALS: u64 = 20;

/// How long, and from where, [`learn`] learns. It stops at the first limit reached, and after two
/// minutes if there is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LearnOptions {
    /// The games to play. With only this limit, a seed gives the same weights on any number of
    /// threads.
    pub games: Option<u64>,
    /// The time to take.
    pub time: Option<Duration>,
    /// Threads to play on; 1 by default.
    pub threads: usize,
    /// Decides the games' openings.
    pub seed: u64,
    /// Weights to go on from, and not the untrained ones.
    pub start: Option<Weights>,
    /// Ends the learning early, with what it has so far.
    pub stop: Option<Stop>,
}

impl Default for LearnOptions {
    fn default() -> LearnOptions {
        LearnOptions {
            games: None,
            time: None,
            threads: 1,
            seed: 0,
            start: None,
            stop: None,
        }
    }
}

impl LearnOptions {
    /// Sets the number of games.
    #[must_use]
    pub fn games(mut self, games: u64) -> LearnOptions {
        self.games = Some(games);
        self
    }

    /// Sets the time.
    #[must_use]
    pub fn time(mut self, time: Duration) -> LearnOptions {
        self.time = Some(time);
        self
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> LearnOptions {
        LearnOptions { threads, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> LearnOptions {
        LearnOptions { seed, ..self }
    }

    /// Sets the weights to go on from.
    #[must_use]
    pub fn start(mut self, weights: Weights) -> LearnOptions {
        self.start = Some(weights);
        self
    }

    /// Sets the handle that ends the learning.
    #[must_use]
    pub fn stop(mut self, stop: &Stop) -> LearnOptions {
        self.stop = Some(stop.clone());
        self
    }
}

/// How far the learning has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Games played so far.
    pub games: u64,
    /// Time since the start.
    pub elapsed: Duration,
    /// The share of the work that is done, from 0 to 1.
    pub share: f64,
    /// The best weights so far.
    pub weights: Weights,
}

pub(super) fn learnable(variant: &Variant) -> Learnable {
    let game = VariantGame::untrained(variant.rules());
    let start = game.survey(*variant.start().state());
    Learnable::new(game, start)
}

/// Teaches a network the variant from its own games, calling `progress` every second or so. The
/// [module](super) has an example.
pub fn learn(
    variant: &Variant,
    options: &LearnOptions,
    mut progress: impl FnMut(&Progress),
) -> Result<Weights, Error> {
    let start = options.start.clone();
    let start = start.unwrap_or_else(|| Weights::untrained(variant));
    let made_for = start.variant().clone();
    if made_for.rules() != variant.rules() {
        let why = format!("the weights were made for {made_for}, not {variant}");
        return Err(Error::InvalidOption(why));
    }

    let mut common = Options::default()
        .threads(options.threads)
        .seed(options.seed);
    common.time = options.time;
    common.games = options.games;
    common.stop = options.stop.clone().unwrap_or_default();
    common.model = Some(start.model().clone());

    // The model knows the start of the variant that it was first made for.
    let game = start.game();
    let first_start = game.survey(*made_for.start().state());
    let engine = SelfPlayEngine {
        variant: variant.clone(),
        start,
    };

    let model =
        Learnable::played_by(game, first_start, engine.clone()).learn(&common, |so_far| {
            progress(&Progress {
                games: so_far.games,
                elapsed: so_far.elapsed,
                share: so_far.share,
                weights: engine.start.with_model(&so_far.model),
            });
        })?;
    Ok(engine.calibrated(model, options.seed))
}

/// The engine, with the `start`'s weights but for their network.
#[derive(Clone)]
struct SelfPlayEngine {
    variant: Variant,
    start: Weights,
}

impl SelfPlayEngine {
    fn evaluation(&self, model: &Model) -> Evaluation {
        Evaluation::Variant(self.start.with_model(model))
    }

    fn playing<'a>(&'a self, evaluation: &'a Evaluation) -> SelfPlay<'a> {
        SelfPlay {
            variant: &self.variant,
            evaluation,
            nodes: NODES,
            lambda: LAMBDA,
        }
    }

    fn game(&self, model: &Model, seed: u64) -> Record {
        self.playing(&self.evaluation(model))
            .game(Rng::seed_from_u64(seed))
    }

    /// Weights with their pieces' values and their chances measured anew.
    fn calibrated(&self, model: Model, seed: u64) -> Weights {
        let weights = self.start.with_model(&model);
        let trials = (model.games() / GAMES_PER_TRIAL).clamp(*TRIALS.start(), *TRIALS.end());
        let play = |number: u64| self.game(&model, seed.wrapping_add(number));
        let records = Vec::from_iter((0..trials).map(play));

        let mut tally = Tally::default();
        tally.add_round(records.iter().flat_map(|record| &record.forecasts));
        let wdl = match trials {
            ..TELLING_TRIALS => weights.wdl_model(),
            _ => tally.fit(),
        };

        let lessons = records.iter().flat_map(|record| &record.lessons);
        let states = Vec::from_iter(lessons.map(|(position, _)| *position.state()));
        let value = |piece| value_in(&weights, &states, piece).unwrap_or(weights.value(piece));
        Weights::new(weights.variant(), model, Piece::ALL.map(value), wdl)
    }
}

impl OwnEngine<Survey> for SelfPlayEngine {
    fn nodes(&self) -> u64 {
        NODES
    }

    fn self_play(&self, model: &Model, seed: u64) -> Vec<(Survey, f32)> {
        let game = self.start.game();
        let lessons = self.game(model, seed).lessons.into_iter();
        lessons
            .map(|(it, score)| (game.survey(*it.state()), 2.0 * score - 1.0))
            .collect()
    }

    fn pair(&self, model: &Model, rival: &Model, seed: u64) -> u8 {
        let [own, rival] = [model, rival].map(|model| self.evaluation(model));
        self.playing(&own).pair(&rival, Rng::seed_from_u64(seed))
    }
}

/// How much the evaluation falls, on average, when the side to move loses such a piece. The last
/// pawns are worth far more than the rest, so it must have most of its pawns.
fn value_in(weights: &Weights, states: &[State], piece: Piece) -> Option<i32> {
    let game = weights.game();
    let mut evaluator = weights.evaluator();
    let mut evaluate = |state: State| i64::from(evaluator.evaluate(&game.survey(state)));

    let mut total = 0;
    let mut count = 0;
    for state in states {
        let pawns = state.pieces(state.turn(), Piece::Pawn).count();
        let pieces = state.pieces(state.turn(), piece);
        let has_most_pawns = 2 * pawns > game.rules().army(state.turn(), Piece::Pawn);
        if !has_most_pawns || pawns < 2 || pieces == 0 {
            continue;
        }

        // The key picks one of the pieces as if at random.
        let pick = state.key() % u64::from(pieces.count());
        let square = pieces.squares().nth(pick as usize)?;
        total += evaluate(*state) - evaluate(state.without(square));
        count += 1;
    }
    (count > 0).then(|| (total / count) as i32)
}
