//! A game with its start and its drivers.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::calibration::Calibration;
use super::engine::position_of;
use super::{Engine, Progress, State};
use crate::mcts::{Objective, Playouts};
use crate::{DiceGame, Error, Evaluator, Game, Limits, NoDice, Notation, Playable, WithDice};
use crate::{alphabeta, expectiminimax, mcts, retrograde, solve};

/// Which search an [`Engine`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Driver {
    /// The one that plays the game best: alpha-beta or expectiminimax if it has an evaluation, and
    /// otherwise MCTS.
    Best {
        /// The threads that search.
        threads: usize,
        /// The most memory for its table or tree, if not the driver's default.
        memory_mb: Option<usize>,
    },
    /// Alpha-beta, for a game without dice.
    AlphaBeta(alphabeta::Options),
    /// The solver, for a game without dice.
    Solve(solve::Options),
    /// MCTS with random playouts.
    Mcts(mcts::Options),
    /// Expectiminimax, for a game with dice.
    Expectiminimax(expectiminimax::Options),
}

/// The best driver, on one thread.
impl Default for Driver {
    fn default() -> Driver {
        Driver::Best {
            threads: 1,
            memory_mb: None,
        }
    }
}

impl Driver {
    /// The error for a game that cannot be searched in this way.
    pub fn refusal(&self, why: &str) -> Error {
        let name = match self {
            Driver::Best { .. } => "the engine",
            Driver::AlphaBeta(_) => "alphabeta",
            Driver::Solve(_) => "solve",
            Driver::Mcts(_) => "mcts",
            Driver::Expectiminimax(_) => "expectiminimax",
        };
        Error::InvalidOption(format!("{name} cannot search this game: {why}"))
    }
}

/// The values of a game's states, each under its [`State::table_key`].
#[derive(Clone, Debug)]
pub enum Table {
    /// Without dice.
    Exact(retrograde::Table),
    /// With dice.
    Expected(retrograde::DiceTable),
}

/// Makes the engines of one game. Implement it for a game that has an engine of its own.
pub trait Drivers: Send + Sync {
    /// A new engine.
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error>;

    /// What the game's evaluation says of an unfinished state, if it has one.
    fn evaluate(&self, _state: &State) -> Option<f64> {
        None
    }

    /// The same game's drivers with a model from the learner, which this crate knows nothing of,
    /// in the place of its evaluation.
    fn with_model(&self, _model: &dyn Any) -> Result<Arc<dyn Drivers>, Error> {
        let why = "the game has no features, so it cannot use a model";
        Err(Error::InvalidOption(why.into()))
    }

    /// As [`retrograde::Table::build`], with or without dice.
    fn retrograde(
        &self,
        _start: &State,
        _options: &retrograde::Options,
        _limits: &Limits,
        _progress: Progress<retrograde::Progress>,
    ) -> Result<Table, Error> {
        let why = "retrograde cannot search this game";
        Err(Error::InvalidOption(why.into()))
    }
}

/// An evaluation for the game `G`: an [`Evaluator`], or with dice a function that gives the final
/// score that the side to move can expect.
pub trait Evaluation<G, Dice> {
    /// The drivers, compiled for this game and this evaluation.
    fn drivers(self, game: G) -> Arc<dyn Drivers>;
}

/// The drivers of a game without dice. The solver orders its moves by `ordering`, which may be
/// cheaper than the `evaluator`, or know better what makes a proof short.
pub fn drivers<G>(
    game: G,
    evaluator: impl Evaluator<G> + Sync + 'static,
    ordering: impl Evaluator<G> + Sync + 'static,
) -> Arc<dyn Drivers>
where
    G: Game<Position: Clone + Send> + Clone + Send + 'static,
{
    Arc::new(Compiled {
        game,
        evaluator,
        ordering,
    })
}

struct Compiled<G, E, O> {
    game: G,
    evaluator: E,
    ordering: O,
}

