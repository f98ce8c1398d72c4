//! The learner that is compiled into a plugin.

use std::sync::Arc;

use oihan::Stop;
use oihan::learn::{self, Model, Options};
use oihan::search::Error;
use oihan::search::any::State;
use oihan_plugin::wire::{self, Learning, Run};
use pyo3::prelude::*;

use super::state::{self, object_of};
use super::{Handle, Plugin, Remote};

/// What [`Learnable`](learn::Learnable) is for a game of this module.
pub struct PluginLearnable {
    plugin: Arc<Plugin>,
    start: State,
}

impl PluginLearnable {
    /// The game from `start`, if that is a plugin's state.
    pub fn starting_at(start: &State) -> Option<PluginLearnable> {
        Some(PluginLearnable {
            plugin: Arc::clone(&start.position::<Handle>()?.plugin),
            start: start.clone(),
        })
    }

    pub fn features_of_start(&self) -> Result<Vec<usize>, Error> {
        self.plugin
            .game
            .call("features", (object_of(&self.start)?,))
    }

    pub fn symmetries_of_start(&self) -> Result<Vec<State>, Error> {
        let images: Vec<Py<PyAny>> = self
            .plugin
            .game
            .call("symmetries", (object_of(&self.start)?,))?;
        let state = |image| state::new(&self.plugin, Ok(Remote(image)));
        Ok(images.into_iter().map(state).collect())
    }

    pub fn check(&self, model: &Model) -> Result<(), Error> {
        let arguments = (object_of(&self.start)?, model.to_bytes());
        self.plugin.game.get("check_model", arguments).map(drop)
    }

    pub fn learn(
        &self,
        options: &Options,
        progress: &dyn Fn(Learning, Model),
    ) -> Result<Model, learn::Error> {
        let run = wire::write(&Run {
            time: options.time,
            games: options.games,
            threads: options.threads,
            seed: options.seed,
            file: options.file.clone(),
            width: options.width,
        })?;
        let model = options.model.as_ref().map(Model::to_bytes);
        let executor = options.executor.as_deref();
        let arguments = (
            object_of(&self.start)?,
            run,
            model,
            executor.map(|it| it.tasks()),
        );

        let job = self.plugin.game.get("learn", arguments)?;
        let model = job.finish(Some(&options.stop), executor, &mut |pieces| {
            let best = Model::from_bytes(&pieces[1]).map_err(Error::callback)?;
            progress(wire::read(&pieces[0])?, best);
            Ok(())
        })?;
        Model::from_bytes(&model)
    }

    pub fn perform(&self, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        let job = self
            .plugin
            .game
            .get("perform", (object_of(&self.start)?, task))?;
        job.finish(Some(stop), None, &mut |_| Ok(()))
    }
}
