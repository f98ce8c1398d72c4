//! The game that a plugin offers.

use std::sync::{Arc, Mutex};

use oihan_learn::{Learnable, Model, Modelled, Options, taking_models};
use oihan_search::any::{AnyGame, Blind, State as AnyState, Table};
use oihan_search::{Limits, Notation, retrograde};
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::job::{Job, Relay};
use crate::state::State;
use crate::wire::{self, About, Fault, Learning, Run, guarded};

/// A game with its searches, for a `#[pyfunction]` to return.
#[pyclass(frozen)]
pub struct Game {
    game: AnyGame,
    learnable: Option<Learnable>,
}

impl Game {
    /// A game that can be searched and played, but not learnt.
    pub fn new(game: AnyGame) -> Game {
        Game {
            game,
            learnable: None,
        }
    }

    /// A game that has its rules and its features. MCTS plays it until it is given a model.
    pub fn from_features<G, Dice: 'static>(rules: G, start: G::Position) -> Game
    where
        G: Notation<Dice> + Blind<Dice> + Modelled<Dice>,
    {
        let start = AnyState::new(rules.clone(), start);
        let game = AnyGame::from_parts(&rules.name(), start, rules.clone().blind_drivers());
        Game::new(game).with_features(rules)
    }

    /// The same game, which can now be learnt and take a model.
    ///
    /// # Panics
    ///
    /// If these are not the `rules` that it was made from.
    #[must_use]
    pub fn with_features<G: Modelled<Dice>, Dice: 'static>(self, rules: G) -> Game {
        let Game { game, .. } = self;
        let start: &G::Position = game.start().position().expect("the rules are the game's");
        let drivers = taking_models(rules.clone(), Arc::clone(game.drivers()));
        Game {
            learnable: Some(Learnable::new(rules, start.clone())),
            game: AnyGame::from_parts(game.name(), game.start().clone(), drivers),
        }
    }

    fn learnable(&self, start: &State) -> Result<Learnable, Fault> {
        let learnable = self
            .learnable
            .as_ref()
            .and_then(|it| it.starting_at(&start.0));
        learnable.ok_or_else(|| Fault::InvalidOption("the game has no features".into()))
    }
}

#[pymethods]
impl Game {
    fn about(&self) -> Result<Vec<u8>, Fault> {
        guarded(|| {
            Ok(wire::write(&About {
                name: self.game.name().into(),
                traits: self.game.start().node().traits(),
                player_names: self.game.player_names().map(String::from),
            })?)
        })
    }

    fn start(&self) -> State {
        State(self.game.start().clone())
    }

    fn engine(&self, driver: &[u8], tasks: Option<usize>) -> Result<Engine, Fault> {
        guarded(|| Engine::new(&self.game, wire::read(driver)?, tasks))
    }

    fn evaluate(&self, state: &State) -> Result<Option<f64>, Fault> {
        guarded(|| Ok(self.game.drivers().evaluate(&state.0)))
    }

    fn with_model(&self, model: &[u8]) -> Result<Game, Fault> {
        guarded(|| {
            Ok(Game {
                game: Model::from_bytes(model)?.playing(&self.game)?,
                learnable: self.learnable.clone(),
            })
        })
    }

    fn retrograde(&self, start: &State, request: &[u8]) -> PyResult<Job> {
        let (options, limits): (retrograde::Options, Limits) =
            wire::read(request).map_err(Fault::from)?;
        let drivers = Arc::clone(self.game.drivers());
        let start = start.0.clone();

        Job::start(move |link| {
            let table =
                drivers.retrograde(&start, &options, &limits.stop(&link.stop), &mut |so_far| {
                    link.report(vec![wire::write(so_far)?]);
                    Ok(())
                })?;
            Ok(vec![match table {
                Table::Exact(table) => table.to_bytes(),
                Table::Expected(table) => table.to_bytes(),
            }])
        })
    }

    fn features(&self, state: &State) -> Result<Vec<usize>, Fault> {
        guarded(|| {
            let features = self.learnable(state)?.features(&state.0);
            Ok(features.unwrap_or_default().iter().collect())
        })
    }

    fn symmetries(&self, state: &State) -> Result<Vec<State>, Fault> {
        guarded(|| {
            let images = self.learnable(state)?.symmetries(&self.game, &state.0);
            Ok(images.into_iter().map(State).collect())
        })
    }

    fn check_model(&self, start: &State, model: &[u8]) -> Result<(), Fault> {
        guarded(|| Ok(self.learnable(start)?.check(&Model::from_bytes(model)?)?))
    }

    fn learn(
        &self,
        start: &State,
        run: &[u8],
        model: Option<Vec<u8>>,
        tasks: Option<usize>,
    ) -> PyResult<Job> {
        let learnable = self.learnable(start)?;
        let run: Run = wire::read(run).map_err(Fault::from)?;

        Job::start(move |link| {
            let mut options = Options::default().seed(run.seed).stop(&link.stop);
            options.time = run.time;
            options.games = run.games;
            options.threads = run.threads;
            options.file = run.file;
            options.width = run.width;
            options.model = model.as_deref().map(Model::from_bytes).transpose()?;
            if let Some(tasks) = tasks {
                let link = Arc::new(Mutex::new(Some(link.clone())));
                options = options.executor(Relay { tasks, link });
            }

            let model = learnable.learn(&options, |so_far| {
                let learning = wire::write(&Learning::from(so_far));
                link.report(vec![learning.unwrap_or_default(), so_far.model.to_bytes()]);
            })?;
            Ok(vec![model.to_bytes()])
        })
    }

    fn perform(&self, start: &State, task: Vec<u8>) -> PyResult<Job> {
        let learnable = self.learnable(start)?;
        Job::start(move |link| Ok(vec![learnable.perform(&task, &link.stop)?]))
    }
}
