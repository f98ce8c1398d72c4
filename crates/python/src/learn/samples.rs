//! `oihan.search.self_play`.

use oihan::learn::{Sample, Sampling, self_play};
use oihan::search::Error;
use oihan::search::any::Driver;
use pyo3::prelude::*;

use crate::arguments::{Real, Whole};
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::search::any::HostedGame;
use crate::search::mcts::Settings;
use crate::worker::{Controls, Count};

#[derive(FromPyObject)]
pub struct Request<'py> {
    search: Settings,
    limits: Bound<'py, Limits>,
    noise: Real,
    temperature: Real,
    temperature_plies: Whole,
    max_plies: Whole,
}

type Object<'py> = Bound<'py, PyAny>;

/// A state, its roll and its moves, their visits, the search's value and the outcome.
type Row<'py> = (
    Object<'py>,
    Option<Object<'py>>,
    Vec<Object<'py>>,
    Vec<u32>,
    f64,
    f64,
);

/// The positions of one game, or none if it was stopped.
#[pyfunction]
pub fn self_play_game<'py>(
    hosted: HostedGame,
    request: Request<'py>,
    seed: u64,
    controls: &Controls,
) -> PyResult<Vec<Row<'py>>> {
    let py = request.limits.py();
    let options = request.search.options()?.root_noise(request.noise.0);
    let mut engine = hosted.game().engine(Driver::Mcts(options)).or_raise()?;

    let mut sampling = Sampling::default();
    sampling.limits = request.limits.get().0.clone();
    sampling.temperature = request.temperature.0;
    sampling.temperature_plies = request.temperature_plies.get("temperature_plies")?;
    sampling.max_plies = request.max_plies.get("max_plies")?;

    let samples = controls.run::<Count, _>(py, |job| {
        sampling.limits.stop = Some(job.stop.clone());
        self_play(&hosted.board, &mut engine, &sampling, seed)
    })?;
    let samples = match samples {
        Err(Error::Interrupted) => Vec::new(),
        played => played.or_raise()?,
    };

    let row = |sample: Sample| {
        let state = &sample.state;
        let moves = (0..state.actions()).map(|action| hosted.action_object(py, state, action));
        let roll = sample
            .roll
            .map(|(before, roll)| hosted.action_object(py, &before, roll));
        Ok((
            hosted.state_object(py, state)?,
            roll.transpose()?,
            moves.collect::<PyResult<_>>()?,
            sample.visits,
            sample.value,
            sample.outcome,
        ))
    };
    samples.into_iter().map(row).collect()
}
