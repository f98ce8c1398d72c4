//! A game that is compiled into another module, with `oihan-plugin`, as an [`AnyGame`].

mod drivers;
mod learning;
mod state;

use std::sync::Arc;

use oihan::Stop;
use oihan::search::any::{AnyGame, Progress};
use oihan::search::{Error, Executor};
use oihan_plugin::wire::{self, About, Event, Fault};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::interpreter;
use drivers::PluginDrivers;
pub use learning::PluginLearnable;
pub use state::Handle;

type Pieces = Vec<Vec<u8>>;

/// A stop is passed on this soon.
const WAIT_MICROSECONDS: u64 = 2000;

/// One of a plugin's objects.
struct Remote(Py<PyAny>);

impl Remote {
    fn call<T>(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<T, Error>
    where
        T: for<'py> FromPyObjectOwned<'py>,
    {
        let answer = interpreter::attach(|py| {
            Ok(match self.0.bind(py).call_method1(method, arguments) {
                Ok(answer) => Ok(answer.extract().map_err(Into::into)?),
                Err(exception) => Err(Fault::of_exception(py, &exception).ok_or(exception)?),
            })
        });
        Ok(answer.map_err(Error::callback)??)
    }

    fn get(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<Remote, Error> {
        self.call(method, arguments).map(Remote)
    }

    /// Sees a job through, and gives its result. Dropping the job stops it.
    fn finish(
        self,
        stop: Option<&Stop>,
        executor: Option<&dyn Executor>,
        progress: Progress<[Vec<u8>]>,
    ) -> Result<Vec<u8>, Error> {
        let pass_on_stop = || match stop.is_some_and(Stop::is_stopped) {
            true => self.call::<Py<PyAny>>("stop", ()).map(drop),
            false => Ok(()),
        };

        loop {
            pass_on_stop()?;
            let events: Vec<(Vec<u8>, Pieces)> = self.call("events", (WAIT_MICROSECONDS,))?;
            for (event, mut pieces) in events {
                match (wire::read(&event)?, executor) {
                    (Event::Progress, _) => progress(&pieces)?,
                    (Event::Tasks, Some(executor)) => {
                        let answers = executor.run(pieces)?;
                        pass_on_stop()?;
                        self.get("answer", (answers,))?;
                    }
                    (Event::Tasks, None) => return Err(Error::Interrupted),
                    (Event::Done, _) => return Ok(pieces.pop().unwrap_or_default()),
                    (Event::Failed(fault), _) => return Err(fault.into()),
                }
            }
        }
    }
}

/// What all the states of one plugin's game share.
pub struct Plugin {
    /// It makes the game again, in any process.
    pub recipe: Py<PyAny>,
    game: Arc<Remote>,
    about: About,
}

/// The game that a `recipe` makes.
pub fn load(recipe: &Bound<PyAny>) -> Result<AnyGame, Error> {
    let game = crate::search::methods::call(recipe, []).map_err(Error::callback)?;
    let game = Arc::new(Remote(game.unbind()));
    let plugin = Arc::new(Plugin {
        recipe: recipe.clone().unbind(),
        about: wire::read(&game.call::<Vec<u8>>("about", ())?)?,
        game: Arc::clone(&game),
    });

    let start = state::new(&plugin, game.get("start", ()));
    start.check()?;
    let drivers = PluginDrivers::new(game, plugin.about.traits.has_dice);
    Ok(AnyGame::from_parts(
        &plugin.about.name,
        start,
        Arc::new(drivers),
    ))
}
