//! `oihan.search.learn`.

use std::path::PathBuf;

use oihan::learn::{self, Learnable, Options};
use oihan::search::{NoDice, WithDice};
use oihan_plugin::wire::Learning;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::model::Model;
use crate::arguments::{Whole, whole};
use crate::errors::OrRaise;
use crate::executor::Tasks;
use crate::games::{CompiledGame, State};
use crate::limits::Limits;
use crate::plugin::PluginLearnable;
use crate::search::any::python_game;
use crate::search::rules::Storing;
use crate::worker::{Controls, Progress, Stop};

/// What `oihan.search._model.Learnable` holds: a game, its usual start, and that of its self-play.
pub enum HostedLearnable {
    Here(Learnable),
    InPlugin(PluginLearnable),
}

impl HostedLearnable {
    pub fn check(&self, model: &learn::Model) -> PyResult<()> {
        match self {
            HostedLearnable::Here(game) => game.check(model).or_raise(),
            HostedLearnable::InPlugin(game) => game.check(model).or_raise(),
        }
    }

    fn perform(&self, task: &[u8], stop: &oihan::Stop) -> Result<Vec<u8>, learn::Error> {
        match self {
            HostedLearnable::Here(game) => game.perform(task, stop),
            HostedLearnable::InPlugin(game) => Ok(game.perform(task, stop)?),
        }
    }
}

impl<'py> FromPyObject<'_, 'py> for HostedLearnable {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<HostedLearnable> {
        let rules = object.getattr("rules")?;
        let start = object.getattr("start")?;

        let (learnable, start) = if let Ok(compiled) = rules.cast::<CompiledGame>() {
            let compiled = compiled.get();
            let start = compiled.adopt(start.cast::<State>()?.get())?;
            if let Some(game) = PluginLearnable::starting_at(&start) {
                return Ok(HostedLearnable::InPlugin(game));
            }
            (compiled.learnable()?, start)
        } else {
            // Self-play seldom meets a state twice.
            let game = python_game(&rules, Storing::Nothing)?;
            let usual = game.rules.position(&object.getattr("usual_start")?)?;
            let start = game.rules.position(&start)?;

            let learnable = match game.rules.has_dice() {
                true => Learnable::new::<_, WithDice>(game.clone(), usual),
                false => Learnable::new::<_, NoDice>(game.clone(), usual),
            };
            (learnable, game.state(start))
        };
        let learnable = learnable.starting_at(&start);
        Ok(HostedLearnable::Here(
            learnable.expect("the state is of this game"),
        ))
    }
}

/// The arguments of `learn`.
#[derive(FromPyObject)]
pub struct Request<'py> {
    limits: Bound<'py, Limits>,
    games: Option<Whole>,
    threads: Option<Whole>,
    seed: Whole,
    file: Option<PathBuf>,
    model: Option<Model>,
    width: Option<Whole>,
    tasks: Option<Tasks>,
}

struct SoFar(Learning, learn::Model);

impl Progress for SoFar {
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let SoFar(so_far, model) = self;
        let seconds = so_far.elapsed.as_secs_f64();
        (
            so_far.share,
            so_far.games,
            seconds,
            Model(model.clone()),
            &so_far.line,
        )
            .into_pyobject(py)
    }
}

#[pyfunction]
pub fn learn_model(
    game: HostedLearnable,
    request: Request<'_>,
    controls: &Controls,
) -> PyResult<Model> {
    let mut options = Options::default().seed(request.seed.get("seed")?);
    options.time = request.limits.get().0.time;
    options.games = whole(request.games, "games")?;
    options.threads = whole(request.threads, "threads")?;
    options.width = whole(request.width, "width")?;
    options.file = request.file;
    options.model = request.model.map(|model| model.0);

    let executor = request.tasks.map(Tasks::checked).transpose()?;
    let model = controls.run(request.limits.py(), |job| {
        let mut options = options.stop(&job.stop);
        if let Some(executor) = executor {
            options = options.executor(executor.until(&job.stop));
        }
        let report = |learning, model| job.report(SoFar(learning, model));
        match &game {
            HostedLearnable::Here(game) => game.learn(&options, |so_far| {
                report(so_far.into(), so_far.model.clone())
            }),
            HostedLearnable::InPlugin(game) => game.learn(&options, &report),
        }
    })?;
    model.map(Model).or_raise()
}

/// A game in Python keeps the GIL, since taking it for each call would cost more than the call.
#[pyfunction]
pub fn perform_task(game: &Bound<'_, PyAny>, task: &[u8], stop: &Stop) -> PyResult<Vec<u8>> {
    let learnable: HostedLearnable = game.extract()?;
    let perform = || learnable.perform(task, &stop.0);

    match game.getattr("rules")?.is_instance_of::<CompiledGame>() {
        true => game.py().detach(perform).or_raise(),
        false => perform().or_raise(),
    }
}
