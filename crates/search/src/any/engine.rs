//! Any searcher, and what it finds.

use std::any::type_name;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Board, State, Tree};
use crate::alphabeta::{self, Score};
use crate::callback::Progress;
use crate::{DiceGame, Error, Evaluator, Exact, Game, Limits, Stop, expectiminimax, mcts, solve};

/// An expected final score is given as a [`Score`] in hundredths.
const SCORE_PER_POINT: f64 = 100.0;

/// A move with its worth to the player who makes it.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Line {
    /// The play expected, as the actions of one state after another. It is never empty.
    pub pv: Vec<usize>,
    /// A forced result, or an estimate: in the evaluation's units from alpha-beta, and otherwise in
    /// hundredths of a point.
    pub score: Score,
    /// The final score that is forced or expected, or alpha-beta's estimate.
    pub value: f64,
    /// The expected result from 0 to 1, with a draw as a half, if the engine can tell it.
    pub expectation: Option<f64>,
    /// Whether the value is what perfect play gives.
    pub proved: bool,
    /// The plies looked ahead.
    pub depth: u32,
    /// The simulations that began with the move, in MCTS.
    pub visits: Option<u32>,
}

impl Line {
    /// A line with alpha-beta's kind of score.
    pub fn new(pv: Vec<usize>, score: Score, depth: u32) -> Line {
        let forced = score.final_score();
        Line {
            pv,
            score,
            value: forced.or(score.estimate()).unwrap_or(0).into(),
            expectation: forced.map(|points| f64::from(points > 0)),
            proved: false,
            depth,
            visits: None,
        }
    }

    /// A line that expects `value`, of which `scale` is the most.
    fn expecting(pv: Vec<usize>, value: f64, scale: i32, depth: u32) -> Line {
        let score = Score::from_estimate((SCORE_PER_POINT * value).round() as i32);
        Line {
            value,
            expectation: Some(0.5 + 0.5 * value / f64::from(scale)),
            ..Line::new(pv, score, depth)
        }
    }

    /// The same line, proved to end with the final score `points`.
    fn proved_at(self, points: i32) -> Line {
        let score = match self.score.final_score() {
            Some(_) => self.score,
            None => Exact::new(points).into(),
        };
        Line {
            score,
            value: points.into(),
            expectation: Some(0.5 + 0.5 * f64::from(points.signum())),
            proved: true,
            ..self
        }
    }
}

/// What an [`Engine`] has found, so far or at its end.
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Analysis {
    /// The best lines, best first. There are none before a roll, or where the solver has no move.
    pub lines: Vec<Line>,
    /// What the state is worth to the side to move, as in [`Line::value`]. An unfinished solve has
    /// none.
    pub value: Option<f64>,
    /// Whether that is what perfect play gives.
    pub proved: bool,
    /// The solver has proved that the value lies here.
    pub bounds: Option<RangeInclusive<i32>>,
    /// The plies looked ahead.
    pub depth: u32,
    /// The positions visited, or the simulations.
    pub nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

impl Analysis {
    /// An analysis that is worth what its first line is.
    pub fn new(lines: Vec<Line>, nodes: u64, elapsed: Duration) -> Analysis {
        let best = lines.first();
        Analysis {
            value: best.map(|line| line.value),
            proved: best.is_some_and(|line| line.proved),
            bounds: None,
            depth: best.map_or(0, |line| line.depth),
            lines,
            nodes,
            elapsed,
        }
    }

    /// The action to play.
    pub fn best_action(&self) -> Option<usize> {
        Some(self.lines.first()?.pv[0])
    }
}

/// Thinks about the boards of one game. Each driver's searcher is one.
pub trait Engine: Send {
    /// Searches the board's state for its best `lines`, keeping what it learns for the next search.
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error>;

    /// Forgets earlier searches, as before a new game. Any lots are then drawn from `seed`.
    fn reset(&mut self, seed: u64);

    /// A copy of the tree that the last search left. Only MCTS has one.
    fn tree(&self) -> Option<Box<dyn Tree>> {
        None
    }

    /// As [`Solver::perform`](solve::Solver::perform). Only a solver has such tasks.
    fn perform(&mut self, _board: &Board, _task: &[u8], _stop: &Stop) -> Result<Vec<u8>, Error> {
        Err(Error::InvalidOption("the engine is not a solver".into()))
    }
}

impl Engine for Box<dyn Engine> {
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        (**self).think(board, limits, lines, progress)
    }

    fn reset(&mut self, seed: u64) {
        (**self).reset(seed);
    }

    fn tree(&self) -> Option<Box<dyn Tree>> {
        (**self).tree()
    }

    fn perform(&mut self, board: &Board, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        (**self).perform(board, task, stop)
    }
}

