//! What is rolled out, and how: the settings, which trials they ask for next, and their stored form.

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use oihan_backgammon::Play;
use oihan_search::Stop;
use serde::{Deserialize, Serialize};

use super::Rollout;
use crate::{EngineOptions, Error, Settings};

/// The most plays in one rollout.
pub const MAX_PLAYS: usize = 64;

/// What is rolled out. Its alternatives all get the same dice.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// The position before the roll; any dice are ignored.
    Position,
    /// Each of up to 64 plays.
    Plays(Vec<Play>),
    /// No double, and then double and take. It is always cubeful.
    Cube,
}

impl Subject {
    pub(crate) fn alternatives(&self) -> usize {
        match self {
            Subject::Position => 1,
            Subject::Plays(plays) => plays.len(),
            Subject::Cube => 2,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match self.alternatives() {
            1..=MAX_PLAYS => Ok(()),
            plays => Err(Error::InvalidOption(format!(
                "1 to {MAX_PLAYS} plays can be rolled out, not {plays}"
            ))),
        }
    }
}

/// How trials are played. The default is 1,296 cubeless games to the end at 0-ply, with variance
/// reduction.
///
/// ```
/// use oihan_backgammon_engine::RolloutSettings;
///
/// // Play the first four turns at 2-ply, and give up on plays that are three errors behind.
/// let mut settings = RolloutSettings::trials(5184).cubeful(true);
/// settings.first_turns = 4;
/// settings.drop_hopeless = Some(3.0);
/// assert!(settings.check().is_ok());
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RolloutSettings {
    /// The number of trials, up to [`RolloutSettings::MAX_TRIALS`]. Multiples of 36 and of 1,296
    /// stratify best.
    pub trials: u64,
    /// The number of the first trial, for sharing a rollout out among machines.
    pub first_trial: u64,
    /// The seed of the dice.
    pub seed: u64,
    /// The depth at which checkers are played. Cube decisions use at least 1-ply.
    pub plies: u32,
    /// The turns at the start of each trial that are played at `first_plies`; none by default.
    pub first_turns: u32,
    /// The depth of those turns, where it is more than `plies`; 2 by default.
    pub first_plies: u32,
    /// Whether the players use the cube.
    pub cubeful: bool,
    /// After this many turns, a trial ends with the static evaluation.
    pub truncate: Option<u32>,
    /// Whether the luck of each roll is subtracted from the result.
    pub variance_reduction: bool,
    /// Whether a trial ends on reaching a position that the bear-off databases know.
    pub stop_at_database: bool,
    /// Ends the rollout once no standard error is above this, leaving hopeless plays aside. It is
    /// tested after each [`RolloutSettings::BLOCK`].
    pub target_error: Option<f64>,
    /// A play sits out each block that it starts this many standard errors behind the best, and the
    /// rollout ends when only the best is left. It applies to [`Subject::Plays`] alone.
    pub drop_hopeless: Option<f64>,
    /// Where the rollout is saved as it goes. If the file is there already, only the trials that it
    /// lacks are played, so the same call resumes it, and one with more `trials` extends it. A
    /// second rollout on the file is refused while this one runs, and so is an evaluator without a
    /// [name](crate::EngineOptions::named_evaluator).
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// Ends the rollout, keeping the trials that are finished.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Default for RolloutSettings {
    fn default() -> RolloutSettings {
        RolloutSettings {
            trials: 1296,
            first_trial: 0,
            seed: 1,
            plies: 0,
            first_turns: 0,
            first_plies: 2,
            cubeful: false,
            truncate: None,
            variance_reduction: true,
            stop_at_database: true,
            target_error: None,
            drop_hopeless: None,
            file: None,
            stop: None,
        }
    }
}

impl RolloutSettings {
    /// Trials are numbered below this.
    pub const MAX_TRIALS: u64 = 1_000_000_000;
    /// Trials between progress reports, and between tests of the errors. It is a multiple of 36,
    /// and enough for an error to be trusted.
    pub const BLOCK: u64 = 144;

