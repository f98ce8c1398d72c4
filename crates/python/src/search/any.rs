//! Any Python game object as an [`AnyGame`], for the arena, records, review and play.

use std::any::Any;
use std::sync::Arc;

use oihan::Limits;
use oihan::search::alphabeta::Score;
use oihan::search::any::{
    self, Analysis, AnyGame, Blind, Board, Driver, Drivers, Engine, Evaluation, Progress, State,
};
use oihan::search::{Error, NoDice, WithDice};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::estimate::Units;
use super::game::PythonGame;
use super::methods::brief;
use super::node::{Move, Position};
use super::rules::{Rules, Storing};
use super::scale::Scale;
use super::{alphabeta, mcts};
use crate::errors::{IllegalMoveError, OrRaise, invalid_dice};
use crate::games::{self, CompiledGame};
use crate::interpreter;
use crate::values::Object;

/// An estimate of a game in Python is given as a [`Score`] in hundredths.
const SCORE_PER_UNIT: f64 = 100.0;

/// What `oihan.search._any.any_game` makes. It converts states, moves and rolls, and can be used
/// without the GIL.
#[derive(Clone)]
pub struct HostedGame {
    /// The game at the given start. It is set up if that is not a compiled game's usual start.
    pub board: Board,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Compiled(Arc<Py<CompiledGame>>),
    Python(PythonGame),
}

impl<'py> FromPyObject<'_, 'py> for HostedGame {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<HostedGame> {
        let rules = object.getattr("rules")?;
        let start = object.getattr("start")?;

        match rules.cast::<CompiledGame>() {
            Ok(compiled) => HostedGame::compiled(compiled, &start),
            Err(_) => {
                let name: String = object.getattr("name")?.extract()?;
                let game = python_game(&rules, Storing::OutsidePlayouts)?;
                HostedGame::in_python(&name, game, &start)
            }
        }
    }
}

/// A game cannot begin again as a search can, so its scale never changes.
pub fn python_game(methods: &Bound<PyAny>, storing: Storing) -> PyResult<PythonGame> {
    let rules = Rules::new(methods.py(), methods.extract()?, storing)?;
    let scale = Scale::whole_points(rules.methods.max_score);
    Ok(PythonGame::on_scale(Arc::new(rules), Arc::new(scale)))
}

impl HostedGame {
    fn compiled(compiled: &Bound<CompiledGame>, start: &Bound<PyAny>) -> PyResult<HostedGame> {
        let game = &compiled.get().0;
        let start = compiled.get().adopt(start.cast::<games::State>()?.get())?;

        let is_usual = start.to_string() == game.start().to_string();
        Ok(HostedGame {
            board: match is_usual {
                true => game.board(),
                false => game.board_at(start),
            },
            source: Source::Compiled(Arc::new(compiled.clone().unbind())),
        })
    }

    fn in_python(name: &str, game: PythonGame, start: &Bound<PyAny>) -> PyResult<HostedGame> {
        let start = game.rules.position(start)?;
        game.check_model(&start)?;
        let start = game.state(start);
        start.check().or_raise()?;

        let drivers = Arc::new(PythonDrivers {
            game: game.clone(),
            start: start.clone(),
        });
        Ok(HostedGame {
            board: AnyGame::from_parts(name, start, drivers).board(),
            source: Source::Python(game),
        })
    }

    pub fn game(&self) -> &AnyGame {
        self.board.game()
    }

    /// The state that a Python object stands for, before any roll.
    pub fn state(&self, object: &Bound<PyAny>) -> PyResult<State> {
        match &self.source {
            Source::Compiled(game) => game.get().adopt(object.cast::<games::State>()?.get()),
            Source::Python(game) => {
                let state = self.game().state_of(&game.rules.position(object)?);
                Ok(state.expect("its game has this type of position"))
            }
        }
    }

    /// A state as Python has it, which leaves out the roll.
    pub fn state_object<'py>(&self, py: Python<'py>, state: &State) -> Object<'py> {
        match &self.source {
            Source::Compiled(game) => game.get().before_roll(state)?.into_bound_py_any(py),
            Source::Python(_) => position(state).state.object(py),
        }
    }

    /// One of a state's actions as Python has it: a roll or a move.
    pub fn action_object<'py>(&self, py: Python<'py>, state: &State, action: usize) -> Object<'py> {
        let Source::Python(game) = &self.source else {
            return match state.is_before_roll() {
                true => games::roll_object(py, &state.write(action)),
                false => state.write(action).into_bound_py_any(py),
            };
        };

        let object = match state.moves::<Move>().and_then(|moves| moves.get(action)) {
            Some(&mv) => &game.rules.edge(position(state), mv)?.object,
            None => &game.rules.rolls(position(state))?[action].object,
        };
        Ok(object.bind(py).clone())
    }

    /// The roll that the player to move has thrown, in a game with dice.
    pub fn roll_object<'py>(&self, py: Python<'py>, board: &Board) -> Option<Object<'py>> {
        let (state, &action) = board.states().iter().zip(board.actions()).next_back()?;
        (state.is_before_roll()).then(|| self.action_object(py, state, action))
    }

    /// The action that a Python object stands for: a roll where one is due, and otherwise a move.
    pub fn action(&self, state: &State, object: &Bound<PyAny>) -> PyResult<usize> {
        for action in 0..state.actions() {
            if object.eq(self.action_object(object.py(), state, action)?)? {
                return Ok(action);
            }
        }

        match (&self.source, object.extract::<String>()) {
            _ if state.is_before_roll() => Err(invalid_dice(format!(
                "{} is not among the game's rolls",
                brief(object)
            ))),
            (Source::Compiled(_), Ok(word)) => state.parse(&word).or_raise(),
            _ => Err(IllegalMoveError::new_err(format!(
                "illegal move {}",
                brief(object)
            ))),
        }
    }
}