/// The position of a state, if it is one of a game with these types.
pub(super) fn position_of<P: 'static, M: 'static>(state: &State) -> Result<&P, Error> {
    let position = state.position().filter(|_| state.moves::<M>().is_some());
    position.ok_or_else(|| {
        let why = format!("the engine is for a game of {}", type_name::<P>());
        Error::InvalidOption(why)
    })
}

/// A line as actions, unless the searcher has other rules than the state.
fn described<M: Eq + 'static>(state: &State, pv: &[M]) -> Result<Vec<usize>, Error> {
    let actions = state.actions_of(pv);
    if actions.is_empty() {
        let why = "the engine's move is illegal, so it has other rules than the board";
        return Err(Error::BrokenGame(why.into()));
    }
    Ok(actions)
}

impl<G: Game + Send + 'static, E: Evaluator<G>> Engine for alphabeta::Searcher<G, E>
where
    Self: Send,
{
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        if self.options().multipv != lines {
            self.set_options(self.options().clone().multipv(lines))?;
        }

        let state = board.state();
        let position = position_of::<_, G::Move>(state)?;
        let report = self.search(position, board.earlier(), limits, |so_far| {
            progress(&of_alphabeta(state, so_far)?)
        })?;
        of_alphabeta(state, &report)
    }

    fn reset(&mut self, _: u64) {
        self.clear();
    }
}

fn of_alphabeta<M: Eq + 'static>(
    state: &State,
    report: &alphabeta::Report<M>,
) -> Result<Analysis, Error> {
    let mut lines = Vec::new();
    for found in &report.lines {
        let line = Line::new(described(state, &found.pv)?, found.score, found.depth);
        lines.push(match report.proved_value() {
            Some(points) if lines.is_empty() => line.proved_at(points),
            _ => line,
        });
    }
    Ok(Analysis::new(lines, report.nodes, report.elapsed))
}

impl<G: Game + Send + 'static, E: Evaluator<G>> Engine for solve::Solver<G, E>
where
    Self: Send,
{
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        _lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let state = board.state();
        let position = position_of::<_, G::Move>(state)?;
        let report = self.solve(position, board.earlier(), limits, |so_far| {
            progress(&of_solve(state, so_far))
        })?;
        Ok(of_solve(state, &report))
    }

    fn perform(&mut self, board: &Board, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        let position = position_of::<_, G::Move>(board.state())?;
        self.perform(position, board.earlier(), task, stop)
    }

    fn reset(&mut self, _: u64) {
        self.clear();
    }
}

fn of_solve<M: Copy + Eq + 'static>(state: &State, report: &solve::Report<M>) -> Analysis {
    let pv = state.actions_of(&report.pv);
    let depth = pv.len() as u32;
    let exact = Exact {
        value: report.least,
        plies: report.plies,
    };
    let line = (!pv.is_empty()).then(|| Line::new(pv, exact.into(), depth));

    let lines = line.into_iter().map(|line| match report.value() {
        Some(points) => line.proved_at(points),
        None => line,
    });
    Analysis {
        value: report.value().map(f64::from),
        proved: report.proved,
        bounds: Some(report.least..=report.most),
        ..Analysis::new(lines.collect(), report.nodes, report.elapsed)
    }
}

