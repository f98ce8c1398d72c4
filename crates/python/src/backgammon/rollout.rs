//! The settings and totals behind `oihan.backgammon.Rollout`.

use std::path::PathBuf;

use oihan::Stop;
use oihan::backgammon::{self as rules, Estimate, Rollout, Subject};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::answers::{Choice, probability_fields};
use super::play::AnyPlay;
use super::position::Position;
use crate::arguments::{Flag, Real, Whole, whole};
use crate::errors::{OrRaise, invalid_option};
use crate::values::{Object, ToPython, dataclass, tuple};

/// How trials are played. What is `None` keeps Rust's default.
#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutSettings(pub rules::RolloutSettings);

#[pymethods]
impl RolloutSettings {
    #[new]
    #[pyo3(signature = (
        *, trials, first_trial, seed, plies, first_turns, first_plies, cubeful, truncate,
        variance_reduction, stop_at_database, target_error, drop_hopeless, file,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        trials: Whole,
        first_trial: Option<Whole>,
        seed: Option<Whole>,
        plies: Option<Whole>,
        first_turns: Option<Whole>,
        first_plies: Option<Whole>,
        cubeful: Flag,
        truncate: Option<Whole>,
        variance_reduction: Flag,
        stop_at_database: Flag,
        target_error: Option<Real>,
        drop_hopeless: Option<Real>,
        file: Option<PathBuf>,
    ) -> PyResult<RolloutSettings> {
        let mut settings = rules::RolloutSettings::trials(trials.get("trials")?);
        settings.first_trial = whole(first_trial, "first_trial")?.unwrap_or(settings.first_trial);
        settings.seed = whole(seed, "seed")?.unwrap_or(settings.seed);

        settings.plies = whole(plies, "plies")?.unwrap_or(settings.plies);
        settings.first_turns = whole(first_turns, "first_turns")?.unwrap_or(settings.first_turns);
        settings.first_plies = whole(first_plies, "first_plies")?.unwrap_or(settings.first_plies);
        settings.cubeful = cubeful.0;
        settings.truncate = whole(truncate, "truncate")?;
        settings.variance_reduction = variance_reduction.0;
        settings.stop_at_database = stop_at_database.0;

        settings.target_error = target_error.map(|error| error.0);
        settings.drop_hopeless = drop_hopeless.map(|errors| errors.0);
        settings.file = file;

        settings.check().or_raise()?;
        Ok(RolloutSettings(settings))
    }
}

impl RolloutSettings {
    /// These settings, and a stop flag.
    pub fn with_stop(&self, stop: &Stop) -> rules::RolloutSettings {
        let mut settings = self.0.clone();
        settings.stop = Some(stop.clone());
        settings
    }
}

/// What is rolled out: a position, its plays or its cube decision.
#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutSubject {
    pub position: Box<rules::Position>,
    pub subject: Subject,
}

