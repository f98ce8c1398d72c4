//! The settings and totals behind `oihan.backgammon.Rollout`.

use oihan::backgammon::{self as rules, Engine, EngineError, Estimate, Rollout, Subject};
use pyo3::prelude::*;

use super::answers::{Choice, probability_fields};
use super::play::AnyPlay;
use super::position::Position;
use crate::arguments::{Flag, Real, Whole, whole};
use crate::errors::OrRaise;
use crate::values::{Object, ToPython, dataclass, tuple};
use crate::worker::Job;

/// What is rolled out, and how. What is `None` keeps Rust's default.
#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutSettings {
    position: Box<rules::Position>,
    subject: Subject,
    settings: rules::RolloutSettings,
}

#[pymethods]
impl RolloutSettings {
    #[new]
    #[pyo3(signature = (
        position, *, plays, cube, trials, first_trial, seed, plies, cubeful, truncate,
        variance_reduction, stop_at_database, target_error,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        position: &Position,
        plays: Option<Vec<AnyPlay>>,
        cube: bool,
        trials: Whole,
        first_trial: Option<Whole>,
        seed: Option<Whole>,
        plies: Option<Whole>,
        cubeful: Flag,
        truncate: Option<Whole>,
        variance_reduction: Flag,
        stop_at_database: Flag,
        target_error: Option<Real>,
    ) -> PyResult<RolloutSettings> {
        let subject = match plays {
            Some(plays) => Subject::Plays(AnyPlay::all_at(&plays, &position.0)?),
            None if cube => Subject::Cube,
            None => Subject::Position,
        };

        let mut settings = rules::RolloutSettings::trials(trials.get("trials")?);
        settings.first_trial = whole(first_trial, "first_trial")?.unwrap_or(0);
        settings.seed = whole(seed, "seed")?.unwrap_or(settings.seed);
        settings.plies = whole(plies, "plies")?.unwrap_or(settings.plies);
        settings.cubeful = cubeful.0;
        settings.truncate = whole(truncate, "truncate")?;
        settings.variance_reduction = variance_reduction.0;
        settings.stop_at_database = stop_at_database.0;
        settings.target_error = target_error.map(|error| error.0);
        settings.check().or_raise()?;

        Ok(RolloutSettings {
            position: position.0.clone(),
            subject,
            settings,
        })
    }
}

impl RolloutSettings {
    pub fn roll_out(
        &self,
        engine: &mut Engine,
        job: &Job<Rollout>,
    ) -> Result<Rollout, EngineError> {
        let mut settings = self.settings.clone();
        settings.stop = Some(job.stop.clone());

        engine.rollout(&self.position, &self.subject, &settings, |so_far| {
            if job.wants_progress() {
                job.report(so_far.clone());
            }
        })
    }
}

/// An `oihan.backgammon.Rollout`.
impl ToPython for Rollout {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let data = RolloutData(Box::new(self.clone()));
        dataclass!(py, backgammon::Rollout { data: data })
    }
}

/// One alternative's estimate, with its play if plays were rolled out.
struct Alternative {
    estimate: Estimate,
    play: Option<Choice>,
}

impl ToPython for Alternative {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::Estimate {
                equity: self.estimate.equity,
                std_error: self.estimate.std_error,
                gap_std_error: self.estimate.gap_std_error,
                match_winning_chance: self.estimate.match_winning_chance,
                play: self.play.to_python(py)?,
                ..probability_fields(py, &self.estimate.probabilities)?
            }
        )
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutData(Box<Rollout>);

#[pymethods]
impl RolloutData {
    #[new]
    fn new(data: &[u8]) -> PyResult<RolloutData> {
        let rollout = Rollout::from_bytes(data).or_raise()?;
        Ok(RolloutData(Box::new(rollout)))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn merged(&self, other: &RolloutData) -> PyResult<RolloutData> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).or_raise()?;
        Ok(RolloutData(sum))
    }

    fn position(&self) -> Position {
        (*self.0.position()).into()
    }

    fn trials(&self) -> u64 {
        self.0.trials()
    }

    fn largest_error(&self) -> f64 {
        self.0.largest_error()
    }

    /// Plays come best first; other alternatives keep their order.
    fn estimates<'py>(&self, py: Python<'py>) -> Object<'py> {
        let position = *self.0.position();
        let plays = match self.0.subject() {
            Subject::Plays(plays) => plays.as_slice(),
            _ => &[],
        };

        let mut alternatives = Vec::new();
        for (index, estimate) in self.0.estimates().into_iter().enumerate() {
            let play = plays.get(index).map(|&play| Choice { position, play });
            alternatives.push(Alternative { estimate, play });
        }
        if !plays.is_empty() {
            alternatives.sort_by(|a, b| b.estimate.equity.total_cmp(&a.estimate.equity));
        }
        tuple(py, &alternatives)
    }

    fn cube<'py>(&self, py: Python<'py>) -> Object<'py> {
        // With no trial the equities are not numbers, and any verdict would be made up.
        let decision = self.0.cube_decision().filter(|_| self.0.trials() > 0);
        decision.to_python(py)
    }
}