impl<G, E> Engine for mcts::Searcher<G, E>
where
    G: Game<Position: Clone> + 'static,
    E: mcts::Evaluator<G::Position, G::Move>,
    Self: Send,
{
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let objective = self.options().objective;
        let describe = |report: &_| of_mcts(board, objective, lines, report);

        let position = position_of::<_, G::Move>(board.state())?;
        let progress = |so_far: &_| progress(&describe(so_far)?);
        describe(&self.search(position, board.earlier(), limits, progress)?)
    }

    fn reset(&mut self, seed: u64) {
        self.set_seed(seed);
    }

    fn tree(&self) -> Option<Box<dyn Tree>> {
        Some(Box::new(self.tree()))
    }
}

impl<G, E> Engine for mcts::DiceSearcher<G, E>
where
    G: DiceGame + 'static,
    E: mcts::Evaluator<G::Position, G::Move, G::Roll>,
    Self: Send,
{
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let state = board.state();
        let position = position_of::<_, G::Move>(state)?;
        let Some(roll) = state.roll() else {
            return Err(match state.final_score() {
                Some(_) => Error::GameOver,
                None => {
                    Error::InvalidOption("a move comes after the roll, which MCTS needs".into())
                }
            });
        };

        let objective = self.options().objective;
        let describe = |report: &_| of_mcts(board, objective, lines, report);
        let progress = |so_far: &_| progress(&describe(so_far)?);
        describe(&self.search(position, roll, limits, progress)?)
    }

    fn reset(&mut self, seed: u64) {
        self.set_seed(seed);
    }

    fn tree(&self) -> Option<Box<dyn Tree>> {
        Some(Box::new(self.tree()))
    }
}

fn of_mcts<M: Copy + Eq + 'static>(
    board: &Board,
    objective: mcts::Objective,
    most_lines: usize,
    report: &mcts::Report<M>,
) -> Result<Analysis, Error> {
    let scale = match objective {
        mcts::Objective::Win => 1,
        mcts::Objective::Score => board.game().max_score(),
    };

    let mut lines = Vec::new();
    for choice in report.choices.iter().take(most_lines) {
        let pv = match lines.is_empty() {
            true => described(board.state(), &report.pv)?,
            false => described(board.state(), &[choice.mv])?,
        };
        let line = Line {
            visits: Some(choice.visits),
            ..Line::expecting(pv, choice.value, scale, report.depth)
        };
        lines.push(match choice.proved {
            true => line.proved_at(choice.value as i32),
            false => line,
        });
    }

    Ok(Analysis {
        proved: report.proved,
        ..Analysis::new(lines, report.nodes, report.elapsed)
    })
}

/// After a roll, the depth limit counts the rolls beyond the move.
impl<G, F> Engine for expectiminimax::DiceSearcher<G, F>
where
    G: DiceGame + Send + 'static,
    F: Fn(&G::Position) -> f64 + Sync,
    Self: Send,
{
    fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let state = board.state();
        let position = position_of::<_, G::Move>(state)?;
        let Some(roll) = state.roll() else {
            let report = self.value(position, limits, |so_far| progress(&of_value(so_far)))?;
            return Ok(of_value(&report));
        };

        let describe = |report: &_| of_ranking(board, lines, report);
        let progress = |so_far: &_| progress(&describe(so_far)?);
        describe(&self.search(position, roll, limits, progress)?)
    }

    fn reset(&mut self, _: u64) {
        self.clear();
    }
}

fn of_value(report: &expectiminimax::Report<f64>) -> Analysis {
    Analysis {
        value: Some(report.result),
        proved: report.proved,
        depth: report.depth,
        ..Analysis::new(Vec::new(), report.nodes, report.elapsed)
    }
}

fn of_ranking<M: Copy + Eq + 'static>(
    board: &Board,
    most_lines: usize,
    report: &expectiminimax::Report<Vec<expectiminimax::Choice<M>>>,
) -> Result<Analysis, Error> {
    let mut lines = Vec::new();
    for choice in report.result.iter().take(most_lines) {
        let pv = described(board.state(), &[choice.mv])?;
        lines.push(Line {
            proved: choice.proved,
            ..Line::expecting(pv, choice.value, board.game().max_score(), choice.depth)
        });
    }

    Ok(Analysis {
        proved: report.proved,
        depth: report.depth,
        ..Analysis::new(lines, report.nodes, report.elapsed)
    })
}
