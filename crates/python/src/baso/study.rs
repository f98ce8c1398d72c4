//! What is behind `oihan.baso.study`. Games and figures cross as JSON.

use oihan::arena::baso::study::{self, Character, Game};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use super::learning::BasoWeights;
use crate::arguments::Whole;
use crate::errors::{OrRaise, invalid_option};
use crate::values::to_json;

fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(invalid_option)
}

/// The games of one `kind` of play.
#[pyfunction]
pub fn study_games(
    py: Python<'_>,
    kind: &str,
    weights: &BasoWeights,
    nodes: Whole,
    seed: Whole,
) -> PyResult<String> {
    let (weights, nodes, seed) = (&weights.0, nodes.get("nodes")?, seed.get("seed")?);
    let games = py.detach(|| match kind {
        "pair" => study::play_pair(weights, nodes, seed).map(Vec::from),
        "thinned" => study::play_thinned(weights, nodes, seed).map(|game| vec![game]),
        _ => study::play_level(weights, nodes, seed).map(|game| vec![game]),
    });
    to_json(&games.or_raise()?)
}

/// One `kind` of figure from some games. A gain takes them two by two.
#[pyfunction]
pub fn study_figures(kind: &str, games: &str) -> PyResult<String> {
    let games: Vec<Game> = from_json(games)?;
    if games.len() < 2 {
        return Err(invalid_option("an estimate needs at least two games"));
    }

    match kind {
        "gain" => to_json(&study::gain(games.as_chunks().0)),
        "values" => to_json(&study::piece_values(&games)),
        _ => to_json(&Character::of(&games)),
    }
}

#[pyfunction]
pub fn study_faults(own: &str, usual: &str) -> PyResult<Vec<&'static str>> {
    Ok(from_json::<Character>(own)?.faults(&from_json(usual)?))
}
