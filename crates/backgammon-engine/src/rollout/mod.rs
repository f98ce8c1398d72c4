//! Rollouts: playing a position out many times. Trials have numbers, and a trial's dice come from the seed and its
//! number alone, so any threads or machines can share the work and get the same result.

mod dice;
mod result;
mod trial;

use oihan_backgammon::{Play, Position};
use oihan_search::Stop;

pub use result::{Estimate, Rollout};

use crate::{Engine, Error, Settings};
use trial::{Arm, Trial};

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

/// How trials are played. The default is 1,296 cubeless games to the end at 0-ply, with variance reduction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RolloutSettings {
    /// The number of trials, up to [`RolloutSettings::MAX_TRIALS`]. Multiples of 36 and of 1,296 stratify best.
    pub trials: u64,
    /// The number of the first trial, for sharing a rollout out or extending it.
    pub first_trial: u64,
    /// The seed of the dice.
    pub seed: u64,
    /// The depth at which checkers are played. Cube decisions use at least 1-ply.
    pub plies: u32,
    /// Whether the players use the cube.
    pub cubeful: bool,
    /// After this many turns, a trial ends with the static evaluation.
    pub truncate: Option<u32>,
    /// Whether the luck of each roll is subtracted from the result.
    pub variance_reduction: bool,
    /// Whether a trial ends on reaching a position that the bear-off databases know.
    pub stop_at_database: bool,
    /// Ends the rollout once no standard error is above this. It is tested after each [`RolloutSettings::BLOCK`].
    pub target_error: Option<f64>,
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
            cubeful: false,
            truncate: None,
            variance_reduction: true,
            stop_at_database: true,
            target_error: None,
            stop: None,
        }
    }
}

impl RolloutSettings {
    /// Trials are numbered below this.
    pub const MAX_TRIALS: u64 = 1_000_000_000;
    /// Trials between progress reports and tests of the target error.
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
        let (most, last) = (
            RolloutSettings::MAX_TRIALS,
            self.first_trial.saturating_add(self.trials),
        );
        if self.trials == 0 || last > most {
            return Err(Error::InvalidOption(format!(
                "trials must be from 1 to {most} in all, not {last}"
            )));
        }
        if let Some(error) = self
            .target_error
            .filter(|error| error.is_nan() || *error <= 0.0)
        {
            return Err(Error::InvalidOption(format!(
                "the target error must be above 0, not {error}"
            )));
        }
        Settings::plies(self.plies).check()
    }
}

fn arms(position: &Position, subject: &Subject) -> Result<Vec<Arm>, Error> {
    let before_roll = position.with_dice(None);
    match subject {
        Subject::Position => Ok(vec![Arm {
            start: before_roll,
            may_double: true,
        }]),
        Subject::Plays(plays) if !(1..=64).contains(&plays.len()) => Err(Error::InvalidOption(
            format!("1 to 64 plays can be rolled out, not {}", plays.len()),
        )),
        Subject::Plays(plays) => plays
            .iter()
            .map(|play| {
                Ok(Arm {
                    start: position.after(play)?,
                    may_double: true,
                })
            })
            .collect(),
        Subject::Cube => {
            before_roll.with_double_offered()?;
            let taken = before_roll.with_stakes(position.stakes().doubled(position.turn().other()));
            Ok([before_roll, taken]
                .map(|start| Arm {
                    start,
                    may_double: false,
                })
                .into())
        }
    }
}

impl Engine {
    /// Rolls out `subject`, calling `progress` with the result so far after each block of trials.
    pub fn rollout(
        &mut self,
        position: &Position,
        subject: &Subject,
        settings: &RolloutSettings,
        mut progress: impl FnMut(&Rollout),
    ) -> Result<Rollout, Error> {
        settings.check()?;
        let settings = &RolloutSettings {
            cubeful: settings.cubeful || *subject == Subject::Cube,
            ..settings.clone()
        };
        let (root, arms) = (
            self.thinker().ladder(position, true)?,
            arms(position, subject)?,
        );
        let mut rollout = Rollout::new(position, subject, settings, self.options());
        let end = settings.first_trial + settings.trials;
        for first in (settings.first_trial..end).step_by(RolloutSettings::BLOCK as usize) {
            let numbers: Vec<u64> = (first..end.min(first + RolloutSettings::BLOCK)).collect();
            let outcomes = self.for_each(&numbers, |thinker, &number| {
                let mut trial = Trial {
                    thinker,
                    settings,
                    root: &root,
                    player: position.turn(),
                    number,
                };
                arms.iter()
                    .map(|arm| trial.play(arm))
                    .collect::<Result<Option<Vec<_>>, Error>>()
            })?;
            // Only an unbroken run is kept, since the trials that finish first are the short games.
            for (number, outcomes) in numbers
                .iter()
                .zip(outcomes.iter().map_while(Option::as_ref))
            {
                rollout.add(*number, outcomes);
            }
            progress(&rollout);
            let stopped = settings.stop.as_ref().is_some_and(Stop::is_stopped);
            if stopped
                || settings
                    .target_error
                    .is_some_and(|target| rollout.largest_error() <= target)
            {
                break;
            }
        }
        Ok(rollout)
    }
}
