//! Rollouts: playing a position out many times. Trials have numbers, and a trial's dice come from
//! the seed and its number alone, so any threads or machines can share the work and get the same
//! result.

mod dice;
mod file;
mod memo;
mod plan;
mod result;
mod run;
mod settings;
mod totals;
mod trial;
mod trial_set;

use oihan_backgammon::{Play, Position};

pub(crate) use dice::RolloutDice;
pub(crate) use plan::Plan;
pub use result::{Estimate, Rollout};
pub use run::RolloutRun;
pub(crate) use settings::MAX_PLAYS;
pub use settings::{RolloutSettings, Subject};

use crate::plays::{Choices, dice_of};
use crate::{Engine, Error, Settings, deep};

/// The fewest plays that are rolled out unasked, so that an obvious one has others to compare with.
const USUAL_PLAYS: usize = 3;

impl Engine {
    /// The plays to roll out, best first by a search with `settings` that is as wide as the
    /// [deep level's](Settings::deep()). There are `count` of them, or by default all that the deep
    /// level would roll out, and at least three. A blocked roll has [`Play::pass`].
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let rolled = Position::default().with_dice(Some("31".parse()?));
    /// let plays = Engine::default().rollout_candidates(&rolled, None, &Settings::default())?;
    /// assert_eq!((plays.len(), plays[0].to_string()), (3, "8/5 6/5".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rollout_candidates(
        &mut self,
        position: &Position,
        count: Option<usize>,
        settings: &Settings,
    ) -> Result<Vec<Play>, Error> {
        let least = count.unwrap_or(USUAL_PLAYS);
        let settings = settings.clone().candidates(least);
        settings.check()?;

        let choices = Choices::legal(position)?;
        let searched = deep::search_widely(self, position, &choices, &settings, &mut None)?;
        if searched.is_empty() {
            return Ok(vec![Play::pass(dice_of(position)?)]);
        }

        let count = count.unwrap_or_else(|| deep::close_plays(&searched).max(least));
        Ok(searched
            .iter()
            .take(count)
            .map(|ranked| ranked.play)
            .collect())
    }

    /// The decision that the player on roll has to make: among `count` of the
    /// [candidates](Engine::rollout_candidates) if the dice are thrown, or else whether to double.
    /// With neither to make, it is the position itself.
    pub fn rollout_subject(
        &mut self,
        position: &Position,
        count: Option<usize>,
        cubeful: bool,
    ) -> Result<Subject, Error> {
        let may_double = cubeful && position.stakes().has_live_cube(position.turn());
        Ok(match position.dice() {
            Some(_) => {
                let search = Settings::default().cubeful(cubeful);
                Subject::Plays(self.rollout_candidates(position, count, &search)?)
            }
            None if may_double => Subject::Cube,
            None => Subject::Position,
        })
    }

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
        let run = RolloutRun::begin(self, position, subject, settings)?;
        self.play_out(run, settings, progress)
    }

    /// Plays those trials of `settings` that `rollout` lacks. The result is that of one unbroken
    /// rollout. It fails with [`Error::OtherRollout`] unless the engine and settings are those that
    /// the rollout was begun with. An evaluator of your own must have a name.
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
        progress: impl FnMut(&Rollout),
    ) -> Result<Rollout, Error> {
        let run = RolloutRun::resume(self, rollout, settings)?;
        self.play_out(run, settings, progress)
    }

    fn play_out(
        &mut self,
        mut run: RolloutRun,
        settings: &RolloutSettings,
        progress: impl FnMut(&Rollout),
    ) -> Result<Rollout, Error> {
        // The blocks that were finished before a failure are saved too.
        let played = self.play_blocks(&mut run, settings, progress);
        played.and(run.finish())
    }

    fn play_blocks(
        &mut self,
        run: &mut RolloutRun,
        settings: &RolloutSettings,
        mut progress: impl FnMut(&Rollout),
    ) -> Result<(), Error> {
        let plan = Plan::new(&run.rollout, settings.stop.clone(), None)?;

        while let Some(block) = run.rollout.missing_block(settings, 0)
            && !run.rollout.is_settled(settings)
        {
            // Who plays is decided between blocks, so a part of one would alter the resumed result.
            let batch = plan.play(self, block, &run.rollout.still_playing(settings))?;
            if batch.is_whole || settings.check_shareable().is_ok() {
                batch.add_to(&mut run.rollout);
            }

            run.save_if_due()?;
            progress(&run.rollout);
            if plan.is_interrupted() {
                break;
            }
        }
        Ok(())
    }
}