fn position(state: &State) -> &Position {
    state.position().expect("the state is of a game in Python")
}

struct PythonDrivers {
    game: PythonGame,
    start: State,
}

impl Drivers for PythonDrivers {
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let threads = match &driver {
            Driver::Best { threads, .. } => *threads,
            Driver::AlphaBeta(options) => options.threads,
            Driver::Solve(options) => options.threads,
            Driver::Mcts(options) => options.threads,
            Driver::Expectiminimax(options) => options.threads,
            _ => 1,
        };
        // The search would wait for its helpers while it holds the GIL that they need.
        if threads > 1 {
            let why = "a game in Python is searched on one thread";
            return Err(Error::InvalidOption(why.into()));
        }

        // An exception in one search leaves the board and the other engines as they were.
        let game = PythonGame {
            failure: Default::default(),
            is_for_solver: matches!(driver, Driver::Solve(_)),
            ..self.game.clone()
        };
        let has_evaluation = game.has_evaluation();
        let drivers = match (game.rules.has_dice(), has_evaluation) {
            (false, true) => any::drivers(game.clone(), game.evaluator(), game.ordering()),
            (true, true) => Evaluation::<_, WithDice>::drivers(game.expectation(), game.clone()),
            (false, false) => Blind::<NoDice>::blind_drivers(game.clone()),
            (true, false) => Blind::<WithDice>::blind_drivers(game.clone()),
        };

        let is_encoded = has_evaluation
            && !game.rules.has_dice()
            && matches!(driver, Driver::Best { .. } | Driver::AlphaBeta(_));
        let own_pruning = game.rules.methods.pruning.filter(|_| is_encoded);
        Ok(Box::new(PythonEngine {
            engine: match driver {
                Driver::Best { .. } if own_pruning.is_some() => {
                    drivers.engine(Driver::AlphaBeta(alphabeta::options_for(&game)))?
                }
                Driver::Mcts(options) => mcts::engine(game.clone(), options)?,
                other => drivers.engine(other)?,
            },
            game,
            is_encoded,
        }))
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        let game = Some(&self.game).filter(|game| game.has_evaluation())?;
        game.ask(|_| game.estimate(position(state)))
    }

    fn with_model(&self, model: &dyn Any) -> Result<Arc<dyn Drivers>, Error> {
        let game = PythonGame {
            model: model.downcast_ref().cloned(),
            ..self.game.clone()
        };
        let start = self.start.clone();
        game.check_model(position(&start))
            .map_err(Error::callback)?;
        Ok(Arc::new(PythonDrivers { game, start }))
    }
}

/// It keeps the GIL for a whole search, since taking it for each call would cost more than the call.
struct PythonEngine {
    engine: Box<dyn Engine>,
    game: PythonGame,
    /// Whether its estimates are in the game's [`Units`].
    is_encoded: bool,
}

impl Engine for PythonEngine {
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let units = self.is_encoded.then(|| self.game.units());
        let readable = |found: Analysis| match units {
            Some(units) => decoded(found, units),
            None => found,
        };

        let found = interpreter::attach(|_| {
            let mut progress = |so_far: &Analysis| progress(&readable(so_far.clone()));
            Ok(self.engine.think(board, limits, lines, &mut progress))
        });
        if let Some(exception) = self.game.failure.take() {
            self.engine.reset(0);
            return Err(Error::callback(exception));
        }
        found.map_err(Error::callback)?.map(readable)
    }

    fn reset(&mut self, seed: u64) {
        self.engine.reset(seed);
    }
}

/// The same analysis in the units of the game's `evaluate`.
fn decoded(mut analysis: Analysis, units: Units) -> Analysis {
    for line in analysis.lines.iter_mut().filter(|line| !line.proved) {
        if let Some(encoded) = line.score.estimate() {
            line.value = units.decode(encoded);
            line.score = Score::from_estimate((SCORE_PER_UNIT * line.value).round() as i32);
        }
    }
    analysis.value = analysis.lines.first().map(|line| line.value);
    analysis
}