    /// The default settings with this many trials.
    pub fn trials(trials: u64) -> RolloutSettings {
        RolloutSettings {
            trials,
            ..RolloutSettings::default()
        }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> RolloutSettings {
        RolloutSettings { seed, ..self }
    }

    /// Sets whether the players use the cube.
    #[must_use]
    pub fn cubeful(self, cubeful: bool) -> RolloutSettings {
        RolloutSettings { cubeful, ..self }
    }

    /// Asks for `trials` in all of a `saved` rollout. If these settings' own rules have ended it,
    /// that is asking to go on without them.
    pub fn extend(&mut self, saved: &Rollout, trials: u64) {
        if saved.is_settled(self) {
            self.target_error = None;
            self.drop_hopeless = None;
        }
        self.trials = trials;
    }

    /// Checks the ranges without playing.
    pub fn check(&self) -> Result<(), Error> {
        let most = RolloutSettings::MAX_TRIALS;
        if self.trials == 0 {
            return Err(Error::InvalidOption(format!(
                "trials must be from 1 to {most} in all, not 0"
            )));
        }
        if self.end() > most {
            return Err(Error::InvalidOption(format!(
                "trials must be from 1 to {most} in all, not {}",
                self.end()
            )));
        }

        check_positive("the target error", self.target_error)?;
        check_positive("the errors that make a play hopeless", self.drop_hopeless)?;
        Settings::plies(self.plies.max(self.first_plies)).check()
    }

    /// Checks that the blocks can be played in any order, as when machines share them.
    pub fn check_shareable(&self) -> Result<(), Error> {
        match self.drop_hopeless {
            None => Ok(()),
            Some(_) => Err(Error::InvalidOption(
                "drop_hopeless needs each block's result before the next is played, so it cannot \
                 use an executor"
                    .into(),
            )),
        }
    }

    /// The number after the last of the block that has `trial`.
    fn end_of_block(&self, trial: u64) -> u64 {
        let into_block = (trial - self.first_trial) % RolloutSettings::BLOCK;
        self.end()
            .min((trial - into_block).saturating_add(RolloutSettings::BLOCK))
    }

    fn end(&self) -> u64 {
        self.first_trial.saturating_add(self.trials)
    }
}

fn check_positive(name: &str, number: Option<f64>) -> Result<(), Error> {
    match number {
        Some(number) if number.is_nan() || number <= 0.0 => Err(Error::InvalidOption(format!(
            "{name} must be above 0, not {number}"
        ))),
        _ => Ok(()),
    }
}

impl Rollout {
    /// The first run of the trials of `settings` that it lacks, numbered `from` or higher and within
    /// one block. It is for sharing a rollout out among machines.
    pub fn missing_block(&self, settings: &RolloutSettings, from: u64) -> Option<Range<u64>> {
        let gap = self.done.gap(from.max(settings.first_trial));
        let block = gap.start..gap.end.min(settings.end_of_block(gap.start));
        (!block.is_empty()).then_some(block)
    }

    /// Whether it has met the target error of `settings`, or dropped all its plays but one.
    pub fn is_settled(&self, settings: &RolloutSettings) -> bool {
        if !self.has_errors_to_trust() {
            return false;
        }

        let playing = self.still_playing(settings);
        let all = self.totals.equities.iter().zip(&playing);
        let left = all.filter_map(|(equity, &plays)| plays.then_some(equity));

        let has_a_winner = playing.len() > 1 && left.clone().count() == 1;
        let is_met = |target| left.clone().all(|equity| equity.std_error() <= target);
        has_a_winner || settings.target_error.is_some_and(is_met)
    }

    /// For each alternative, whether it plays the next block.
    pub(super) fn still_playing(&self, settings: &RolloutSettings) -> Vec<bool> {
        match (&self.subject, settings.drop_hopeless) {
            (Subject::Plays(_), Some(errors)) if self.has_errors_to_trust() => {
                self.contenders(errors, 0.0)
            }
            (subject, _) => vec![true; subject.alternatives()],
        }
    }

    fn has_errors_to_trust(&self) -> bool {
        self.trials() >= RolloutSettings::BLOCK
    }

    /// For each alternative, whether it may yet prove better than the best by more than `slack`. It
    /// may unless that would be a surprise of more than `errors` standard errors.
    pub(crate) fn contenders(&self, errors: f64, slack: f64) -> Vec<bool> {
        let best = self.totals.best();
        let equity = |index: usize| self.totals.equities[index].mean();

        let is_out = |index: usize| {
            let shortfall = equity(best) - equity(index) + slack;
            shortfall > errors * self.totals.gap(best, index).std_error()
        };
        (0..self.subject.alternatives())
            .map(|index| index == best || !is_out(index))
            .collect()
    }
}

/// The settings that say when a rollout is finished. An option that is not set is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Goal {
    first_trial: u64,
    trials: u64,
    target_error: f64,
    drop_hopeless: f64,
}

impl Goal {
    pub fn of(settings: &RolloutSettings) -> Goal {
        Goal {
            first_trial: settings.first_trial,
            trials: settings.trials,
            target_error: settings.target_error.unwrap_or(0.0),
            drop_hopeless: settings.drop_hopeless.unwrap_or(0.0),
        }
    }

    pub fn apply_to(&self, settings: &mut RolloutSettings) {
        let if_set = |number: f64| (number > 0.0).then_some(number);
        settings.first_trial = self.first_trial;
        settings.trials = self.trials;
        settings.target_error = if_set(self.target_error);
        settings.drop_hopeless = if_set(self.drop_hopeless);
    }
}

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
