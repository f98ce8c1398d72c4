//! `oihan.arena.Referee`.

use std::sync::Arc;

use oihan::arena::search::{DiceReferee, Notation, Referee};
use oihan::arena::{Adjudication, Roster, TimeControl};
use pyo3::prelude::*;

use super::failure::Failure;
use super::players::{OnException, entrant};
use crate::arena::players::{AnyPlayer, Scripted};
use crate::arena::tournament::{Plan, Tournament};
use crate::arguments::{Flag, Whole, whole};
use crate::errors::OrRaise;
use crate::interpreter;
use crate::limits::Limits;
use crate::search::game::PythonGame;
use crate::search::methods::{Methods, brief};
use crate::search::node::Position;
use crate::search::rules::{Rules, Storing};
use crate::search::scale::Scale;

/// How the games are played.
#[derive(FromPyObject)]
pub struct Conditions<'py> {
    label: String,
    name: Option<String>,
    starts: String,
    start: Bound<'py, PyAny>,
    openings: Vec<Bound<'py, PyAny>>,
    thinking: Bound<'py, Limits>,
    random_plies: Option<Whole>,
    max_plies: Option<Whole>,
    for_points: Flag,
}

/// The game as the arena plays it, on a scale that never changes.
pub fn arena_game(py: Python<'_>, methods: Methods) -> PyResult<PythonGame> {
    let scale = Scale::whole_points(methods.max_score);
    let rules = Rules::new(py, methods, Storing::OutsidePlayouts)?;
    Ok(PythonGame::on_scale(Arc::new(rules), Arc::new(scale)))
}

#[pyfunction]
pub fn search_tournament(
    py: Python<'_>,
    methods: Methods,
    conditions: Conditions<'_>,
    players: Vec<AnyPlayer>,
    plan: &Plan,
) -> PyResult<Tournament> {
    let game = arena_game(py, methods)?;

    let failure = &game.failure;
    failure.raise_from(|| {
        if game.rules.has_dice() {
            tournament(dice_referee(&game, &conditions)?, &players, plan, failure)
        } else {
            tournament(referee(&game, &conditions)?, &players, plan, failure)
        }
    })
}

fn tournament<G: Scripted + Roster + Send>(
    referee: G,
    players: &[AnyPlayer],
    plan: &Plan,
    failure: &Failure,
) -> PyResult<Tournament> {
    let entrants = players
        .iter()
        .map(|player| entrant(&referee, player, failure, OnException::EndRun))
        .collect::<PyResult<_>>()?;

    Ok(Tournament::new(referee, entrants, plan)?.raising(failure.clone()))
}

fn referee(game: &PythonGame, conditions: &Conditions) -> PyResult<Referee<PythonGame>> {
    let position = |state| game.rules.position(state);
    let openings = conditions.openings.iter().map(position);

    let mut adjudication = Adjudication::default();
    adjudication.max_plies = whole(conditions.max_plies, "max_plies")?;

    let mut referee = Referee::new(game.clone(), position(&conditions.start)?)
        .evaluator(game.evaluator())
        .with_notation()
        .labelled(&conditions.label)
        .starts_known_as(&conditions.starts)
        .time_control(conditions.time_control()?)
        .adjudication(adjudication)
        .openings(openings.collect::<PyResult<Vec<_>>>()?);

    if let Some(name) = &conditions.name {
        referee = referee.named(name);
    }
    if let Some(plies) = whole(conditions.random_plies, "random_plies")? {
        referee = referee.random_plies(plies);
    }
    Ok(if conditions.for_points.0 {
        referee.for_points()
    } else {
        referee
    })
}

fn dice_referee(game: &PythonGame, conditions: &Conditions) -> PyResult<DiceReferee<PythonGame>> {
    let writer = game.clone();
    let write_turn = move |position: &Position, roll: u32, mv| {
        let rolled = writer.ask(|rules| {
            let rolled = rules.roll(position, roll)?;
            interpreter::attach(|py| Ok(rolled.map(|roll| brief(roll.object.bind(py)))))
        });
        format!(
            "{} {}",
            rolled.flatten().unwrap_or_default(),
            writer.write_move(position, mv)
        )
    };

    let mut referee = DiceReferee::new(game.clone(), game.rules.position(&conditions.start)?)
        .evaluator(game.expectation())
        .notation(write_turn)
        .labelled(&conditions.label)
        .starts_known_as(&conditions.starts)
        .time_control(conditions.time_control()?);

    if let Some(name) = &conditions.name {
        referee = referee.named(name);
    }
    if let Some(plies) = whole(conditions.max_plies, "max_plies")? {
        referee = referee.max_plies(plies);
    }
    if conditions.for_points.0 {
        referee = referee.for_points();
    }
    Ok(referee)
}

impl Conditions<'_> {
    fn time_control(&self) -> PyResult<TimeControl> {
        self.thinking.get().time_options().control().or_raise()
    }
}
