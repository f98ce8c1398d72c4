//! Training the Baso Xake network. The first rounds are played with the hand-made evaluation, and
//! each later one with the network as it then stands.

mod pieces;
mod planes;

use std::path::PathBuf;

use oihan_baso::variant::Variant;
use oihan_baso_engine::network;
use oihan_baso_engine::training::{SelfPlay, Tally};
use oihan_baso_engine::{Error, Evaluation, Weights};
use oihan_nn::archive::{Archive, FileError};
use rand::Rng as _;
use rayon::prelude::*;

use crate::learn::Learner;
use crate::run::{Course, rng_for};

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
    #[arg(long, default_value_t = 500)]
    nodes: u64,
    /// Rounds played with the hand-made evaluation
    #[arg(long, default_value_t = 40)]
    handmade_rounds: u64,
    /// How much of the later scores and the result goes into a target (TD lambda)
    #[arg(long, default_value_t = 0.8)]
    lambda: f32,
    /// How many times a lesson is used on average
    #[arg(long, default_value_t = 4.0)]
    reuse: f32,
}

/// A run keeps the form of the network that it began with.
enum Student {
    Pieces(Learner<pieces::Scored, pieces::Backprop>),
    Planes(Learner<planes::Scored>),
}

impl Student {
    fn untrained(reuse: f32, seed: u64) -> Student {
        let network = pieces::random(&mut fastrand::Rng::with_seed(rng_for(&[seed]).random()));
        Student::Pieces(Learner::untrained(
            pieces::NAME,
            pieces::settings(reuse),
            network,
        ))
    }

    fn inheriting(reuse: f32, weights: &Weights) -> Student {
        let network = weights.to_floats();
        if network.layers[0].inputs() == network::INPUTS {
            return Student::Planes(Learner::inheriting(
                planes::NAME,
                planes::settings(reuse),
                network,
            ));
        }
        let network = pieces::unfolded(network);
        Student::Pieces(Learner::inheriting(
            pieces::NAME,
            pieces::settings(reuse),
            network,
        ))
    }
}

pub struct Training {
    options: Options,
    student: Student,
    tally: Tally,
}

impl Training {
    pub fn new(mut options: Options, seed: u64) -> Result<Training, Error> {
        let student = match &options.from {
            Some(path) => {
                options.handmade_rounds = 0;
                Student::inheriting(options.reuse, &Weights::load(path)?)
            }
            None => Student::untrained(options.reuse, seed),
        };
        Ok(Training {
            options,
            student,
            tally: Tally::default(),
        })
    }

    fn network(&self) -> Weights {
        let wdl = self.tally.fit();
        match &self.student {
            Student::Pieces(learner) => Weights::quantise(&pieces::folded(learner.average()), wdl),
            Student::Planes(learner) => Weights::quantise(learner.average(), wdl),
        }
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

        let lessons = games.iter().flat_map(|game| &game.lessons);
        let rng = &mut rng_for(&[seed, round, LEARNER]);
        match &mut self.student {
            Student::Pieces(learner) => {
                let scored = |(position, score): &_| pieces::Scored::new(position, *score);
                learner.study(lessons.map(scored), rate, rng);
            }
            Student::Planes(learner) => {
                let scored = |(position, score): &_| planes::Scored::new(position, *score);
                learner.study(lessons.map(scored), rate, rng);
            }
        }
    }

    fn report(&mut self) -> String {
        let report = match &mut self.student {
            Student::Pieces(learner) => learner.report(),
            Student::Planes(learner) => learner.report(),
        };
        format!("{report}; {:.0?}", self.tally.fit())
    }

    fn weights(&self) -> Vec<u8> {
        self.network().to_bytes()
    }

    fn save(&self, archive: &mut Archive) {
        match &self.student {
            Student::Pieces(learner) => learner.save(archive),
            Student::Planes(learner) => learner.save(archive),
        }
        archive.put("tally", &self.tally.counts);
    }

    fn restore(&mut self, archive: &Archive) -> Result<(), FileError> {
        let reuse = self.options.reuse;
        self.student = if archive.has(&format!("{}.counters", planes::NAME)) {
            Student::Planes(Learner::new(
                planes::NAME,
                planes::settings(reuse),
                &mut rng_for(&[]),
            ))
        } else {
            Student::untrained(reuse, 0)
        };

        match &mut self.student {
            Student::Pieces(learner) => learner.restore(archive)?,
            Student::Planes(learner) => learner.restore(archive)?,
        }
        archive.get_into("tally", &mut self.tally.counts)
    }
}
