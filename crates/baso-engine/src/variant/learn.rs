//! Learning a variant from self-play: rounds of fast games, each followed by fitting the network
//! to the recent ones.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use oihan_baso::Piece;
use oihan_baso::backend::{Bitboard, State};
use oihan_baso::variant::Variant;
use oihan_search::Stop;
use rand::{Rng as _, SeedableRng};
use rayon::prelude::*;

use super::floats::{Encoder, Floats, HIDDEN, OUTPUT};
use super::optimiser::{Lesson, Optimiser};
use super::{Weights, guess};
use crate::training::{Record, Rng, SelfPlay, Tally};
use crate::{Error, Evaluation, UNITS_PER_LOGIT};

/// With no limit given, it learns for this long.
const DEFAULT_TIME: Duration = Duration::from_secs(120);
const MAX_THREADS: usize = 1024;

const GAMES_PER_ROUND: u64 = 32;
/// The nodes searched for each move. More games teach more than deeper ones do.
const NODES: u64 = 300;
/// How much of the later scores and the result goes into a target.
const LAMBDA: f32 = 0.7;

/// Lessons kept, lessons in a step, and how often each is used on average.
const CAPACITY: usize = 200_000;
const BATCH: usize = 256;
const REUSE: usize = 4;
/// The rate falls in a straight line from this to nothing.
const FIRST_RATE: f32 = 0.002;

/// The hidden units that the guess leaves free start with weights up to this.
const NOISE: f32 = 0.05;

/// The recent lessons in which the pieces' values are measured.
const VALUE_SAMPLES: usize = 200;
const FINAL_VALUE_SAMPLES: usize = 10_000;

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

    fn check(&self, variant: &Variant) -> Result<(), Error> {
        let refuse = |why: String| Err(Error::InvalidOption(why));
        if !(1..=MAX_THREADS).contains(&self.threads) {
            let threads = self.threads;
            return refuse(format!(
                "threads must be from 1 to {MAX_THREADS}, not {threads}"
            ));
        }
        if self.games == Some(0) || self.time == Some(Duration::ZERO) {
            return refuse("learning needs at least one game, and some time".into());
        }
        if let Some(made_for) = self.start.as_ref().map(Weights::variant)
            && made_for.rules() != variant.rules()
        {
            return refuse(format!(
                "the weights were made for {made_for}, not {variant}"
            ));
        }
        Ok(())
    }

    /// The share of the nearest limit that has been used.
    fn share_done(&self, games: u64, elapsed: Duration) -> f64 {
        let time = self.time.or(self.games.is_none().then_some(DEFAULT_TIME));
        let of_time = time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        let of_games = self.games.map_or(0.0, |most| games as f64 / most as f64);
        of_time.max(of_games).min(1.0)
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
    /// The weights as they stand.
    pub weights: Weights,
}

/// Teaches a network the variant from its own games, calling `progress` after each few dozen. The
/// [module](super) has an example.
pub fn learn(
    variant: &Variant,
    options: &LearnOptions,
    mut progress: impl FnMut(&Progress),
) -> Result<Weights, Error> {
    options.check(variant)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads)
        .build()
        .map_err(|error| Error::InvalidOption(error.to_string()))?;

    let started = Instant::now();
    let mut pupil = Pupil::new(variant, options);
    let mut games = 0;
    let mut share = 0.0;

    let is_stopped = || options.stop.as_ref().is_some_and(Stop::is_stopped);
    while share < 1.0 && !is_stopped() {
        let games_left = options.games.map_or(u64::MAX, |most| most - games);
        let round = games_left.min(GAMES_PER_ROUND);
        let records = pool.install(|| pupil.play(round));
        pupil.study(records, FIRST_RATE * (1.0 - share as f32));

        games += round;
        let elapsed = started.elapsed();
        share = options.share_done(games, elapsed);
        progress(&Progress {
            games,
            elapsed,
            share,
            weights: pupil.weights.clone(),
        });
    }

    Ok(pupil.conclusions(FINAL_VALUE_SAMPLES))
}

struct Pupil {
    variant: Variant,
    /// What the next games are played with.
    weights: Weights,
    encoder: Encoder,
    optimiser: Optimiser,
    lessons: VecDeque<Lesson>,
    tally: Tally,
    rng: Rng,
}

