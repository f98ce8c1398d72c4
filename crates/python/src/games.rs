//! A game that is compiled into the module, with its searches at native speed.
//!
//! In Python a move is its word in the game's notation, and a roll is its number.

use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use oihan::learn::Learnable;
use oihan::search::any::{self, Analysis, AnyGame, Driver, Engine, Line};
use oihan::search::{Error, alphabeta, expectiminimax};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::Whole;
use crate::errors::{InvalidPositionError, OrRaise, Raise, invalid_dice, invalid_option};
use crate::executor::PythonExecutor;
use crate::learn::model::Model;
use crate::limits::Limits;
use crate::plugin::{self, Handle, PluginLearnable};
use crate::search::alphabeta::Pruning;
use crate::search::mcts::Settings;
use crate::search::methods::Interval;
use crate::search::report::{Choice, Report, Value};
use crate::search::retrograde::{self, StoredTable};
use crate::search::solve;
use crate::search::tree::KeptTree;
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Stop};

/// A position of one of `oihan.games`. It prints as a diagram, and can be compared, hashed and
/// pickled.
///
/// >>> game = games.Pig(goal=50)
/// >>> game.parse_position("42 37 0 1")
/// State('Pig: goal=50', '42 37 0 1')
#[pyclass(frozen, eq, hash, module = "oihan.games")]
pub struct State {
    game: AnyGame,
    state: any::State,
}

impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        self.state.key() == other.state.key() && self.arguments() == other.arguments()
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.key().hash(hasher);
    }
}

impl State {
    fn arguments(&self) -> (&str, String) {
        (self.game.name(), self.state.to_string())
    }
}

#[pymethods]
impl State {
    #[new]
    fn new(game: &Bound<PyAny>, position: &str) -> PyResult<State> {
        CompiledGame::new(game)?.parse_position(position)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, String)> {
        Ok((source_of(py, &self.game)?, self.state.to_string()))
    }

    fn __str__(&self) -> String {
        self.state.diagram()
    }

    fn __repr__(&self) -> String {
        let (game, position) = self.arguments();
        format!("State('{game}', '{position}')")
    }
}

/// What a game is made from: the name of a classic, or a plugin's recipe.
fn source_of<'py>(py: Python<'py>, game: &AnyGame) -> Object<'py> {
    match game.start().position::<Handle>() {
        Some(handle) => Ok(handle.plugin.recipe.bind(py).clone()),
        None => game.name().into_bound_py_any(py),
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct CompiledGame(pub AnyGame);

impl CompiledGame {
    fn wrap(&self, state: any::State) -> State {
        let game = self.0.clone();
        State { game, state }
    }

    /// The state as Python has it, which leaves out the roll.
    pub fn before_roll(&self, state: &any::State) -> PyResult<State> {
        match self.0.has_dice() && !state.is_before_roll() && state.final_score().is_none() {
            true => self.parse_position(&state.to_string()),
            false => Ok(self.wrap(state.clone())),
        }
    }

    pub fn learnable(&self) -> PyResult<Learnable> {
        oihan::games::learnable(self.0.name()).or_raise()
    }

    /// The state in this game. One of the same game with other options is read from its text.
    pub fn adopt(&self, state: &State) -> PyResult<any::State> {
        if state.game.name() == self.0.name() {
            return Ok(state.state.clone());
        }

        let [own, other] = [&self.0, &state.game].map(|game| game.name().split(':').next());
        if own != other {
            let why = format!(
                "the state is of {}, not {}",
                state.game.name(),
                self.0.name()
            );
            return Err(InvalidPositionError::new_err(why));
        }
        Ok(self.parse_position(&state.state.to_string())?.state)
    }

    fn keys(&self, states: &[Bound<PyAny>]) -> PyResult<Vec<u64>> {
        states
            .iter()
            .map(|state| self.key(state.cast::<State>()?.get()))
            .collect()
    }

    /// The state after `roll`, if one is given.
    fn rolled(&self, state: &State, roll: Option<&Bound<PyAny>>) -> PyResult<any::State> {
        let state = self.adopt(state)?;
        let Some(roll) = roll else {
            return Ok(state);
        };
        if !self.0.has_dice() {
            return Err(invalid_dice("the game has no rolls"));
        }

        match state.parse(&roll.str()?.to_cow()?) {
            Ok(action) => Ok(state.after(action)),
            Err(Error::InvalidText(why)) => Err(invalid_dice(why)),
            Err(error) => Err(error.raise()),
        }
    }

    /// The move that `text` names, with the state after the roll that it needs.
    fn find_move(&self, state: &State, text: &str) -> PyResult<(any::State, usize)> {
        let state = self.adopt(state)?;
        if !state.is_before_roll() {
            let action = state.parse(text).or_raise()?;
            return Ok((state, action));
        }

        // With no roll to go by, only a move's whole word says which is meant.
        let mut rolled = (0..state.actions()).map(|roll| state.after(roll));
        let found = rolled.find_map(|state| {
            let action = state.parse(text).ok()?;
            let is_whole = state.write(action).eq_ignore_ascii_case(text.trim());
            is_whole.then_some((state, action))
        });
        found.ok_or_else(|| {
            let why = format!("no roll allows the move {}", oihan_files::quoted(text));
            Error::InvalidText(why).raise()
        })
    }
}

/// A roll as a number, if its word is one.
pub fn roll_object<'py>(py: Python<'py>, word: &str) -> Object<'py> {
    match word.parse::<i64>() {
        Ok(number) => number.into_bound_py_any(py),
        Err(_) => word.into_bound_py_any(py),
    }
}