#[pymethods]
impl RolloutSubject {
    #[new]
    #[pyo3(signature = (position, *, plays, cube))]
    fn new(position: &Position, plays: Option<Vec<AnyPlay>>, cube: bool) -> PyResult<Self> {
        let subject = match plays {
            Some(plays) => Subject::Plays(AnyPlay::all_at(&plays, &position.0)?),
            None if cube => Subject::Cube,
            None => Subject::Position,
        };

        let position = position.0.clone();
        Ok(RolloutSubject { position, subject })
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
                trials: self.estimate.trials,
                play: self.play.to_python(py)?,
                ..probability_fields(py, &self.estimate.probabilities)?
            }
        )
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutData(pub Box<Rollout>);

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

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<RolloutData> {
        let rollout = py.detach(|| Rollout::load(path)).or_raise()?;
        Ok(RolloutData(Box::new(rollout)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).or_raise()
    }

    fn merged(&self, other: &RolloutData) -> PyResult<RolloutData> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).or_raise()?;
        Ok(RolloutData(sum))
    }

    fn evaluator_name(&self) -> Option<&str> {
        self.0.evaluator_name()
    }

    fn with_evaluator_name(&self, name: &str) -> PyResult<RolloutData> {
        let named = self.0.clone().with_evaluator_name(name).or_raise()?;
        Ok(RolloutData(Box::new(named)))
    }

    fn position(&self) -> Position {
        (*self.0.position()).into()
    }

    /// The plays that were rolled out, in the order given.
    fn plays<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.choices().to_python(py)
    }

    fn is_of_the_cube(&self) -> bool {
        *self.0.subject() == Subject::Cube
    }

    fn trials(&self) -> u64 {
        self.0.trials()
    }

    /// The keywords of [`RolloutSettings`] that its trials were played with.
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let settings = self.0.settings();

        let keywords = PyDict::new(py);
        keywords.set_item("trials", settings.trials)?;
        keywords.set_item("first_trial", settings.first_trial)?;
        keywords.set_item("seed", settings.seed)?;
        keywords.set_item("plies", settings.plies)?;
        keywords.set_item("first_turns", settings.first_turns)?;
        keywords.set_item("first_plies", settings.first_plies)?;
        keywords.set_item("cubeful", settings.cubeful)?;
        keywords.set_item("truncate", settings.truncate)?;
        keywords.set_item("variance_reduction", settings.variance_reduction)?;
        keywords.set_item("stop_at_database", settings.stop_at_database)?;
        Ok(keywords)
    }

    /// The first and the end of the next run of trials that it lacks, from trial `start` on.
    fn missing_block(&self, settings: &RolloutSettings, start: u64) -> Option<(u64, u64)> {
        let block = self.0.missing_block(&settings.0, start)?;
        Some((block.start, block.end))
    }

    fn is_settled(&self, settings: &RolloutSettings) -> bool {
        self.0.is_settled(&settings.0)
    }

    /// Plays come best first; other alternatives keep their order.
    fn estimates<'py>(&self, py: Python<'py>) -> Object<'py> {
        let mut plays = self.choices().into_iter().flatten();

        let mut alternatives = Vec::new();
        for estimate in self.0.estimates() {
            let play = plays.next();
            alternatives.push(Alternative { estimate, play });
        }
        if let Subject::Plays(_) = self.0.subject() {
            alternatives.sort_by(|a, b| b.estimate.equity.total_cmp(&a.estimate.equity));
        }
        tuple(py, &alternatives)
    }

    fn cube<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.cube_decision().to_python(py)
    }
}

impl RolloutData {
    fn choices(&self) -> Option<Vec<Choice>> {
        let Subject::Plays(plays) = self.0.subject() else {
            return None;
        };

        let position = *self.0.position();
        Some(
            plays
                .iter()
                .map(|&play| Choice { position, play })
                .collect(),
        )
    }
}

/// A rollout whose trials an executor plays. It is `None` once closed.
#[pyclass(module = "oihan._native")]
pub struct RolloutRun(Option<Box<rules::RolloutRun>>);

impl From<rules::RolloutRun> for RolloutRun {
    fn from(run: rules::RolloutRun) -> RolloutRun {
        RolloutRun(Some(Box::new(run)))
    }
}

#[pymethods]
impl RolloutRun {
    fn rollout<'py>(&mut self, py: Python<'py>) -> Object<'py> {
        self.open()?.rollout().to_python(py)
    }

    fn add(&mut self, py: Python<'_>, part: &RolloutData) -> PyResult<()> {
        let run = self.open()?;
        py.detach(|| run.add(&part.0)).or_raise()
    }

    /// Saves the last trials, and frees the file.
    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Some(run) = self.0.take() {
            py.detach(|| run.finish()).or_raise()?;
        }
        Ok(())
    }
}

impl RolloutRun {
    fn open(&mut self) -> PyResult<&mut rules::RolloutRun> {
        let run = self.0.as_deref_mut();
        run.ok_or_else(|| invalid_option("the rollout is closed"))
    }
}