impl<G, E> Evaluation<G, NoDice> for E
where
    G: Game<Position: Clone + Send> + Clone + Send + 'static,
    E: Evaluator<G> + Sync + 'static,
{
    fn drivers(self, game: G) -> Arc<dyn Drivers> {
        drivers(game, self.clone(), self)
    }
}

impl<G, E, O> Drivers for Compiled<G, E, O>
where
    G: Game<Position: Clone + Send> + Clone + Send + 'static,
    E: Evaluator<G> + Sync + 'static,
    O: Evaluator<G> + Sync + 'static,
{
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let game = self.game.clone();
        let evaluator = self.evaluator.clone();

        Ok(match driver {
            Driver::Best { threads, memory_mb } => {
                // Reductions alone gain strength in most games, and keep every proof.
                let pruning = alphabeta::Pruning::default().reductions(true);
                let mut options = alphabeta::Options::default().pruning(pruning);
                options.table_mb = memory_mb.unwrap_or(options.table_mb);
                return self.engine(Driver::AlphaBeta(options.threads(threads)));
            }
            Driver::AlphaBeta(options) => {
                Box::new(alphabeta::Searcher::new(game, evaluator, options)?)
            }
            Driver::Solve(options) => {
                Box::new(solve::Solver::new(game, self.ordering.clone(), options)?)
            }
            Driver::Mcts(options) => Box::new(mcts::Searcher::new(game, Playouts, options)?),
            Driver::Expectiminimax(_) => return Err(driver.refusal("it has no dice")),
        })
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        let position = state.position()?;
        let mut evaluator = self.evaluator.clone();
        evaluator.reset(position);
        Some(evaluator.evaluate(position).into())
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<Table, Error> {
        let start = position_of::<G::Position, G::Move>(start)?.clone();
        retrograde::Table::build(&self.game, [start], options, limits, progress).map(Table::Exact)
    }
}

struct CompiledWithDice<G, F> {
    game: G,
    evaluate: Arc<F>,
}

impl<G, F> Evaluation<G, WithDice> for F
where
    G: DiceGame + Clone + Send + 'static,
    F: Fn(&G::Position) -> f64 + Send + Sync + 'static,
{
    fn drivers(self, game: G) -> Arc<dyn Drivers> {
        let evaluate = Arc::new(self);
        Arc::new(CompiledWithDice { game, evaluate })
    }
}

impl<G, F> Drivers for CompiledWithDice<G, F>
where
    G: DiceGame + Clone + Send + 'static,
    F: Fn(&G::Position) -> f64 + Send + Sync + 'static,
{
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let game = self.game.clone();
        let evaluate = Arc::clone(&self.evaluate);
        let evaluate = move |position: &G::Position| evaluate(position);

        Ok(match driver {
            Driver::Best { threads, .. } => {
                let options = expectiminimax::Options::default().threads(threads);
                let options = options.selection(expectiminimax::Selection::Star1);
                return self.engine(Driver::Expectiminimax(options));
            }
            Driver::Expectiminimax(options) => {
                Box::new(expectiminimax::DiceSearcher::new(game, evaluate, options)?)
            }
            Driver::Mcts(options) => Box::new(mcts::DiceSearcher::new(game, Playouts, options)?),
            Driver::AlphaBeta(_) | Driver::Solve(_) => return Err(driver.refusal("it has dice")),
        })
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        state.position().map(&*self.evaluate)
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<Table, Error> {
        let start = position_of::<G::Position, G::Move>(start)?.clone();
        retrograde::DiceTable::build(&self.game, [start], options, limits, progress)
            .map(Table::Expected)
    }
}

/// The drivers of a game whose evaluation knows nothing, so that MCTS plays it best.
struct Unevaluated(Arc<dyn Drivers>);

impl Drivers for Unevaluated {
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let Driver::Best { threads, memory_mb } = driver else {
            return self.0.engine(driver);
        };

