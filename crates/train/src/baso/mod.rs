//! Training the Baso Xake network. The first rounds are played with the hand-made evaluation, and
//! each later one with the network as it then stands.

mod lesson;

use std::path::PathBuf;

use oihan_baso::variant::Variant;
use oihan_baso_engine::network::{HIDDEN, INPUTS};
use oihan_baso_engine::training::{SelfPlay, Tally};
use oihan_baso_engine::{Error, Evaluation, Weights};
use oihan_nn::archive::{Archive, FileError};
use rayon::prelude::*;

use crate::learn::{Learner, Settings};
use crate::run::{Course, rng_for};
use lesson::Scored;

/// Lessons in a step. Each target is a noisy game result, so a step averages over many.
const BATCH: usize = 4096;
/// Lessons kept: several hundred rounds' worth, so that no recent game is learnt by heart.
const CAPACITY: usize = 2_000_000;
/// The average of the weights spans about a tenth of a buffer of lessons.
const AVERAGED_STEPS: u32 = 500;

/// In place of a game's number in the path to the learner's generator, so that it is no game's.
const LEARNER: u64 = u64::MAX;

#[derive(clap::Args)]
#[group(id = "baso")]
pub struct Options {
    /// Start from this weights file, and not from random weights and the hand-made evaluation
    #[arg(long, conflicts_with = "handmade_rounds")]
    from: Option<PathBuf>,
    /// Games in a round
    #[arg(long, default_value_t = 64)]
    games: u64,
    /// Nodes searched for each move
    #[arg(long, default_value_t = 700)]
    nodes: u64,
    /// Rounds played with the hand-made evaluation
    #[arg(long, default_value_t = 40)]
    handmade_rounds: u64,
    /// How much of the later scores and the result goes into a target (TD lambda)
    #[arg(long, default_value_t = 0.85)]
    lambda: f32,
    /// How many times a lesson is used on average
    #[arg(long, default_value_t = 10.0)]
    reuse: f32,
}

pub struct Training {
    options: Options,
    learner: Learner<Scored>,
    tally: Tally,
}

impl Training {
    pub fn new(mut options: Options, seed: u64) -> Result<Training, Error> {
        let settings = Settings {
            sizes: vec![INPUTS, HIDDEN],
            densities: vec![],
            batch: BATCH,
            capacity: CAPACITY,
            reuse: options.reuse,
            averaged_steps: AVERAGED_STEPS,
        };

        let learner = match &options.from {
            Some(path) => {
                options.handmade_rounds = 0;
                Learner::inheriting("network", settings, Weights::load(path)?.to_floats())
            }
            None => Learner::new("network", settings, &mut rng_for(&[seed])),
        };
        Ok(Training {
            options,
            learner,
            tally: Tally::default(),
        })
    }

    fn network(&self) -> Weights {
        Weights::quantise(self.learner.average(), self.tally.fit())
    }
}

impl Course for Training {
    fn round(&mut self, seed: u64, round: u64, rate: f32) {
        let options = &self.options;
        let evaluation = if round < options.handmade_rounds {
            Evaluation::HandMade
        } else {
            Evaluation::Network(self.network())
        };

        let self_play = SelfPlay {
            variant: Variant::usual(),
            evaluation: &evaluation,
            nodes: options.nodes,
            lambda: options.lambda,
        };
        let play = |game| self_play.game(rng_for(&[seed, round, game]));
        let games: Vec<_> = (0..options.games).into_par_iter().map(play).collect();

        let forecasts = games.iter().flat_map(|game| &game.forecasts);
        self.tally.add_round(forecasts);

        let lessons = games.into_iter().flat_map(|game| game.lessons);
        let lessons = lessons.map(|(position, target)| Scored::new(&position, target));
        let mut rng = rng_for(&[seed, round, LEARNER]);
        self.learner.study(lessons, rate, &mut rng);
    }

    fn report(&mut self) -> String {
        format!("{}; {:.0?}", self.learner.report(), self.tally.fit())
    }

    fn weights(&self) -> Vec<u8> {
        self.network().to_bytes()
    }

    fn save(&self, archive: &mut Archive) {
        self.learner.save(archive);
        archive.put("tally", &self.tally.counts);
    }

    fn restore(&mut self, archive: &Archive) -> Result<(), FileError> {
        self.learner.restore(archive)?;
        archive.get_into("tally", &mut self.tally.counts)
    }
}
