//! The arguments `time`, `depth`, `nodes`, `clock` and `increment`.

use oihan::Clock;
use oihan::arena::TimeControl;
use pyo3::prelude::*;

use crate::arguments::{Real, Whole, seconds, whole};
use crate::errors::OrRaise;
use crate::worker::Job;

/// What ends a search.
#[pyclass(frozen, module = "oihan._native")]
pub struct Limits(pub oihan::Limits);

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (*, time = None, depth = None, nodes = None, clock = None, increment = None))]
    fn new(
        time: Option<Real>,
        depth: Option<Whole>,
        nodes: Option<Whole>,
        clock: Option<Real>,
        increment: Option<Real>,
    ) -> PyResult<Limits> {
        let mut limits = oihan::Limits::new();
        limits.time = seconds(time, "time")?;
        limits.depth = whole(depth, "depth")?;
        limits.nodes = whole(nodes, "nodes")?;

        let increment = seconds(increment, "increment")?.unwrap_or_default();
        limits.clock = seconds(clock, "clock")?.map(|remaining| Clock::new(remaining, increment));
        Ok(Limits(limits))
    }
}

impl Limits {
    /// These limits, and the job's stop flag.
    pub fn of<P>(&self, job: &Job<P>) -> oihan::Limits {
        self.0.clone().stop(&job.stop)
    }

    /// The same, as how long the arena's players may think.
    pub fn time_control(&self) -> PyResult<TimeControl> {
        TimeControl::from_limits(&self.0).or_raise()
    }
}