#[pymethods]
impl CompiledGame {
    #[new]
    fn new(source: &Bound<PyAny>) -> PyResult<CompiledGame> {
        let game = match source.is_callable() {
            true => plugin::load(source),
            false => oihan::games::named(source.extract()?),
        };
        game.map(CompiledGame).or_raise()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>,)> {
        Ok((source_of(py, &self.0)?,))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn start(&self) -> State {
        self.wrap(self.0.start().clone())
    }

    fn max_score(&self) -> i32 {
        self.0.max_score()
    }

    fn has_dice(&self) -> bool {
        self.0.has_dice()
    }

    fn rolls<'py>(&self, py: Python<'py>, state: &State) -> PyResult<Bound<'py, PyDict>> {
        let state = self.adopt(state)?;
        let weights = state.roll_weights();
        let total: f64 = weights.iter().sum();

        let rolls = PyDict::new(py);
        for (action, weight) in weights.into_iter().enumerate() {
            rolls.set_item(roll_object(py, &state.write(action))?, weight / total)?;
        }
        Ok(rolls)
    }

    fn moves(&self, state: &State, roll: Option<Bound<PyAny>>) -> PyResult<Vec<String>> {
        if self.outcome(state)?.is_some() {
            return Ok(Vec::new());
        }

        let state = self.rolled(state, roll.as_ref())?;
        if state.is_before_roll() {
            return Err(invalid_dice("the moves depend on the roll"));
        }
        Ok((0..state.actions()).map(|mv| state.write(mv)).collect())
    }

    fn play(&self, state: &State, mv: &str) -> PyResult<State> {
        let (state, action) = self.find_move(state, mv)?;
        let child = state.after(action);
        child.check().or_raise()?;
        Ok(self.wrap(child))
    }

    fn outcome(&self, state: &State) -> PyResult<Option<i32>> {
        Ok(self.adopt(state)?.final_score())
    }

    fn player(&self, state: &State) -> PyResult<usize> {
        Ok(self.adopt(state)?.player())
    }

    fn key(&self, state: &State) -> PyResult<u64> {
        Ok(self.adopt(state)?.key())
    }

    fn evaluate<'py>(&self, py: Python<'py>, state: &State) -> Object<'py> {
        let value = self.0.drivers().evaluate(&self.adopt(state)?);
        Value(value.unwrap_or(0.0)).to_python(py)
    }

    fn features(&self, state: &State) -> PyResult<Vec<usize>> {
        let state = self.adopt(state)?;
        if let Some(game) = PluginLearnable::starting_at(&state) {
            return game.features_of_start().or_raise();
        }
        Ok(self
            .learnable()?
            .features(&state)
            .unwrap_or_default()
            .iter()
            .collect())
    }

    fn symmetries(&self, state: &State) -> PyResult<Vec<State>> {
        let state = self.adopt(state)?;
        let images = match PluginLearnable::starting_at(&state) {
            Some(game) => game.symmetries_of_start().or_raise()?,
            None => self.learnable()?.symmetries(&self.0, &state),
        };
        Ok(images.into_iter().map(|image| self.wrap(image)).collect())
    }

    /// The same game with a model as its evaluation.
    fn with_model(&self, model: &Model) -> PyResult<CompiledGame> {
        model.0.playing(&self.0).map(CompiledGame).or_raise()
    }

    fn parse_move(&self, state: &State, text: &str) -> PyResult<String> {
        let (state, action) = self.find_move(state, text)?;
        Ok(state.write(action))
    }

    fn write_position(&self, state: &State) -> PyResult<String> {
        Ok(self.adopt(state)?.to_string())
    }

    fn parse_position(&self, text: &str) -> PyResult<State> {
        match self.0.parse_position(text) {
            Ok(state) => Ok(self.wrap(state)),
            Err(why) => Err(InvalidPositionError::new_err(format!(
                "invalid position: {why}"
            ))),
        }
    }

    /// `settings` are those of MCTS, and `pruning` is alpha-beta's.
    fn engine(
        &self,
        driver: &str,
        threads: Whole,
        settings: Option<Settings>,
        pruning: Option<Pruning>,
    ) -> PyResult<CompiledEngine> {
        let threads = threads.get("threads")?;
        let driver = match (driver, settings) {
            (_, Some(settings)) => Driver::Mcts(settings.options()?.threads(threads)),
            ("alphabeta", _) => {
                let pruning = pruning.map(|it| it.with_margin(|margin| margin.round() as i32));
                let options = alphabeta::Options::default().pruning(pruning.unwrap_or_default());
                Driver::AlphaBeta(options.threads(threads))
            }
            _ => {
                let options = expectiminimax::Options::default().threads(threads);
                Driver::Expectiminimax(options.selection(expectiminimax::Selection::Star1))
            }
        };

        CompiledEngine::new(self, driver, None)
    }

    fn solver(&self, threads: Whole, settings: solve::Settings) -> PyResult<CompiledEngine> {
        let (options, executor) = settings.options()?;
        let driver = Driver::Solve(options.threads(threads.get("threads")?));
        CompiledEngine::new(self, driver, executor)
    }

    fn table_key(&self, state: &State) -> PyResult<Option<u64>> {
        Ok(self.adopt(state)?.table_key())
    }

    /// It is `None` if a limit was reached first.
    fn retrograde(
        &self,
        request: Request,
        state: &State,
        settings: retrograde::Settings,
    ) -> PyResult<Option<StoredTable>> {
        let start = self.adopt(state)?;
        let options = settings.options()?;
        let limits = request.limits.get();

        StoredTable::of(request.controls.get().run(request.limits.py(), |job| {
            (self.0.drivers()).retrograde(&start, &options, &limits.of(job), &mut |so_far| {
                job.report(Value(so_far.positions as f64));
                Ok(())
            })
        })?)
    }
}

