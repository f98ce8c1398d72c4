//! `oihan.search.mcts`.

use oihan::learn;
use oihan::search::any::Engine;
use oihan::search::mcts::{self, DiceSearcher, Evaluator, Leaf, Objective, Options};
use oihan::search::{Error, Features, NoDice, WithDice};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::game::PythonGame;
use super::methods::{Interval, call};
use super::node::{Move, Position};
use super::report::{Choice, Report};
use super::searcher::{Attempt, Request, Searcher};
use super::tree::KeptTree;
use crate::arguments::{Real, Whole};
use crate::errors::{OrRaise, invalid_dice, invalid_option};
use crate::interpreter;
use crate::values::{Object, ToPython, dataclass};

/// The options as arguments.
#[derive(FromPyObject)]
pub struct Settings {
    seed: Whole,
    exploration: Real,
    batch: Whole,
    playout_plies: Whole,
    objective: String,
}

impl Settings {
    pub fn options(&self) -> PyResult<Options> {
        let objective = match self.objective.as_str() {
            "score" => Objective::Score,
            "win" => Objective::Win,
            _ => return Err(invalid_option("objective must be 'score' or 'win'")),
        };

        Ok(Options::default()
            .seed(self.seed.get("seed")?)
            .exploration(self.exploration.0)
            .batch(self.batch.get("batch")?)
            .playout_plies(self.playout_plies.get("playout_plies")?)
            .objective(objective))
    }
}

#[pyfunction]
#[pyo3(signature = (searcher, request, settings, *, roll))]
pub fn search_mcts<'py>(
    py: Python<'py>,
    searcher: &mut Searcher,
    request: Request<'py>,
    settings: Settings,
    roll: Option<Bound<'py, PyAny>>,
) -> Object<'py> {
    let options = settings.options()?;
    let report = if searcher.has_dice() {
        with_dice(searcher, &request, &options, roll.as_ref())
    } else {
        without_dice(searcher, &request, &options)
    };
    report?.to_python(py)
}

fn without_dice(searcher: &mut Searcher, request: &Request, options: &Options) -> PyResult<Report> {
    searcher.run(
        request,
        |game| {
            let evaluator = Batches::new(game, options).or_raise()?;
            mcts::Searcher::new(game.clone(), evaluator, options.clone()).or_raise()
        },
        |searcher, attempt| {
            let describe = |found: &_| describe(attempt, options, found);
            let progress = |so_far: &_| attempt.report(|| describe(so_far));

            let found =
                searcher.search(&attempt.root, &attempt.earlier, &attempt.limits(), progress);
            describe(&found.or_raise()?)
        },
    )
}

fn with_dice(
    searcher: &mut Searcher,
    request: &Request,
    options: &Options,
    roll: Option<&Bound<'_, PyAny>>,
) -> PyResult<Report> {
    searcher.run(
        request,
        |game| {
            let evaluator = Batches::new(game, options).or_raise()?;
            DiceSearcher::new(game.clone(), evaluator, options.clone()).or_raise()
        },
        |searcher, attempt| {
            let Some(roll) = attempt.game.find_roll(&attempt.root, roll)? else {
                return Err(invalid_dice(
                    "a move comes after the roll, so mcts needs roll=",
                ));
            };
            let describe = |found: &_| describe(attempt, options, found);
            let progress = |so_far: &_| attempt.report(|| describe(so_far));

            let found = searcher.search(&attempt.root, roll, &attempt.limits(), progress);
            describe(&found.or_raise()?)
        },
    )
}

/// The tree that [`search_mcts`] has left in the `searcher`.
#[pyfunction]
pub fn mcts_tree(searcher: &mut Searcher, settings: Settings) -> PyResult<KeptTree> {
    let points = searcher.points_per_score();
    let mean_points = if settings.options()?.objective == Objective::Win {
        1.0
    } else {
        points
    };

    let tree = match searcher.has_dice() {
        true => searcher
            .kept::<DiceSearcher<PythonGame, Batches<u32>>>()
            .and_then(Engine::tree),
        false => searcher
            .kept::<mcts::Searcher<PythonGame, Batches<NoDice>>>()
            .and_then(Engine::tree),
    };
    let tree = tree.ok_or_else(|| invalid_option("a tree needs a board that can be copied"))?;
    Ok(KeptTree {
        tree: tree.into(),
        points,
        mean_points,
    })
}

/// The same search for the toolkit.
pub fn engine(game: PythonGame, options: Options) -> Result<Box<dyn Engine>, Error> {
    Ok(if game.rules.has_dice() {
        let evaluator = Batches::new(&game, &options)?;
        Box::new(DiceSearcher::new(game, evaluator, options)?)
    } else {
        let evaluator = Batches::new(&game, &options)?;
        Box::new(mcts::Searcher::new(game, evaluator, options)?)
    })
}