        let mut options = mcts::Options::default().objective(Objective::Win);
        options.memory_mb = memory_mb.unwrap_or(options.memory_mb);
        self.0.engine(Driver::Mcts(options.threads(threads)))
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<Table, Error> {
        self.0.retrograde(start, options, limits, progress)
    }
}

/// A game with all that the toolkit needs: a name, a start and the drivers. Cloning one is cheap.
/// The [module](super) has an example.
#[derive(Clone)]
pub struct AnyGame {
    name: Arc<str>,
    start: State,
    drivers: Arc<dyn Drivers>,
    calibration: Arc<Calibration>,
}

impl AnyGame {
    /// `game` from `start`. Stored work knows it by `name`, so change that when the rules change.
    pub fn new<G: Notation<Dice>, Dice: 'static>(
        name: &str,
        game: G,
        start: G::Position,
        evaluation: impl Evaluation<G, Dice>,
    ) -> AnyGame {
        let drivers = evaluation.drivers(game.clone());
        AnyGame::from_parts(name, State::new(game, start), drivers)
    }

    /// [`AnyGame::new`] for a game that has only its rules, which MCTS then plays.
    pub fn from_rules<G: Notation<Dice> + Blind<Dice>, Dice: 'static>(
        name: &str,
        game: G,
        start: G::Position,
    ) -> AnyGame {
        let drivers = game.clone().blind_drivers();
        AnyGame::from_parts(name, State::new(game, start), drivers)
    }

    /// A game whose `drivers` take the positions of `start`'s game.
    pub fn from_parts(name: &str, start: State, drivers: Arc<dyn Drivers>) -> AnyGame {
        AnyGame {
            name: name.into(),
            start,
            drivers,
            calibration: Arc::default(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its games usually start.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// What makes its engines.
    pub fn drivers(&self) -> &Arc<dyn Drivers> {
        &self.drivers
    }

    /// A new engine for it.
    pub fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        self.drivers.engine(driver)
    }

    /// The state that is displayed as `text`.
    pub fn parse_position(&self, text: &str) -> Result<State, Error> {
        let parsed = self.start.node().parse_position(oihan_text::trimmed(text));
        self.start.check()?;

        let state = parsed.map_err(Error::InvalidText)?;
        state.check()?;
        Ok(state)
    }

    /// The state of one of the game's own positions, unless `position` has another type.
    pub fn state_of(&self, position: &dyn Any) -> Option<State> {
        self.start.node().with_position(position)
    }

    /// Whether each turn starts with a roll.
    pub fn has_dice(&self) -> bool {
        self.start.node().traits().has_dice
    }

    /// Whether its moves and positions have words of their own.
    pub fn has_notation(&self) -> bool {
        self.start.node().traits().has_notation
    }

    /// No final score is farther from zero than this.
    pub fn max_score(&self) -> i32 {
        self.start.node().traits().max_score
    }

    /// What the player who starts is called, and the other.
    pub fn player_names(&self) -> [&str; 2] {
        self.start.node().player_names()
    }

    pub(super) fn calibration(&self) -> &Calibration {
        &self.calibration
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyGame({:?})", self.name)
    }
}

/// Any game, as one that can be searched with no evaluation.
pub trait Blind<Dice>: Playable<Dice> {
    /// Drivers to which every unfinished position looks level.
    fn blind_drivers(self) -> Arc<dyn Drivers>;
}

impl<G: Game<Position: Clone + Send> + Clone + Send + 'static> Blind<NoDice> for G {
    fn blind_drivers(self) -> Arc<dyn Drivers> {
        let level = |_: &<G as Game>::Position| 0;
        Arc::new(Unevaluated(Evaluation::<G, NoDice>::drivers(level, self)))
    }
}

impl<G: DiceGame + Clone + Send + 'static> Blind<WithDice> for G {
    fn blind_drivers(self) -> Arc<dyn Drivers> {
        let level = |_: &<G as DiceGame>::Position| 0.0;
        Arc::new(Unevaluated(Evaluation::<G, WithDice>::drivers(level, self)))
    }
}