/// One driver's searcher for a compiled game.
#[pyclass(frozen, module = "oihan._native")]
pub struct CompiledEngine {
    game: CompiledGame,
    driver: Driver,
    engine: Mutex<Box<dyn Engine>>,
    executor: Option<PythonExecutor>,
}

impl CompiledEngine {
    fn new(
        game: &CompiledGame,
        driver: Driver,
        executor: Option<PythonExecutor>,
    ) -> PyResult<Self> {
        Ok(CompiledEngine {
            game: CompiledGame(game.0.clone()),
            engine: Mutex::new(game.0.engine(driver.clone()).or_raise()?),
            driver,
            executor,
        })
    }

    /// A solver with an executor is made for each search, whose stop must end its tasks.
    fn engine_until(&self, stop: &oihan::Stop) -> Result<MutexGuard<'_, Box<dyn Engine>>, Error> {
        let mut engine = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Driver::Solve(options), Some(executor)) = (&self.driver, &self.executor) {
            let options = options.clone().executor(executor.until(stop));
            *engine = self.game.0.engine(Driver::Solve(options))?;
        }
        Ok(engine)
    }
}

/// The arguments that every search has.
#[derive(FromPyObject)]
pub struct Request<'py> {
    limits: Bound<'py, Limits>,
    controls: Bound<'py, Controls>,
    earlier: Vec<Bound<'py, PyAny>>,
}

