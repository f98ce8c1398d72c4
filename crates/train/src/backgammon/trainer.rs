//! The two networks of one class of position, while they are being trained.

use oihan_backgammon::Board;
use oihan_backgammon_engine::networks::{
    BOARD_INPUTS, Class, Evaluator, INPUTS, Networks, Phase, SCREEN_WIDTH, Trained, input_scales,
    rescale_version_1,
};
use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, FileError};
use rand::Rng as _;

use super::Options;
use super::lessons::{Choice, Pair};
use super::selfplay::Lessons;
use crate::learn::{Learner, Settings};
use crate::run::Rng;

/// The share of a contact network's second layer that should be active.
const SECOND_DENSITY: f32 = 0.45;

/// The average of the weights spans most of a buffer of lessons. It plays the games, so a longer
/// span would hold back what the networks learn from each other.
const AVERAGED_STEPS: u32 = 600;

/// A screen's outputs are some ten times a value network's, so it takes larger steps.
const SCREEN_RATE: f32 = 3.0;

/// Games from the opening seldom reach the far classes, so their networks have the most to learn.
const FAR_RATE: f32 = 2.0;

/// The race network is small, and its outputs must swing far for a pip or two.
const RACE_RATE: f32 = 5.0;

/// A hard board is the worst of this many lessons.
const HARD_BOARD_DRAWS: usize = 24;

fn value_settings(class: Class, options: &Options) -> Settings {
    match class {
        // Races are simpler, so a smaller network will do.
        Class::Race => Settings {
            sizes: vec![INPUTS, 256, 64],
            densities: Vec::new(),
            batch: 512,
            capacity: 150_000,
            reuse: 4.0,
            averaged_steps: AVERAGED_STEPS,
        },
        // With this batch, a step of the optimiser costs half as much as its gradient. The buffer
        // has more lessons than the network has weights, so that it cannot learn them by heart.
        _ => Settings {
            sizes: [&[INPUTS], &options.hidden[..]].concat(),
            densities: vec![options.density, SECOND_DENSITY],
            batch: 3072,
            capacity: 350_000,
            reuse: options.reuse,
            averaged_steps: AVERAGED_STEPS,
        },
    }
}

fn screen_settings() -> Settings {
    Settings {
        sizes: vec![BOARD_INPUTS, SCREEN_WIDTH],
        densities: Vec::new(),
        batch: 512,
        capacity: 30_000,
        reuse: 2.0,
        averaged_steps: AVERAGED_STEPS,
    }
}

fn screen_name(class: Class) -> String {
    format!("{}.screen", class.name())
}

pub struct ClassTrainer {
    class: Class,
    value: Learner<Pair>,
    screen: Learner<Choice>,
}

impl ClassTrainer {
    /// Starts from random weights.
    pub fn new(class: Class, options: &Options, rng: &mut Rng) -> ClassTrainer {
        ClassTrainer {
            class,
            value: Learner::new(class.name(), value_settings(class, options), rng),
            screen: Learner::new(&screen_name(class), screen_settings(), rng),
        }
    }

    /// Starts from the networks of a weights file.
    pub fn inheriting(class: Class, options: &Options, networks: &Networks) -> ClassTrainer {
        let trained = networks.to_floats(class);

        let value = unscaled(&trained.value, class.phase());
        let screen = unscaled(&trained.screen, Phase::Contact);

        ClassTrainer {
            class,
            value: Learner::inheriting(class.name(), value_settings(class, options), value),
            screen: Learner::inheriting(&screen_name(class), screen_settings(), screen),
        }
    }

    /// The networks as the engine takes them, with the scales of the inputs folded in.
    pub fn trained(&self) -> Trained {
        Trained {
            value: scaled(self.value.average(), input_scales(self.class.phase())),
            screen: scaled(self.screen.average(), input_scales(Phase::Contact)),
        }
    }

    /// Learns from the lessons of its class.
    pub fn study(&mut self, games: &[Lessons], rate: f32, rng: &mut Rng) {
        let class = self.class;
        let pairs = games.iter().flat_map(|game| &game.pairs);
        let pairs = pairs.filter(|pair| pair.concerns(class));
        let value_rate = match class {
            Class::FarAhead | Class::FarBehind => FAR_RATE * rate,
            Class::Race => RACE_RATE * rate,
            _ => rate,
        };
        self.value.study(pairs.copied(), value_rate, rng);

        let choices = games.iter().flat_map(|game| game.choices(class));
        self.screen.study(choices.copied(), SCREEN_RATE * rate, rng);
    }

    /// Of a few past lessons, the board whose evaluation is still farthest from its target.
    pub fn hard_board(&self, evaluator: &mut Evaluator, rng: &mut Rng) -> Option<Board> {
        let lessons = self.value.lessons();
        if lessons.is_empty() {
            return None;
        }

        let mut hardest = None;
        let mut largest_error = 0.0;
        for _ in 0..HARD_BOARD_DRAWS {
            let pair = &lessons[rng.random_range(0..lessons.len())];
            let board = pair.board(0);
            let (chances, _) = evaluator.evaluate(&board);
            let error = (chances.equity() - pair.target_equity(0)).abs();
            if error > largest_error {
                hardest = Some(board);
                largest_error = error;
            }
        }
        hardest
    }

    pub fn report(&mut self) -> String {
        format!("\n  {}; {}", self.value.report(), self.screen.report())
    }

    pub fn save(&self, archive: &mut Archive) {
        self.value.save(archive);
        self.screen.save(archive);
    }

    pub fn restore(&mut self, archive: &Archive) -> Result<(), FileError> {
        // No option sets the race network's size, and a run begun in version 1 has a smaller one.
        if self.class == Class::Race {
            self.value.reshape_as_saved(archive)?;
        }

        if archive.version() == 1 {
            return self.restore_version_1(archive);
        }
        self.value.restore(archive)?;
        self.screen.restore(archive)
    }

    /// Version 1 had one contact network and one screen, so each class carries on from a copy.
    fn restore_version_1(&mut self, archive: &Archive) -> Result<(), FileError> {
        let class = self.class;
        let name = match class {
            Class::Race => "race",
            _ => "contact",
        };
        self.value.restore_from(archive, name)?;
        self.value.retain_lessons(|pair| pair.concerns(class));
        self.value.edit(|network| {
            let mut as_played = scaled(network, input_scales(class.phase()));
            rescale_version_1(&mut as_played, class);
            *network = unscaled(&as_played, class.phase());
        });

        self.screen.restore_from(archive, "screen")
    }
}

/// A network as the engine takes it, turned into one for the scaled inputs of training.
fn unscaled(network: &Mlp, phase: Phase) -> Mlp {
    // The weights of padding inputs are of no account.
    let inverse = |scale: f32| if scale == 0.0 { 0.0 } else { 1.0 / scale };
    scaled(network, input_scales(phase).map(inverse))
}

/// A copy of `network` with each input's weights multiplied by its factor.
fn scaled(network: &Mlp, factors: [f32; INPUTS]) -> Mlp {
    let mut network = network.clone();
    let first = &mut network.layers[0];
    let factors = &factors[..first.inputs()];

    for (row, factor) in first.matrix.chunks_mut(first.width).zip(factors) {
        for weight in row {
            *weight *= factor;
        }
    }
    network
}
