//! A searcher of the plugin's game.

use std::sync::{Arc, Mutex};

use oihan_search::Limits;
use oihan_search::any::{self, AnyGame, Driver};
use pyo3::prelude::*;

use crate::job::{Job, Link, Relay, lock};
use crate::state::State;
use crate::wire::{self, Fault, guarded};

#[pyclass(frozen)]
pub struct Engine {
    game: AnyGame,
    engine: Arc<Mutex<Box<dyn any::Engine>>>,
    /// The job that is running, for a solver's executor.
    link: Arc<Mutex<Option<Link>>>,
}

impl Engine {
    /// A solver has an executor if it is given the `tasks` that this takes at a time.
    pub fn new(game: &AnyGame, driver: Driver, tasks: Option<usize>) -> Result<Engine, Fault> {
        let link = Arc::default();
        let driver = match (driver, tasks) {
            (Driver::Solve(options), Some(tasks)) => {
                let link = Arc::clone(&link);
                Driver::Solve(options.executor(Relay { tasks, link }))
            }
            (driver, _) => driver,
        };
        Ok(Engine {
            engine: Arc::new(Mutex::new(game.engine(driver)?)),
            game: game.clone(),
            link,
        })
    }
}

#[pymethods]
impl Engine {
    fn think(
        &self,
        state: &State,
        earlier: Vec<u64>,
        limits: &[u8],
        lines: usize,
    ) -> PyResult<Job> {
        let board = self.game.board_at(state.0.clone()).with_earlier(earlier);
        let limits: Limits = wire::read(limits).map_err(Fault::from)?;
        let engine = Arc::clone(&self.engine);
        let running = Arc::clone(&self.link);

        Job::start(move |link| {
            let mut engine = lock(&engine);
            *lock(&running) = Some(link.clone());
            let analysis =
                engine.think(&board, &limits.stop(&link.stop), lines, &mut |so_far| {
                    link.report(vec![wire::write(so_far)?]);
                    Ok(())
                })?;
            Ok(vec![wire::write(&analysis)?])
        })
    }

    fn perform(&self, state: &State, earlier: Vec<u64>, task: Vec<u8>) -> PyResult<Job> {
        let board = self.game.board_at(state.0.clone()).with_earlier(earlier);
        let engine = Arc::clone(&self.engine);
        Job::start(move |link| Ok(vec![lock(&engine).perform(&board, &task, &link.stop)?]))
    }

    fn reset(&self, py: Python, seed: u64) {
        py.detach(|| lock(&self.engine).reset(seed));
    }

    fn tree(&self, py: Python) -> Option<Tree> {
        py.detach(|| lock(&self.engine).tree().map(Tree))
    }
}

#[pyclass(frozen)]
pub struct Tree(Box<dyn any::Tree>);

#[pymethods]
impl Tree {
    fn branches(&self, node: usize, state: &State) -> Result<Vec<u8>, Fault> {
        guarded(|| Ok(wire::write(&self.0.branches(node, &state.0)?)?))
    }
}