#[pymethods]
impl CompiledEngine {
    fn search<'py>(
        &self,
        request: Request<'py>,
        state: &State,
        roll: Option<Bound<'py, PyAny>>,
        lines: Whole,
    ) -> Object<'py> {
        let py = request.limits.py();
        let board = self
            .game
            .0
            .board_at(self.game.rolled(state, roll.as_ref())?)
            .with_earlier(self.game.keys(&request.earlier)?);
        let lines = lines.get("multipv")?;
        if board.state().is_before_roll() && matches!(self.driver, Driver::Mcts(_)) {
            return Err(invalid_dice(
                "a move comes after the roll, so mcts needs roll=",
            ));
        }

        // Rust's depth leaves out the move after a given roll, and Python's counts every ply.
        let first_ply =
            u32::from(roll.is_some() && matches!(self.driver, Driver::Expectiminimax(_)));
        let mut limits = request.limits.get().0.clone();
        if limits.depth.is_some_and(|depth| depth < first_ply) {
            return Err(invalid_option(
                "choosing a move needs a depth of at least 1",
            ));
        }
        limits.depth = limits.depth.map(|depth| depth - first_ply);

        let found = |analysis: &Analysis| Found {
            state: board.state().clone(),
            depth: analysis.depth + first_ply,
            analysis: analysis.clone(),
        };
        let analysis = request.controls.get().run(py, |job| {
            let mut engine = self.engine_until(&job.stop)?;
            engine.think(&board, &limits.stop(&job.stop), lines, &mut |so_far| {
                job.report(found(so_far));
                Ok(())
            })
        })?;
        found(&analysis.or_raise()?).to_python(py)
    }

    fn tree(&self) -> Option<KeptTree> {
        let tree = self
            .engine
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .tree()?;
        Some(KeptTree {
            tree: tree.into(),
            points: 1.0,
            mean_points: 1.0,
        })
    }

    fn perform(
        &self,
        py: Python<'_>,
        state: &State,
        earlier: Vec<Bound<PyAny>>,
        task: &[u8],
        stop: &Stop,
    ) -> PyResult<Vec<u8>> {
        let board = self.game.0.board_at(self.game.adopt(state)?);
        let board = board.with_earlier(self.game.keys(&earlier)?);
        let perform = || self.engine_until(&stop.0)?.perform(&board, task, &stop.0);
        py.detach(perform).or_raise()
    }
}

/// An analysis on its way to being a `search.Report`.
struct Found {
    state: any::State,
    depth: u32,
    analysis: Analysis,
}

impl ToPython for Found {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let Found { analysis, .. } = self;
        let words = |pv: &[usize]| -> Vec<Py<PyAny>> {
            let words = self.state.write_line(pv).into_iter();
            words.map(|word| PyString::new(py, &word).into()).collect()
        };
        let choice = |line: &Line| Choice {
            pv: words(line.visits.map_or(&line.pv[..], |_| &line.pv[..1])),
            value: line.value,
            proved: line.proved,
            visits: line.visits,
        };

        let best = analysis.lines.first();
        let ranked = analysis.lines.iter().filter(|_| analysis.bounds.is_none());
        let report = Report {
            pv: best.map(|line| words(&line.pv)).unwrap_or_default(),
            value: analysis.value,
            proved: analysis.proved,
            depth: self.depth,
            nodes: analysis.nodes,
            seconds: analysis.elapsed.as_secs_f64(),
            choices: ranked.map(choice).collect(),
            win_in: best.and_then(|line| line.score.plies_to_win()),
            loss_in: best.and_then(|line| line.score.plies_to_loss()),
            bounds: analysis.bounds.as_ref().map(|bounds| Interval {
                least: (*bounds.start()).into(),
                most: (*bounds.end()).into(),
            }),
        };
        report.to_python(py)
    }
}