fn describe(attempt: &Attempt, options: &Options, found: &mcts::Report<Move>) -> PyResult<Report> {
    let scale = &attempt.game.scale;
    if found.proved && !attempt.game.rules.has_dice() {
        scale.refine(found.value as i32);
    }

    let in_points = |value: f64, is_proved: bool| match options.objective {
        _ if is_proved && !attempt.game.rules.has_dice() => scale.outcomes(value as i32),
        Objective::Win if !is_proved => Interval::point(value),
        _ => Interval::point(scale.points(value)),
    };

    let choices = found.choices.iter().map(|choice| {
        let value = in_points(choice.value, choice.proved);
        Ok(Choice {
            pv: attempt.line_objects(&[choice.mv])?,
            value: value.least,
            proved: choice.proved && value.is_point(),
            visits: Some(choice.visits),
        })
    });

    let value = in_points(found.value, found.proved);
    Ok(Report {
        pv: attempt.line_objects(&found.pv)?,
        value: Some(value.least),
        proved: found.proved && value.is_point(),
        depth: found.depth,
        nodes: found.nodes,
        seconds: attempt.seconds(),
        choices: choices.collect::<PyResult<_>>()?,
        ..Report::default()
    })
}

/// A roll of either kind of game.
trait RollIndex: Copy {
    type Dice: Clone;

    fn index(self) -> u32;
}

impl RollIndex for u32 {
    type Dice = WithDice;

    fn index(self) -> u32 {
        self
    }
}

impl RollIndex for NoDice {
    type Dice = NoDice;

    fn index(self) -> u32 {
        match self {}
    }
}

/// The user's evaluator or model. Without one, every leaf is left to a playout.
#[derive(Clone)]
struct Batches<R: RollIndex> {
    game: PythonGame,
    model: Option<learn::Evaluator<PythonGame, R::Dice>>,
    objective: Objective,
}

/// What the Python package has made of the evaluator's answer for one leaf.
#[derive(FromPyObject)]
struct Opinion {
    value: Option<f64>,
    priors: Vec<f32>,
}

impl<R: RollIndex> Batches<R>
where
    PythonGame: Features<R::Dice>,
{
    fn new(game: &PythonGame, options: &Options) -> Result<Self, Error> {
        let model = game.model.as_ref().map(|it| it.evaluator(game.clone()));
        Ok(Batches {
            game: game.clone(),
            model: model.transpose()?.map(|it| it.objective(options.objective)),
            objective: options.objective,
        })
    }

    fn show<'py>(
        &self,
        py: Python<'py>,
        leaf: &Leaf<Position, Move, impl RollIndex>,
    ) -> Object<'py> {
        let rules = &self.game.rules;
        let position = &leaf.position;
        let roll = match leaf.roll {
            Some(roll) => rules.roll(position, roll.index())?,
            None => None,
        };
        let object = |&mv| Ok(&rules.edge(position, mv)?.object);
        let moves: Vec<_> = leaf.moves.iter().map(object).collect::<PyResult<_>>()?;

        dataclass!(
            py,
            search::Leaf {
                state: position.state.object(py)?,
                moves: PyList::new(py, moves)?,
                roll: roll.map(|roll| &roll.object),
            }
        )
    }

    fn consult(&self, leaves: &mut [Leaf<Position, Move, R>]) {
        let Some(evaluator) = &self.game.rules.methods.evaluator else {
            return;
        };

        let consult = |py: Python<'_>| {
            let shown = leaves.iter().map(|leaf| self.show(py, leaf));
            let shown = PyList::new(py, shown.collect::<PyResult<Vec<_>>>()?)?;
            call(evaluator.bind(py), [shown.as_any()])?.extract::<Vec<Opinion>>()
        };
        let opinions = self.game.ask(|_| interpreter::attach(consult));

        for (leaf, opinion) in leaves.iter_mut().zip(opinions.unwrap_or_default()) {
            leaf.priors = opinion.priors;
            leaf.value = opinion.value;
        }
    }
}

impl<R: RollIndex> Evaluator<Position, Move, R> for Batches<R>
where
    PythonGame: Features<R::Dice, Position = Position, Move = Move, Roll = R>,
{
    fn evaluate(&mut self, leaves: &mut [Leaf<Position, Move, R>]) {
        match &mut self.model {
            Some(model) => model.evaluate(leaves),
            None => self.consult(leaves),
        }

        if self.objective != Objective::Win {
            for value in leaves.iter_mut().filter_map(|leaf| leaf.value.as_mut()) {
                *value = self.game.scale.expected_score(*value);
            }
        }
    }
}
