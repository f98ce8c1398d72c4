//! The Python forms of the backgammon engine's answers.

use oihan::backgammon::{
    CubeAction, CubeDecision, Evaluation, Position, Probabilities, RankedPlay, Review,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyType};

use super::play::Play;
use crate::values::{Object, ToPython, dataclass, restored, to_json};

/// The fields of `oihan.backgammon.Probabilities`, which the other answers inherit.
pub fn probability_fields<'py>(
    py: Python<'py>,
    chances: &Probabilities,
) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item(intern!(py, "win"), chances.win)?;
    fields.set_item(intern!(py, "win_gammon"), chances.win_gammon)?;
    fields.set_item(intern!(py, "win_backgammon"), chances.win_backgammon)?;
    fields.set_item(intern!(py, "lose_gammon"), chances.lose_gammon)?;
    fields.set_item(intern!(py, "lose_backgammon"), chances.lose_backgammon)?;
    Ok(fields)
}

/// The fields of `oihan.backgammon.Evaluation`.
fn evaluation_fields<'py>(
    py: Python<'py>,
    evaluation: &Evaluation,
) -> PyResult<Bound<'py, PyDict>> {
    let fields = probability_fields(py, &evaluation.probabilities)?;
    fields.set_item(intern!(py, "equity"), evaluation.equity)?;
    fields.set_item(
        intern!(py, "match_winning_chance"),
        evaluation.match_winning_chance,
    )?;
    fields.set_item(intern!(py, "plies"), evaluation.plies)?;
    fields.set_item(intern!(py, "std_error"), evaluation.std_error)?;
    fields.set_item(intern!(py, "trials"), evaluation.trials)?;
    Ok(fields)
}

impl ToPython for Evaluation {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::Evaluation {
                ..evaluation_fields(py, self)?
            }
        )
    }
}

/// A play with the position that it is made in, which its Python form needs.
#[derive(Clone)]
pub struct Choice {
    pub position: Position,
    pub play: oihan::backgammon::Play,
}

impl ToPython for Choice {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(Bound::new(py, Play::new(&self.position, self.play))?.into_any())
    }
}

/// Ranked plays with the position that they are made in.
#[derive(Clone)]
pub struct Ranking {
    pub position: Position,
    pub plays: Vec<RankedPlay>,
}

/// An empty `Ranking`.
pub fn new_ranking(py: Python<'_>) -> PyResult<Bound<'_, PyList>> {
    static RANKING: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    Ok(RANKING
        .import(py, "oihan.backgammon", "Ranking")?
        .call0()?
        .cast_into()?)
}

pub fn ranked_play_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static RANKED_PLAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    RANKED_PLAY.import(py, "oihan.backgammon", "RankedPlay")
}

impl ToPython for Ranking {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let list = new_ranking(py)?;
        let class = ranked_play_class(py)?;

        for ranked in &self.plays {
            let fields = evaluation_fields(py, &ranked.evaluation)?;
            fields.set_item(intern!(py, "play"), Play::new(&self.position, ranked.play))?;
            fields.set_item(intern!(py, "gap_std_error"), ranked.gap_std_error)?;
            list.append(restored(class, &fields)?)?;
        }
        Ok(list.into_any())
    }
}

impl ToPython for CubeDecision {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::CubeDecision {
                no_double: self.no_double,
                double_take: self.double_take,
                double_pass: self.double_pass,
                action: self.to_string(),
                should_double: self.action == CubeAction::Double,
                response: self.answer().map(|response| response.to_string()),
                match_winning_chances: self.match_winning_chances.map(<(f64, f64, f64)>::from),
                plies: self.plies,
                no_double_std_error: self.no_double_std_error,
                double_take_std_error: self.double_take_std_error,
                trials: self.trials,
                ..probability_fields(py, &self.probabilities)?
            }
        )
    }
}

impl ToPython for Review {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::Review {
                _json: to_json(self)?,
                _summary: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}
