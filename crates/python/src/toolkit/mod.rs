//! Levels, records, review and play for any game in `oihan.search`.

pub mod play;
pub mod record;
pub mod review;

use oihan::Limits;
use oihan::search::Error;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::worker::{Controls, Count};

type Report<'a> = &'a mut dyn FnMut(usize, usize) -> Result<(), Error>;

/// A long call. A game in Python stays on the caller's thread, where its own code sees Ctrl-C.
fn run<R: Send>(
    game: &Bound<PyAny>,
    limits: &Limits,
    controls: &Controls,
    work: impl FnOnce(&Limits, Report) -> Result<R, Error> + Send,
) -> PyResult<R> {
    let py = game.py();
    if game
        .getattr("rules")?
        .is_instance_of::<crate::games::CompiledGame>()
    {
        let result = controls.run(py, |job| {
            work(&limits.clone().stop(&job.stop), &mut |done, total| {
                job.report(Count { done, total });
                Ok(())
            })
        });
        return result?.or_raise();
    }

    let mut limits = limits.clone();
    limits.stop = controls.stop_flag().cloned();
    let mut report = |done, total| {
        let reported = controls.report(py, &Count { done, total });
        reported.map_err(Error::callback)
    };
    work(&limits, &mut report).or_raise()
}