impl Pupil {
    fn new(variant: &Variant, options: &LearnOptions) -> Pupil {
        let mut rng = Rng::seed_from_u64(options.seed);
        let weights = options.start.clone();
        let weights = weights.unwrap_or_else(|| Weights::untrained(variant));

        let mut network = weights.to_floats();
        wake_idle_units(&mut network, &mut rng);

        Pupil {
            variant: variant.clone(),
            weights,
            encoder: Encoder::new(variant.rules()),
            optimiser: Optimiser::new(network),
            lessons: VecDeque::new(),
            tally: Tally::default(),
            rng,
        }
    }

    fn play(&mut self, games: u64) -> Vec<Record> {
        let self_play = SelfPlay {
            variant: &self.variant,
            evaluation: &Evaluation::Variant(self.weights.clone()),
            nodes: NODES,
            lambda: LAMBDA,
        };
        let seeds: Vec<u64> = (0..games).map(|_| self.rng.random()).collect();
        let play = |seed| self_play.game(Rng::seed_from_u64(seed));
        seeds.into_par_iter().map(play).collect()
    }

    fn study(&mut self, records: Vec<Record>, rate: f32) {
        let forecasts = records.iter().flat_map(|record| &record.forecasts);
        self.tally.add_round(forecasts);

        let known = self.lessons.len();
        for (position, target) in records.into_iter().flat_map(|record| record.lessons) {
            let state = *position.state();
            self.lessons.push_back(Lesson { state, target });
        }
        let steps = (REUSE * (self.lessons.len() - known)).div_ceil(BATCH);
        self.lessons
            .drain(..self.lessons.len().saturating_sub(CAPACITY));

        for _ in 0..steps {
            let mut draw = || self.lessons[self.rng.random_range(0..self.lessons.len())];
            let batch: [Lesson; BATCH] = std::array::from_fn(|_| draw());
            self.optimiser.step(&self.encoder, &batch, rate);
        }
        self.weights = self.conclusions(VALUE_SAMPLES);
    }

    /// The weights as they stand, with the pieces' values measured in so many lessons.
    fn conclusions(&self, samples: usize) -> Weights {
        if self.lessons.is_empty() {
            return self.weights.clone();
        }

        // Neighbouring lessons come from one game, so the samples are spread out.
        let spacing = self.lessons.len().div_ceil(samples);
        let states = || {
            self.lessons
                .iter()
                .step_by(spacing)
                .map(|lesson| &lesson.state)
        };
        let value = |piece| self.value_in(states(), piece);
        let values = Piece::ALL.map(|piece| value(piece).unwrap_or(self.weights.value(piece)));

        let network = self.optimiser.network();
        Weights::quantise(&self.variant, network, values, self.tally.fit())
    }

    /// How much the evaluation falls, on average, when the side to move loses such a piece. The
    /// last pawns are worth far more than the rest, so it must have most of its pawns.
    fn value_in<'a>(&self, states: impl Iterator<Item = &'a State>, piece: Piece) -> Option<i32> {
        let logit = |state: &State| self.optimiser.network().logit(&self.encoder.images(state));

        let mut total = 0.0;
        let mut count = 0;
        for state in states {
            let pawns = state.pieces(state.turn(), Piece::Pawn).count();
            let pieces = state.pieces(state.turn(), piece);
            let has_most_pawns = 2 * pawns > self.variant.rules().army(state.turn(), Piece::Pawn);
            if !has_most_pawns || pawns < 2 || pieces == 0 {
                continue;
            }

            // The key picks one of the pieces as if at random.
            let pick = state.key() % u64::from(pieces.count());
            let square = pieces.squares().nth(pick as usize)?;
            total += logit(state) - logit(&state.without(square));
            count += 1;
        }
        (count > 0).then(|| (total * UNITS_PER_LOGIT as f32 / count as f32) as i32)
    }
}

/// Gives each unit that has no say some small random weights, since with none it could not learn.
fn wake_idle_units(network: &mut Floats, rng: &mut Rng) {
    for unit in guess::UNITS..HIDDEN {
        if network.rows[OUTPUT][unit] == 0.0 {
            for row in &mut network.rows {
                row[unit] = rng.random_range(-NOISE..NOISE);
            }
        }
    }
}
