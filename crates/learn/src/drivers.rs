//! A model as the evaluation of an [`AnyGame`](oihan_search::any::AnyGame).

use std::any::Any;
use std::sync::Arc;

use oihan_search::any::{
    self, Analysis, Board, Driver, Drivers, Engine, Evaluation, Progress, State, Tree,
};
use oihan_search::{DiceGame, Error, Features, Game, Limits, NoDice, Playable, Stop, WithDice};
use oihan_search::{alphabeta, mcts, retrograde};

use crate::value::Scale;
use crate::{Evaluator, Model, UNITS_PER_LOGIT};

/// Any game with [`Features`], as one that can be searched with a model.
pub trait Modelled<Dice>: Features<Dice> {
    /// A searcher that uses the `evaluator`.
    fn engine(evaluator: Evaluator<Self, Dice>, driver: Driver) -> Result<Box<dyn Engine>, Error>;
}

impl<G> Modelled<NoDice> for G
where
    G: Game<Position: Clone + Send> + Features,
    G: Playable<Position = <G as Game>::Position, Move = <G as Game>::Move, Roll = NoDice>,
{
    fn engine(evaluator: Evaluator<G>, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let game = evaluator.game.clone();
        let scale = evaluator.scale();

        if let Driver::Mcts(options) = driver {
            let evaluator = evaluator.objective(options.objective);
            return Ok(Box::new(mcts::Searcher::new(game, evaluator, options)?));
        }

        let driver = match driver {
            Driver::Best { threads, memory_mb } => {
                let mut options = alphabeta::Options::default().pruning(pruning(scale));
                options.table_mb = memory_mb.unwrap_or(options.table_mb);
                Driver::AlphaBeta(options.threads(threads))
            }
            other => other,
        };
        let engine = any::drivers(game, evaluator.clone(), evaluator).engine(driver)?;
        Ok(Box::new(InPoints { engine, scale }))
    }
}

/// A model's units mean the same in every game, so one futility margin serves all that are only won
/// or lost, and one all that have margins of victory.
fn pruning(scale: Scale) -> alphabeta::Pruning {
    alphabeta::Pruning::all(match scale {
        Scale::Linear(_) => 100,
        Scale::Squashed(_) => 30,
    })
}

impl<G> Modelled<WithDice> for G
where
    G: DiceGame + Features<WithDice>,
    G: Playable<WithDice, Position = <G as DiceGame>::Position>,
    G: Playable<WithDice, Move = <G as DiceGame>::Move, Roll = <G as DiceGame>::Roll>,
{
    fn engine(evaluator: Evaluator<G, WithDice>, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        let game = evaluator.game.clone();
        if let Driver::Mcts(options) = driver {
            let evaluator = evaluator.objective(options.objective);
            return Ok(Box::new(mcts::DiceSearcher::new(game, evaluator, options)?));
        }
        Evaluation::<G, WithDice>::drivers(evaluator.into_function(), game).engine(driver)
    }
}

/// Alpha-beta or the solver, with its estimates as the final scores that they expect.
struct InPoints {
    engine: Box<dyn Engine>,
    scale: Scale,
}

fn in_points(mut analysis: Analysis, scale: Scale) -> Analysis {
    if analysis.bounds.is_some() {
        return analysis;
    }

    for line in analysis.lines.iter_mut().filter(|line| !line.proved) {
        if let Some(estimate) = line.score.estimate() {
            line.value = scale.score_of_logit(estimate as f32 / UNITS_PER_LOGIT as f32);
            if let Scale::Linear(unit) = scale {
                line.expectation = Some(0.5 + 0.5 * line.value / f64::from(unit));
            }
        }
    }
    analysis.value = analysis.lines.first().map(|line| line.value);
    analysis
}

impl Engine for InPoints {
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let scale = self.scale;
        let mut progress = |so_far: &Analysis| progress(&in_points(so_far.clone(), scale));
        let found = self.engine.think(board, limits, lines, &mut progress)?;
        Ok(in_points(found, scale))
    }

    fn reset(&mut self, seed: u64) {
        self.engine.reset(seed);
    }

    fn tree(&self) -> Option<Box<dyn Tree>> {
        self.engine.tree()
    }

    fn perform(&mut self, board: &Board, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        self.engine.perform(board, task, stop)
    }
}

/// A game's `drivers`, able to take a model too: by [`Model::playing`], or as the arena's `model=`.
pub fn taking_models<G: Modelled<Dice>, Dice: 'static>(
    game: G,
    drivers: Arc<dyn Drivers>,
) -> Arc<dyn Drivers> {
    Arc::new(TakingModels {
        game,
        drivers,
        evaluator: None,
    })
}

struct TakingModels<G, Dice> {
    game: G,
    drivers: Arc<dyn Drivers>,
    evaluator: Option<Evaluator<G, Dice>>,
}

impl<G: Modelled<Dice>, Dice: 'static> Drivers for TakingModels<G, Dice> {
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        match &self.evaluator {
            Some(evaluator) => G::engine(evaluator.clone(), driver),
            None => self.drivers.engine(driver),
        }
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        match &self.evaluator {
            Some(evaluator) => evaluator.clone().value(state.position()?).ok(),
            None => self.drivers.evaluate(state),
        }
    }

    fn with_model(&self, model: &dyn Any) -> Result<Arc<dyn Drivers>, Error> {
        let model: Option<&Model> = model.downcast_ref();
        let model = model.ok_or(Error::InvalidOption("that is not a model".into()))?;
        Ok(Arc::new(TakingModels {
            game: self.game.clone(),
            drivers: Arc::clone(&self.drivers),
            evaluator: Some(model.evaluator(self.game.clone())?),
        }))
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<any::Table, Error> {
        self.drivers.retrograde(start, options, limits, progress)
    }
}
