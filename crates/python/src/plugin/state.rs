//! A state that a plugin holds.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use oihan::search::Error;
use oihan::search::any::{Node, State, Traits};
use oihan_plugin::wire::{self, Facts};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::{Plugin, Remote};

/// It is the [`State::position`] of such a state.
pub struct Handle {
    pub plugin: Arc<Plugin>,
    remote: Result<Remote, Error>,
    facts: Facts,
    /// The first error of a method that cannot return one.
    failure: OnceLock<Error>,
}

/// One that could not be made is a draw, whose [`State::check`] fails.
pub(super) fn new(plugin: &Arc<Plugin>, remote: Result<Remote, Error>) -> State {
    let described = remote.and_then(|remote| {
        let facts = wire::read(&remote.call::<Vec<u8>>("facts", ())?)?;
        Ok((remote, facts))
    });
    let (remote, facts) = match described {
        Ok((remote, facts)) => (Ok(remote), facts),
        Err(error) => (
            Err(error),
            Facts {
                final_score: Some(0),
                ..Facts::default()
            },
        ),
    };

    let plugin = Arc::clone(plugin);
    State::from_node(Handle {
        plugin,
        remote,
        facts,
        failure: OnceLock::new(),
    })
}

/// The plugin's own object for a state.
pub(super) fn object_of(state: &State) -> Result<&Py<PyAny>, Error> {
    let why = || Error::InvalidOption("the state is of another game".into());
    Ok(&state.position::<Handle>().ok_or_else(why)?.remote()?.0)
}

impl Handle {
    fn remote(&self) -> Result<&Remote, Error> {
        self.remote.as_ref().map_err(Error::clone)
    }

    fn ask<T>(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> T
    where
        T: Default + for<'py> FromPyObjectOwned<'py>,
    {
        let answer = self
            .remote()
            .and_then(|remote| remote.call(method, arguments));
        answer
            .map_err(|error| self.failure.set(error))
            .unwrap_or_default()
    }
}

impl Node for Handle {
    fn position(&self) -> &dyn Any {
        self
    }

    fn roll(&self) -> &dyn Any {
        &()
    }

    fn moves(&self) -> &dyn Any {
        &()
    }

    fn roll_weights(&self) -> Vec<f64> {
        self.facts.roll_weights.clone()
    }

    fn is_before_roll(&self) -> bool {
        !self.facts.roll_weights.is_empty()
    }

    fn actions(&self) -> usize {
        self.facts.actions
    }

    fn after(&self, action: usize) -> State {
        new(
            &self.plugin,
            self.remote().and_then(|it| it.get("after", (action,))),
        )
    }

    fn player(&self) -> usize {
        self.facts.player
    }

    fn final_score(&self) -> Option<i32> {
        self.facts.final_score
    }

    fn key(&self) -> u64 {
        self.facts.key
    }

    fn table_key(&self) -> Option<u64> {
        self.ask("table_key", ())
    }

    fn reversible_plies(&self) -> usize {
        self.facts.reversible_plies
    }

    fn check(&self) -> Result<(), Error> {
        self.remote()?;
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn traits(&self) -> Traits {
        self.plugin.about.traits
    }

    fn write(&self, action: usize) -> String {
        self.ask("write", (action,))
    }

    fn parse(&self, text: &str) -> Result<usize, String> {
        let action = self.remote().and_then(|it| it.call("parse", (text,)));
        action.map_err(|error| error.to_string())
    }

    fn write_position(&self) -> String {
        self.ask("write_position", ())
    }

    fn diagram(&self) -> String {
        self.ask("diagram", ())
    }

    fn player_names(&self) -> [&str; 2] {
        self.plugin
            .about
            .player_names
            .each_ref()
            .map(String::as_str)
    }

    fn ending_reason(&self) -> Option<String> {
        self.ask("ending_reason", ())
    }

    fn parse_position(&self, text: &str) -> Result<State, String> {
        let parsed = self
            .remote()
            .and_then(|it| it.get("parse_position", (text,)));
        Ok(new(
            &self.plugin,
            Ok(parsed.map_err(|error| error.to_string())?),
        ))
    }

    fn with_position(&self, _: &dyn Any) -> Option<State> {
        None
    }
}
