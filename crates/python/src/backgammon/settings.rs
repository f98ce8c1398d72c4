//! The arguments `plies`, `level`, `time`, `cubeful` and `candidates`.

use oihan::backgammon::{Level, Settings};
use pyo3::prelude::*;

use crate::arguments::{Flag, Real, Whole, seconds, whole};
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

/// How one question is searched. What is `None` keeps Rust's default.
#[pyclass(frozen, module = "oihan._native")]
pub struct SearchSettings(pub Settings);

#[pymethods]
impl SearchSettings {
    #[new]
    #[pyo3(signature = (*, plies, level, time, cubeful, candidates = None))]
    fn new(
        plies: Option<Whole>,
        level: Option<&str>,
        time: Option<Real>,
        cubeful: Flag,
        candidates: Option<Whole>,
    ) -> PyResult<SearchSettings> {
        let level = Level::from_options(level, whole(plies, "plies")?).or_raise()?;

        let mut settings = Settings::new(level, seconds(time, "time")?);
        settings.cubeful = cubeful.0;
        settings.candidates = whole(candidates, "candidates")?.unwrap_or(settings.candidates);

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
