//! The match behind `oihan.backgammon.Match`.

use std::path::PathBuf;

use oihan::backgammon::record::{Ending, Game, Turn, XgCube, XgPlay, load_positions};
use oihan::backgammon::{Action, Match, Player, Position};
use pyo3::prelude::*;

use super::answers::probability_fields;
use super::play::Play;
use crate::errors::OrRaise;
use crate::values::{Object, ToPython, dataclass, pair, tuple};

fn ending_name(ending: Ending) -> &'static str {
    match ending {
        Ending::BorneOff => "borne off",
        Ending::Passed => "passed",
        Ending::Resigned => "resigned",
        Ending::Forfeited => "forfeited",
        _ => "unfinished",
    }
}

struct XgPlayAt<'a>(&'a Position, &'a XgPlay);

impl ToPython for XgPlayAt<'_> {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let XgPlayAt(position, stored) = self;
        dataclass!(
            py,
            backgammon::XgPlay {
                play: Play::new(position, stored.play),
                equity: stored.equity,
                level: &stored.level,
                ..probability_fields(py, &stored.chances.into())?
            }
        )
    }
}

impl ToPython for XgCube {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::XgCube {
                no_double: self.no_double,
                double_take: self.double_take,
                double_pass: self.double_pass,
                level: &self.level,
                ..probability_fields(py, &self.chances.into())?
            }
        )
    }
}

impl ToPython for Turn {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let play = self
            .action
            .play()
            .map(|play| Play::new(&self.position, play));
        let fault = match &self.action {
            Action::IllegalPlay(play) => Some(&play.reason),
            _ => None,
        };
        let xg_plays = Vec::from_iter(self.xg.plays.iter().map(|it| XgPlayAt(&self.position, it)));

        dataclass!(
            py,
            backgammon::Turn {
                player: self.player.index(),
                position: self.position.to_python(py)?,
                action: self.action.name(),
                play: play,
                fault: fault,
                line: self.line,
                comment: &self.comment,
                xg_plays: tuple(py, &xg_plays)?,
                xg_cube: self.xg.cube.to_python(py)?,
            }
        )
    }
}

impl ToPython for Game {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::Game {
                score_before: pair(self.score_before),
                winner: self.winner.map(Player::index),
                points: self.points,
                ending: ending_name(self.ending),
                position: self.position.to_python(py)?,
                comment: &self.comment,
                turns: tuple(py, &self.turns)?,
            }
        )
    }
}

#[pyfunction]
pub fn read_positions(py: Python<'_>, path: PathBuf) -> Object<'_> {
    py.detach(|| load_positions(path)).or_raise()?.to_python(py)
}

#[pyclass(frozen, module = "oihan._native")]
pub struct MatchRecord(pub Match);

#[pymethods]
impl MatchRecord {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<MatchRecord> {
        py.detach(|| text.parse()).map(MatchRecord).or_raise()
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<MatchRecord> {
        py.detach(|| Match::from_bytes(data))
            .map(MatchRecord)
            .or_raise()
    }

    fn players(&self) -> (String, String) {
        self.0.players.clone().into()
    }

    fn length(&self) -> u16 {
        self.0.length
    }

    fn tags(&self) -> Vec<(String, String)> {
        self.0.tags.clone()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    fn score(&self) -> (u32, u32) {
        self.0.score().into()
    }

    fn winner(&self) -> Option<usize> {
        self.0.winner().map(Player::index)
    }

    fn games<'py>(&self, py: Python<'py>) -> Object<'py> {
        tuple(py, &self.0.games)
    }

    fn to_mat(&self) -> PyResult<String> {
        self.0.to_mat().or_raise()
    }

    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).or_raise()
    }
}
