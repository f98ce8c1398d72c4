//! The two shipped games in the arena.

use std::path::PathBuf;

use oihan::arena::backgammon::{Action, Backgammon, Suite};
use oihan::arena::baso::{BasoXake, Starts};
use oihan::arena::{self, Fault};
use oihan::backgammon::Position;
use oihan::baso::Move;
use pyo3::prelude::*;

use super::players::{AnyPlayer, Scripted};
use super::tournament::{Plan, Tournament};
use crate::arguments::{Flag, Whole, whole};
use crate::baso::board::BasoBoard;
use crate::baso::variant::BasoVariant;
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count};

impl Scripted for BasoXake {
    fn show<'py>(py: Python<'py>, turn: &Self::View) -> Object<'py> {
        turn.board.to_python(py)
    }

    fn parse(text: &str, _: &Self::View) -> Result<Move, Fault> {
        text.parse().map_err(Fault::new)
    }
}

impl Scripted for Backgammon {
    fn show<'py>(py: Python<'py>, position: &Position) -> Object<'py> {
        position.to_python(py)
    }

    fn parse(text: &str, position: &Position) -> Result<Action, Fault> {
        Action::parse(text, position).map_err(Fault::new)
    }
}

/// Baso Xake's openings as an argument.
#[derive(FromPyObject)]
pub enum Openings {
    File(PathBuf),
    Boards(Vec<BasoBoard>),
}

#[pyfunction]
#[pyo3(signature = (players, plan, *, variant, thinking, openings, random_plies, adjudication))]
pub fn baso_tournament(
    players: Vec<AnyPlayer>,
    plan: &Plan,
    variant: &BasoVariant,
    thinking: &Limits,
    openings: Option<Openings>,
    random_plies: Option<Whole>,
    adjudication: Option<&str>,
) -> PyResult<Tournament> {
    let mut options = arena::baso::MatchOptions::default();
    options.thinking = thinking.time_options();
    options.random_plies = whole(random_plies, "random_plies")?;
    options.adjudication = adjudication.unwrap_or_default().parse().or_raise()?;
    options.starts = match openings {
        None => Starts::Standard,
        Some(Openings::File(path)) => Starts::File(path),
        Some(Openings::Boards(boards)) => {
            Starts::Boards(boards.into_iter().map(|board| board.0).collect())
        }
    };

    let game = options.game(&variant.0).or_raise()?;
    let entrants = AnyPlayer::entrants(&players, &game)?;
    Tournament::new(game, entrants, plan)
}

#[pyfunction]
#[pyo3(signature = (players, plan, *, length, cube, jacoby, beavers, luck_adjusted))]
pub fn backgammon_tournament(
    players: Vec<AnyPlayer>,
    plan: &Plan,
    length: Option<Whole>,
    cube: Flag,
    jacoby: Flag,
    beavers: Flag,
    luck_adjusted: Flag,
) -> PyResult<Tournament> {
    let mut options = arena::backgammon::MatchOptions::default();
    options.length = whole(length, "length")?.unwrap_or(options.length);
    options.cube = cube.0;
    options.jacoby = jacoby.0;
    options.beavers = beavers.0;
    options.luck_adjusted = luck_adjusted.0;

    let game = options.game().or_raise()?;
    let entrants = AnyPlayer::entrants(&players, &game)?;
    Tournament::new(game, entrants, plan)
}

#[pyfunction]
pub fn score_suite<'py>(
    py: Python<'py>,
    path: PathBuf,
    player: AnyPlayer,
    controls: &Controls,
) -> Object<'py> {
    let suite = py.detach(|| Suite::load(path)).or_raise()?;
    let total = suite.positions().len();

    let game = arena::backgammon::MatchOptions::default().game();
    let entrant = player.entrant(&game.or_raise()?)?;

    let score = controls.run(py, |job| {
        suite.score(&entrant, &job.stop, |done| {
            job.report(Count { done, total })
        })
    })?;
    score.or_raise()?.to_python(py)
}
