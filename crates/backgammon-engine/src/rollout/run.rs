//! A rollout under way, and the file that it keeps to itself.

use std::time::{Duration, Instant};

use oihan_backgammon::Position;

use super::file::RolloutFile;
use super::{Plan, Rollout, RolloutSettings, Subject};
use crate::{Engine, Error};

/// A block can take less time than a write to disk, so saves are at least this far apart.
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

/// A rollout under way, for sharing its trials out among machines. It saves them in the settings'
/// [file](RolloutSettings::file), which no other rollout can write until this is dropped.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, RolloutRun, RolloutSettings, Subject};
///
/// let mut engine = Engine::default();
/// let race: Position = "XGID=-BBBBBBA----------abbbbbb-:0:0:1:00:0:0:0:0:10".parse()?;
/// let whole = RolloutSettings::trials(150);
///
/// let mut run = RolloutRun::begin(&engine, &race, &Subject::Position, &whole)?;
/// while let Some(block) = run.rollout().missing_block(&whole, 0) {
///     let mut part = RolloutSettings::trials(block.end - block.start);
///     part.first_trial = block.start;
///     run.add(&engine.rollout(&race, &Subject::Position, &part, |_| {})?)?;
/// }
/// assert_eq!(run.finish()?.trials(), 150);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RolloutRun {
    pub(super) rollout: Rollout,
    settings: RolloutSettings,
    file: Option<RolloutFile>,
    last_save: Instant,
}

impl RolloutRun {
    /// Begins as [`Engine::rollout`] does, with any trials that the file has.
    pub fn begin(
        engine: &Engine,
        position: &Position,
        subject: &Subject,
        settings: &RolloutSettings,
    ) -> Result<RolloutRun, Error> {
        let empty = Rollout::new(engine, position, subject, settings)?;
        if settings.file.is_some() && empty.has_unnamed_evaluator() {
            return Err(Error::UnnamedEvaluator);
        }
        RolloutRun::open(empty, settings)
    }

    /// Begins as [`Engine::resume_rollout`] does.
    pub fn resume(
        engine: &Engine,
        rollout: Rollout,
        settings: &RolloutSettings,
    ) -> Result<RolloutRun, Error> {
        let asked_for = Rollout::new(engine, rollout.position(), rollout.subject(), settings)?;
        if asked_for.has_unnamed_evaluator() {
            return Err(Error::UnnamedEvaluator);
        }

        check_continues(&rollout, &asked_for)?;
        RolloutRun::open(rollout, settings)
    }

    fn open(mut rollout: Rollout, settings: &RolloutSettings) -> Result<RolloutRun, Error> {
        // An illegal play or double is refused before anything is written.
        Plan::new(&rollout, None, None)?;

        let file = settings
            .file
            .as_deref()
            .map(RolloutFile::lock)
            .transpose()?;
        if let Some(file) = &file
            && let Some(saved) = file.read()?
        {
            check_continues(&saved, &rollout)?;
            rollout = union(saved, rollout)?;
        }

        let mut run = RolloutRun {
            rollout,
            settings: settings.clone(),
            file,
            last_save: Instant::now(),
        };

        // A file that cannot be written is found out before any work is done.
        run.save()?;
        Ok(run)
    }

    /// The trials so far.
    pub fn rollout(&self) -> &Rollout {
        &self.rollout
    }

    /// Adds a part that was played for this run, by its engine or a copy. Unlike
    /// [`Rollout::merge`], it therefore needs no name for an evaluator.
    pub fn add(&mut self, part: &Rollout) -> Result<(), Error> {
        self.rollout.add_part(part)?;
        self.save_if_due()
    }

    /// Saves the last trials, and frees the file.
    pub fn finish(mut self) -> Result<Rollout, Error> {
        self.save()?;
        Ok(self.rollout)
    }

    pub(super) fn save_if_due(&mut self) -> Result<(), Error> {
        if self.last_save.elapsed() >= BETWEEN_SAVES {
            self.save()?;
        }
        Ok(())
    }

    fn save(&mut self) -> Result<(), Error> {
        if let Some(file) = &mut self.file {
            file.write(&self.rollout, Some(&self.settings))?;
        }
        self.last_save = Instant::now();
        Ok(())
    }
}

fn check_continues(begun: &Rollout, asked_for: &Rollout) -> Result<(), Error> {
    if begun.has_unnamed_evaluator() {
        return Err(Error::UnnamedRollout);
    }
    match begun.difference(asked_for) {
        Some(differs_in) => Err(Error::OtherRollout { differs_in }),
        None => Ok(()),
    }
}

/// Every trial of both. Totals cannot be taken apart, so it fails if each has trials of its own and
/// they share others.
fn union(mut saved: Rollout, given: Rollout) -> Result<Rollout, Error> {
    if saved.done.contains(&given.done) {
        return Ok(saved);
    }
    if given.done.contains(&saved.done) {
        return Ok(given);
    }

    saved.merge(&given)?;
    Ok(saved)
}
