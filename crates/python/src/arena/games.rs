//! The games that the arena plays.

use std::path::PathBuf;

use oihan::arena;
use oihan::arena::backgammon::Suite;
use oihan::arena::baso::{self, BasoXake};
use oihan::arena::search::Referee;
use pyo3::prelude::*;

use super::players::AnyPlayer;
use super::tournament::{Plan, Tournament};
use crate::arguments::{Flag, Whole, whole};
use crate::baso::board::BasoBoard;
use crate::baso::variant::BasoVariant;
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::search::any::HostedGame;
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count};

/// The arguments of an `oihan.arena.Referee`.
#[derive(FromPyObject)]
pub struct Conditions<'py> {
    name: Option<String>,
    starts: Option<String>,
    openings: Vec<Bound<'py, PyAny>>,
    thinking: Bound<'py, Limits>,
    random_plies: Option<Whole>,
    max_plies: Option<Whole>,
    adjudication: Option<String>,
    for_points: Flag,
}

#[pyfunction]
pub fn search_tournament(
    hosted: HostedGame,
    conditions: Conditions<'_>,
    players: Vec<AnyPlayer>,
    plan: &Plan,
) -> PyResult<Tournament> {
    let game = hosted.game();
    let board_at = |state| Ok(game.board_at(hosted.state(state)?));
    let book = conditions.openings.iter().map(board_at);

    let adjudication = conditions.adjudication.unwrap_or_default().parse();
    let mut referee = Referee::at(hosted.board.clone())
        .book(book.collect::<PyResult<_>>()?)
        .time_control(conditions.thinking.get().time_control()?)
        .adjudication(adjudication.or_raise()?);

    referee = match &conditions.name {
        Some(name) => referee.named(name),
        None => referee.labelled(game.name()),
    };
    if let Some(starts) = &conditions.starts {
        referee = referee.starts_known_as(starts);
    }
    if let Some(plies) = whole(conditions.random_plies, "random_plies")? {
        referee = referee.random_plies(plies);
    }
    if let Some(plies) = whole(conditions.max_plies, "max_plies")? {
        referee = referee.max_plies(plies);
    }
    if conditions.for_points.0 {
        referee = referee.for_points();
    }
    Tournament::new(referee, &hosted, &players, plan)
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
    let variant = &variant.0;
    let plies = whole(random_plies, "random_plies")?;
    let openings = match openings {
        None => baso::Openings::of(variant, plies),
        Some(Openings::File(path)) => {
            baso::Openings::load(variant, path, plies.unwrap_or_default())
        }
        Some(Openings::Boards(boards)) => {
            let boards = boards.into_iter().map(|board| board.0).collect();
            baso::Openings::new(boards, plies.unwrap_or_default())
                .and_then(|it| it.in_variant(variant))
        }
    };

    let mut game = BasoXake::new(thinking.time_control()?);
    game.openings = openings.or_raise()?;
    game.adjudication = adjudication.unwrap_or_default().parse().or_raise()?;
    Tournament::new(game.clone(), &game, &players, plan)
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
    Tournament::new(game.clone(), &game, &players, plan)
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

    let game = arena::backgammon::MatchOptions::default()
        .game()
        .or_raise()?;
    let entrant = player.entrant(&game, &game)?;

    let score = controls.run(py, |job| {
        suite.score(&entrant, &job.stop, |done| {
            job.report(Count { done, total })
        })
    })?;
    score.or_raise()?.to_python(py)
}
