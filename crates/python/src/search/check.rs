//! `oihan.search.check`.

use std::sync::Arc;

use oihan::Stop;
use oihan::search::{CheckOptions, Checked, Flaw, FlawKind, check_dice_while, check_while};
use pyo3::prelude::*;

use super::methods::{Methods, brief};
use super::node::Move;
use super::rules::Storing;
use super::searcher::{Attempt, Request, Searcher};
use crate::arguments::Whole;
use crate::errors::{InvalidGameError, Raise};
use crate::values::{Object, ToPython, dataclass};

/// A longer line is cut short in a message.
const MOST_TURNS_SHOWN: usize = 200;

#[pyfunction]
#[pyo3(signature = (methods, request, *, games, seed))]
pub fn search_check<'py>(
    py: Python<'py>,
    methods: Methods,
    request: Request<'py>,
    games: Whole,
    seed: Whole,
) -> Object<'py> {
    let options = CheckOptions::default()
        .games(games.get("games")?)
        .seed(seed.get("seed")?);

    // A remembered answer would hide a method that gives another the second time.
    let mut searcher = Searcher::new(py, methods, Storing::Nothing)?;
    if searcher.has_dice() {
        // The check knows an ending only by a whole score.
        searcher.use_whole_points();
    }

    let checked = searcher.run(&request, |_| Ok(()), |(), attempt| walk(attempt, &options))?;
    checked.to_python(py)
}

impl ToPython for Checked {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            search::Checked {
                wins: self.wins,
                losses: self.losses,
                draws: self.draws,
                unfinished: self.unfinished,
                plies: self.plies,
                states: self.positions,
            }
        )
    }
}

fn walk(attempt: &Attempt, options: &CheckOptions) -> PyResult<Checked> {
    let game = attempt.game;
    let stop = attempt.limits().stop;
    let goes_on = |so_far: &Checked| {
        attempt.report(|| Ok(*so_far));
        !stop.as_ref().is_some_and(Stop::is_stopped)
    };

    let result = if game.rules.has_dice() {
        check_dice_while(game, &attempt.root, options, goes_on)
            .map_err(|flaw| flaw.map(|turn| turn.mv))
    } else {
        check_while(game, &attempt.root, options, goes_on)
    };
    result.or_else(|flaw| match flaw.failure {
        Some(error) => Err(error.raise()),
        None => Err(InvalidGameError::new_err(explain(attempt, &flaw)?)),
    })
}

fn explain(attempt: &Attempt, flaw: &Flaw<Move>) -> PyResult<String> {
    let detail = match flaw.kind {
        FlawKind::SharedKey | FlawKind::MoveCount if attempt.game.rules.methods.key.is_none() => {
            "moves, play or outcome gave different answers for equal states"
        }
        FlawKind::SharedKey => {
            "key is equal for two states with different results or moves \
             (does it include the player to move?)"
        }
        FlawKind::MoveCount => {
            "key is equal for a finished and an unfinished state (does outcome count moves? \
             Put the count in the key, or give it as plies_to_limit)"
        }
        FlawKind::Unstable => {
            "moves, play, outcome or key gave another answer the second time \
             (does play change its state, or do equal states compare as different?)"
        }
        _ => &flaw.detail,
    };

    let lines = std::iter::once(&flaw.line).chain(&flaw.other_line);
    let places = lines.map(|line| in_words(attempt, line));
    let places: Vec<_> = places.collect::<PyResult<_>>()?;
    Ok(format!(
        "the game's {detail}, after {}",
        places.join(" and after ")
    ))
}

/// The moves as a list, each with its roll if there are dice.
fn in_words(attempt: &Attempt, line: &[Move]) -> PyResult<String> {
    let rules = &attempt.game.rules;
    let word = |object: &Py<PyAny>| brief(object.bind(attempt.py));

    let mut position = Arc::clone(&attempt.root);
    let mut turns = Vec::new();
    for &mv in line {
        let move_word = word(&rules.edge(&position, mv)?.object);
        turns.push(match rules.roll(&position, mv.roll)? {
            Some(roll) => format!("({}, {move_word})", word(&roll.object)),
            None => move_word,
        });
        position = rules.play(&position, mv)?;
    }
    if turns.len() > MOST_TURNS_SHOWN {
        let more = turns.len() - MOST_TURNS_SHOWN;
        turns.splice(MOST_TURNS_SHOWN.., [format!("and {more} more")]);
    }
    Ok(format!("[{}]", turns.join(", ")))
}
