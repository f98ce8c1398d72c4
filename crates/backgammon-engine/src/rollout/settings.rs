//! What is rolled out, and how.

use std::path::PathBuf;

use oihan_backgammon::Play;
use oihan_search::Stop;

use crate::{Error, Settings};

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
#[derive(Clone, Debug)]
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
    pub file: Option<PathBuf>,
    /// Ends the rollout, keeping the trials that are finished.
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

    /// The number after the last of the block that has `trial`.
    pub(super) fn end_of_block(&self, trial: u64) -> u64 {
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
