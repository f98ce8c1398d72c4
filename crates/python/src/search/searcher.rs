//! What every driver does around a search: limits, progress, and beginning again on a new scale.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::game::PythonGame;
use super::methods::Methods;
use super::node::{Held, Move, Position};
use super::rules::{Rules, Storing};
use super::scale::Scale;
use crate::arguments::Flag;
use crate::limits::Limits;
use crate::values::ToPython;
use crate::worker::Controls;

/// Only states whose moves are searched get into a table, so a megabyte serves this many.
const STATES_PER_TABLE_MB: usize = 250_000;

/// The arguments that every search has.
#[derive(FromPyObject)]
pub struct Request<'py> {
    state: Bound<'py, PyAny>,
    earlier: Vec<Bound<'py, PyAny>>,
    limits: Bound<'py, Limits>,
    controls: Bound<'py, Controls>,
}

impl Request<'_> {
    pub fn stop(&self) -> oihan::Stop {
        self.controls.get().stop_flag().cloned().unwrap_or_default()
    }
}

/// One try at a search, on one scale.
pub struct Attempt<'a, 'py> {
    pub py: Python<'py>,
    pub game: &'a PythonGame,
    pub root: Position,
    /// The keys of the states before the root.
    pub earlier: Vec<u64>,
    limits: &'a oihan::Limits,
    started: Instant,
    controls: &'a Controls,
}

impl Attempt<'_, '_> {
    /// The limits for a search that starts now.
    pub fn limits(&self) -> oihan::Limits {
        let mut limits = self.limits.clone();
        let spent = self.started.elapsed();
        limits.time = limits.time.map(|time| time.saturating_sub(spent));
        limits.stop = self.controls.stop_flag().cloned();
        limits
    }

    /// Whether the caller may want an answer before the search is over.
    pub fn is_watched(&self) -> bool {
        self.controls.wants_progress() || self.controls.stop_flag().is_some()
    }

    /// The time since the first try began.
    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// The game's own objects for a line of play from the root.
    pub fn line_objects(&self, line: &[Move]) -> PyResult<Vec<Py<PyAny>>> {
        let rules = &self.game.rules;
        let mut position = Arc::clone(&self.root);
        let mut objects = Vec::with_capacity(line.len());

        for (ply, &mv) in (1..).zip(line) {
            objects.push(rules.edge(&position, mv)?.object.clone_ref(self.py));
            if ply < line.len() {
                position = rules.play(&position, mv)?;
            }
        }
        Ok(objects)
    }

    /// Calls the user's `progress`, if there is one. Its exception is the game's failure, so that
    /// beginning again on a new scale cannot lose it.
    pub fn report<P: ToPython + Send + 'static>(&self, describe: impl FnOnce() -> PyResult<P>) {
        // Describing a proof can show that the scale is too coarse.
        if self.controls.wants_progress()
            && let Some(progress) = self.game.ask(|_| describe())
        {
            self.game.ask(|_| self.controls.report(self.py, &progress));
        }
    }
}

/// A game's answers, and one driver's searcher.
#[pyclass(module = "oihan._native")]
pub struct Searcher {
    game: PythonGame,
    driver: Mutex<Option<Box<dyn Any + Send>>>,
}

#[pymethods]
impl Searcher {
    #[new]
    #[pyo3(signature = (methods, *, has_playouts))]
    fn python_new(py: Python<'_>, methods: Methods, has_playouts: Flag) -> PyResult<Searcher> {
        let storing = if has_playouts.0 {
            Storing::OutsidePlayouts
        } else {
            Storing::All
        };
        Searcher::new(py, methods, storing)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.game.rules.traverse(&visit)
    }
}

impl Searcher {
    pub(super) fn new(py: Python<'_>, methods: Methods, storing: Storing) -> PyResult<Searcher> {
        Ok(Searcher {
            game: PythonGame::new(Rules::new(py, methods, storing)?),
            driver: Mutex::new(None),
        })
    }

    /// Rounds outcomes to whole points, which keeps who wins.
    pub(super) fn use_whole_points(&mut self) {
        let scale = Scale::whole_points(self.game.rules.methods.max_score);
        self.game.scale = Arc::new(scale);
    }

    /// The searcher that the last search has left, if it is an `S`.
    pub(super) fn kept<S: 'static>(&mut self) -> Option<&S> {
        let kept = self
            .driver
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        kept.as_ref()?.downcast_ref()
    }

    /// The points that one of the search's scores stands for.
    pub(super) fn points_per_score(&self) -> f64 {
        self.game.scale.points(1.0)
    }

    pub(super) fn has_dice(&self) -> bool {
        self.game.rules.has_dice()
    }

    /// Runs `search` with the driver's searcher, which `build` makes the first time.
    pub(super) fn run<S: Send + 'static, R>(
        &mut self,
        request: &Request<'_>,
        build: impl Fn(&PythonGame) -> PyResult<S>,
        search: impl Fn(&mut S, &Attempt) -> PyResult<R>,
    ) -> PyResult<R> {
        let started = Instant::now();
        let kept = self.driver.get_mut();
        let kept = kept.unwrap_or_else(PoisonError::into_inner);

        loop {
            let game = &self.game;
            let mut driver = match kept.take().and_then(|kept| kept.downcast().ok()) {
                Some(driver) => driver,
                None => Box::new(build(game)?),
            };
            let root = game.rules.root(&request.state)?;
            let mut result = attempt(game, request, &root, started, |attempt| {
                search(&mut driver, attempt)
            });

            let is_borrowed = matches!(&root.state, Held::Board(line) if line.is_borrowed());
            if is_borrowed {
                let put_back = root.ask(|_| Ok(()));
                result = result.and_then(|found| put_back.map(|()| found));
            }

            if let Some(exception) = game.failure.take() {
                return Err(exception);
            }
            let Some(successor) = game.scale.successor() else {
                // A tree would go on from a board that the caller has moved since.
                *kept = Some(driver as Box<dyn Any + Send>).filter(|_| !is_borrowed);
                return result;
            };
            self.game.scale = Arc::clone(successor);

            // An error on the old scale means nothing, but Ctrl-C does.
            if let Err(error) = result
                && !error.is_instance_of::<PyException>(request.state.py())
            {
                return Err(error);
            }
        }
    }
}

fn attempt<R>(
    game: &PythonGame,
    request: &Request<'_>,
    root: &Position,
    started: Instant,
    search: impl FnOnce(&Attempt) -> PyResult<R>,
) -> PyResult<R> {
    let rules = &game.rules;
    game.check_scores_last()?;

    // While these are held, the store keeps their keys. Nothing else is asked of them.
    let hold = |state: &Bound<PyAny>| rules.stored(Held::Value(state.clone().unbind()));
    let earlier = request.earlier.iter().map(hold);
    let earlier = earlier.collect::<PyResult<Vec<_>>>()?;
    let keys = earlier.iter().map(|position| rules.key(position));

    game.check_model(root)?;

    search(&Attempt {
        py: request.state.py(),
        game,
        root: Arc::clone(root),
        earlier: keys.collect::<PyResult<_>>()?,
        limits: &request.limits.get().0,
        started,
        controls: request.controls.get(),
    })
}

/// The size for a transposition table. A larger one would only take longer to set up.
pub fn table_mb(game: &PythonGame) -> usize {
    let wanted = game.rules.methods.max_states / STATES_PER_TABLE_MB;
    wanted.clamp(1, oihan::search::MAX_TABLE_MB)
}
