//! The searches that are compiled into a plugin.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use oihan::learn::Model;
use oihan::search::any::{
    Analysis, Board, Branch, Driver, Drivers, Engine, Progress, State, Table, Tree,
};
use oihan::search::{Error, SharedExecutor, retrograde};
use oihan::{Limits, Stop};
use oihan_plugin::wire;
use pyo3::prelude::*;

use super::Remote;
use super::state::object_of;

pub struct PluginDrivers {
    game: Arc<Remote>,
    has_dice: bool,
    /// Every search with a model asks for these, and the plugin would have to read it each time.
    last_modelled: Mutex<Option<(Model, Arc<dyn Drivers>)>>,
}

impl PluginDrivers {
    pub(super) fn new(game: Arc<Remote>, has_dice: bool) -> PluginDrivers {
        PluginDrivers {
            game,
            has_dice,
            last_modelled: Mutex::default(),
        }
    }
}

impl Drivers for PluginDrivers {
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let executor = match &driver {
            Driver::Solve(options) => options.executor.clone(),
            _ => None,
        };
        let tasks = executor.as_ref().map(|it| it.0.tasks());
        let remote = self.game.get("engine", (wire::write(&driver)?, tasks))?;
        Ok(Box::new(PluginEngine { remote, executor }))
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        self.game.call("evaluate", (object_of(state).ok()?,)).ok()?
    }

    fn with_model(&self, model: &dyn Any) -> Result<Arc<dyn Drivers>, Error> {
        let model: &Model = model.downcast_ref().expect("only a model offers itself");
        let last = || {
            self.last_modelled
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some((_, drivers)) = last().as_ref().filter(|(known, _)| known == model) {
            return Ok(Arc::clone(drivers));
        }

        let game = self.game.get("with_model", (model.to_bytes(),))?;
        let drivers = Arc::new(PluginDrivers::new(Arc::new(game), self.has_dice));
        *last() = Some((model.clone(), drivers.clone()));
        Ok(drivers)
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<Table, Error> {
        let job = self.game.get(
            "retrograde",
            (object_of(start)?, wire::write(&(options, limits))?),
        )?;
        let bytes = job.finish(limits.stop.as_ref(), None, &mut |pieces| {
            progress(&wire::read(&pieces[0])?)
        })?;
        match self.has_dice {
            true => retrograde::DiceTable::from_bytes(&bytes).map(Table::Expected),
            false => retrograde::Table::from_bytes(&bytes).map(Table::Exact),
        }
    }
}

struct PluginEngine {
    remote: Remote,
    executor: Option<SharedExecutor>,
}

impl Engine for PluginEngine {
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let arguments = (
            object_of(board.state())?,
            board.earlier(),
            wire::write(limits)?,
            lines,
        );
        let job = self.remote.get("think", arguments)?;

        let executor = self.executor.as_ref().map(|it| &*it.0);
        let mut progress = |pieces: &[Vec<u8>]| progress(&wire::read(&pieces[0])?);
        wire::read(&job.finish(limits.stop.as_ref(), executor, &mut progress)?)
    }

    fn reset(&mut self, seed: u64) {
        // It fails only while Python exits.
        let _ = self.remote.get("reset", (seed,));
    }

    fn tree(&self) -> Option<Box<dyn Tree>> {
        let tree: Option<Py<PyAny>> = self.remote.call("tree", ()).ok()?;
        Some(Box::new(Remote(tree?)))
    }

    fn perform(&mut self, board: &Board, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        let job = self.remote.get(
            "perform",
            (object_of(board.state())?, board.earlier(), task),
        )?;
        job.finish(Some(stop), None, &mut |_| Ok(()))
    }
}

impl Tree for Remote {
    fn branches(&self, node: usize, state: &State) -> Result<Vec<Branch>, Error> {
        wire::read(&self.call::<Vec<u8>>("branches", (node, object_of(state)?))?)
    }
}
