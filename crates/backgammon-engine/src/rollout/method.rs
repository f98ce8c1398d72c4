//! Everything besides the position that decides how a trial comes out.

use bytemuck::{Pod, Zeroable};

use super::{RolloutSettings, Subject};
use crate::EngineOptions;

const NOT_TRUNCATED: u64 = u64::MAX;

/// In the place of the weights' checksum, which has 32 bits. Versions 1 and 2 of the file have a
/// guess at the evaluator in the lower bits.
const OWN_EVALUATOR: u64 = 1 << 32;

/// The settings that two parts of one rollout must share, laid out as a file stores them. New
/// fields go at the end, with 0 for the behaviour of older files.
#[derive(Clone, Copy, PartialEq, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Method {
    seed: u64,
    plies: u64,
    cubeful: u64,
    truncate: u64,
    variance_reduction: u64,
    stop_at_database: u64,
    evaluation: u64,
    first_turns: u64,
    first_plies: u64,
}

/// The fields as messages name them.
const NAMES: [&str; size_of::<Method>() / size_of::<u64>()] = [
    "seed",
    "plies",
    "use of the cube",
    "truncation",
    "variance reduction",
    "stopping at the databases",
    "weights or evaluator",
    "first turns",
    "plies for the first turns",
];

impl Method {
    pub fn new(subject: &Subject, settings: &RolloutSettings, engine: &EngineOptions) -> Method {
        let mut method = Method {
            seed: settings.seed,
            plies: settings.plies.into(),
            cubeful: (settings.cubeful || *subject == Subject::Cube).into(),
            truncate: settings.truncate.map_or(NOT_TRUNCATED, u64::from),
            variance_reduction: settings.variance_reduction.into(),
            stop_at_database: settings.stop_at_database.into(),
            evaluation: match engine.evaluator {
                Some(_) => OWN_EVALUATOR,
                None => engine.weights.checksum().into(),
            },
            first_turns: 0,
            first_plies: 0,
        };

        // Settings that change nothing must not make two rollouts differ.
        if settings.first_turns > 0 && settings.first_plies > settings.plies {
            method.first_turns = settings.first_turns.into();
            method.first_plies = settings.first_plies.into();
        }
        method
    }

    /// The same, without an older file's guess at its evaluator.
    pub fn without_guess(self) -> Method {
        Method {
            evaluation: self.evaluation.min(OWN_EVALUATOR),
            ..self
        }
    }

    pub fn has_own_evaluator(&self) -> bool {
        self.evaluation == OWN_EVALUATOR
    }

    /// Settings with this method, and the defaults for all else.
    pub fn settings(&self) -> RolloutSettings {
        let mut settings = RolloutSettings {
            seed: self.seed,
            plies: self.plies as u32,
            cubeful: self.cubeful != 0,
            truncate: self.truncate.try_into().ok(),
            variance_reduction: self.variance_reduction != 0,
            stop_at_database: self.stop_at_database != 0,
            ..RolloutSettings::default()
        };

        if self.first_turns > 0 {
            settings.first_turns = self.first_turns as u32;
            settings.first_plies = self.first_plies as u32;
        }
        settings
    }

    /// The name of the first setting in which the two differ.
    pub fn difference(&self, other: &Method) -> Option<&'static str> {
        let own: [u64; NAMES.len()] = bytemuck::cast(*self);
        let others: [u64; NAMES.len()] = bytemuck::cast(*other);

        let index = (0..NAMES.len()).find(|&index| own[index] != others[index])?;
        Some(NAMES[index])
    }
}
