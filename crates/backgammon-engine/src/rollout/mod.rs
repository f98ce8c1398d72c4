//! Rollouts: playing a position out many times. Trials have numbers, and a trial's dice come from
//! the seed and its number alone, so any threads or machines can share the work and get the same
//! result.

mod dice;
mod file;
mod memo;
mod method;
mod numbers;
mod plan;
mod result;
mod schedule;
mod settings;
mod totals;
mod trial;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use oihan_backgammon::Position;

pub(crate) use dice::RolloutDice;
pub(crate) use plan::Plan;
pub use result::{Estimate, Rollout};
pub(crate) use settings::MAX_PLAYS;
pub use settings::{RolloutSettings, Subject};

use crate::{Engine, Error};

/// A block can take less time than a write to disk, so saves are at least this far apart.
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

impl Engine {
    /// Rolls out `subject`, calling `progress` with the result so far after each block of trials.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, RolloutSettings, Subject};
    ///
    /// let race: Position = "XGID=-BBBBBBA----------abbbbbb-:0:0:1:00:0:0:0:0:10".parse()?;
    /// let settings = RolloutSettings::trials(144);
    /// let rollout = Engine::default().rollout(&race, &Subject::Position, &settings, |_| {})?;
    ///
    /// let estimate = rollout.estimates()[0];
    /// assert!(estimate.equity > 0.0 && estimate.std_error < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rollout(
        &mut self,
        position: &Position,
        subject: &Subject,
        settings: &RolloutSettings,
        progress: impl FnMut(&Rollout),
    ) -> Result<Rollout, Error> {
        let empty = Rollout::new(self, position, subject, settings)?;
        self.resume_rollout(empty, settings, progress)
    }

    /// Plays those trials of `settings` that `rollout` lacks. The result is that of one unbroken
    /// rollout. It fails with [`Error::OtherRollout`] unless the engine and settings are those that
    /// the rollout was begun with.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, RolloutSettings, Subject};
    ///
    /// let mut engine = Engine::default();
    /// let race: Position = "XGID=-BBBBBBA----------abbbbbb-:0:0:1:00:0:0:0:0:10".parse()?;
    /// let short = engine.rollout(&race, &Subject::Cube, &RolloutSettings::trials(36), |_| {})?;
    ///
    /// let mut settings = short.settings();
    /// settings.trials = 72;
    /// assert_eq!(engine.resume_rollout(short, &settings, |_| {})?.trials(), 72);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume_rollout(
        &mut self,
        rollout: Rollout,
        settings: &RolloutSettings,
        mut progress: impl FnMut(&Rollout),
    ) -> Result<Rollout, Error> {
        let asked_for = Rollout::new(self, rollout.position(), rollout.subject(), settings)?;
        check_same(&rollout, &asked_for)?;
        let mut rollout = with_saved_trials(rollout, settings)?;
        let plan = Plan::new(&rollout, settings.stop.clone(), None)?;

        // A file that cannot be written is found out before any work is done.
        rollout.keep(settings)?;
        let mut last_save = Instant::now();

        while let Some(block) = rollout.missing_block(settings, 0)
            && !rollout.is_settled(settings)
        {
            // Who plays is decided between blocks, so a part of one would alter the resumed result.
            let batch = plan.play(self, block, &rollout.still_playing(settings))?;
            if batch.is_whole || settings.drop_hopeless.is_none() {
                batch.add_to(&mut rollout);
            }

            if last_save.elapsed() >= BETWEEN_SAVES {
                rollout.keep(settings)?;
                last_save = Instant::now();
            }
            progress(&rollout);
            if plan.is_interrupted() {
                break;
            }
        }

        rollout.keep(settings)?;
        Ok(rollout)
    }
}

fn check_same(rollout: &Rollout, other: &Rollout) -> Result<(), Error> {
    match rollout.difference(other) {
        Some(differs_in) => Err(Error::OtherRollout { differs_in }),
        None => Ok(()),
    }
}

/// The rollout in the settings' file if that has got further, or else `rollout`.
fn with_saved_trials(rollout: Rollout, settings: &RolloutSettings) -> Result<Rollout, Error> {
    // An empty file, such as one just made by `mktemp`, has nothing to lose.
    let has_contents = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
    let Some(path) = settings.file.as_ref().filter(has_contents) else {
        return Ok(rollout);
    };

    let saved = Rollout::load(path)?;
    check_same(&saved, &rollout)?;
    Ok(std::cmp::max_by_key(saved, rollout, Rollout::trials))
}
