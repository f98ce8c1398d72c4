//! The subject and totals behind `oihan.backgammon.Rollout`.

use std::path::PathBuf;

use oihan::backgammon::{self as rules, Estimate, Rollout, Subject};
use pyo3::prelude::*;

use super::answers::{Choice, probability_fields};
use super::play::AnyPlay;
use super::position::Position;
use super::settings::RolloutSettings;
use crate::errors::{OrRaise, invalid_option};
use crate::values::{Object, ToPython, dataclass, to_json, tuple};

/// What is rolled out, from the Python package's `Subject`: a position, its plays or its cube.
pub struct RolloutSubject {
    pub position: rules::Position,
    pub subject: Subject,
}

impl FromPyObject<'_, '_> for RolloutSubject {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<RolloutSubject> {
        let (position, plays, cube): (PyRef<Position>, Option<Vec<AnyPlay>>, bool) =
            value.extract()?;
        let position = *position.0;

        let subject = match plays {
            Some(plays) => Subject::Plays(AnyPlay::all_at(&plays, &position)?),
            None if cube => Subject::Cube,
            None => Subject::Position,
        };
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

    /// The settings that its trials were played with, as JSON.
    fn settings(&self) -> PyResult<String> {
        to_json(&self.0.settings())
    }

    /// The first and the end of the next run of trials that it lacks, from trial `start` on.
    fn missing_block(&self, settings: RolloutSettings, start: u64) -> Option<(u64, u64)> {
        let block = self.0.missing_block(&settings.0, start)?;
        Some((block.start, block.end))
    }

    fn is_settled(&self, settings: RolloutSettings) -> bool {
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
