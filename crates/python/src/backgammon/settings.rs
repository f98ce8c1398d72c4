//! The settings of searches, reviews and rollouts, each given as a `dict` of keywords.

use std::time::Duration;

use oihan::Stop;
use oihan::backgammon::{self as rules, Level, Settings};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::keywords::{read_keyword, read_settings};
use crate::arguments::{seconds, whole};
use crate::errors::OrRaise;
use crate::worker::Job;

/// A search within both of these takes milliseconds, so Ctrl-C can wait for it.
const QUICK_PLIES: u32 = 2;
const QUICK_CANDIDATES: usize = 20;

/// A thread's positions between two reports of a batch, or in one task of an executor: enough that
/// sharing them out costs little, and few enough that a stop loses little.
const SLICE_AT_0_PLY: usize = 2048;
const SLICE_IF_QUICK: usize = 64;
const SLICE_IF_LONG: usize = 4;

/// The keywords `level`, `plies` and `time`.
fn read_effort(keywords: &Bound<'_, PyDict>) -> PyResult<(Option<Level>, Option<Duration>)> {
    let name: Option<String> = read_keyword(keywords, "level")?;
    let plies = whole(read_keyword(keywords, "plies")?, "plies")?;
    let level = Level::from_options(name.as_deref(), plies).or_raise()?;
    Ok((level, seconds(read_keyword(keywords, "time")?, "time")?))
}

pub fn review_settings(keywords: &Bound<'_, PyDict>) -> PyResult<rules::ReviewSettings> {
    let (level, time) = read_effort(keywords)?;
    let settings = rules::ReviewSettings::new(level, time);
    settings.check().or_raise()?;
    Ok(settings)
}

pub struct RolloutSettings(pub rules::RolloutSettings);

impl FromPyObject<'_, '_> for RolloutSettings {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<RolloutSettings> {
        let keywords = value.cast::<PyDict>()?;
        let mut settings: rules::RolloutSettings = read_settings(&keywords, &["file"])?;
        settings.file = read_keyword(&keywords, "file")?;

        settings.check().or_raise()?;
        Ok(RolloutSettings(settings))
    }
}

impl RolloutSettings {
    pub fn with_stop(mut self, stop: &Stop) -> rules::RolloutSettings {
        self.0.stop = Some(stop.clone());
        self.0
    }
}

pub struct SearchSettings(pub Settings);

impl FromPyObject<'_, '_> for SearchSettings {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<SearchSettings> {
        let keywords = value.cast::<PyDict>()?;
        let (level, time) = read_effort(&keywords)?;
        let others: Settings = read_settings(&keywords, &["level", "plies", "time"])?;

        let settings = others.effort(level, time);
        settings.check().or_raise()?;
        Ok(SearchSettings(settings))
    }
}

impl SearchSettings {
    /// These settings, and the job's stop flag.
    pub fn of<P>(&self, job: &Job<P>) -> Settings {
        self.0.clone().stop(&job.stop)
    }

    pub fn is_long(&self) -> bool {
        self.0.deep || self.0.plies > QUICK_PLIES || self.0.candidates > QUICK_CANDIDATES
    }

    pub fn slice_for_a_thread(&self) -> usize {
        match self.0.plies {
            _ if self.is_long() => SLICE_IF_LONG,
            0 => SLICE_AT_0_PLY,
            _ => SLICE_IF_QUICK,
        }
    }
}
