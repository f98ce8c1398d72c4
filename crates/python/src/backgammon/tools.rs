//! The Python forms of a player's tools for studying a position.

use oihan::backgammon::{
    CubeAtScore, CubeByScore, CubeLevel, EffectivePips, MarketLoser, MarketLosers, PipCount,
    PlayedRoll, RollMap, TakePoint, TakePoints,
};
use pyo3::prelude::*;

use super::play::{Play, dice_numbers};
use super::position::Position;
use crate::values::{Object, ToPython, dataclass, tuple};

#[pyfunction]
pub fn effective_pips<'py>(py: Python<'py>, position: &Position) -> Object<'py> {
    py.detach(|| EffectivePips::new(&position.0)).to_python(py)
}

/// A map with the position that its plays are made in.
#[derive(Clone)]
pub struct MapOf {
    pub position: oihan::backgammon::Position,
    pub map: RollMap,
}

impl MapOf {
    fn roll<'py>(&self, py: Python<'py>, roll: &PlayedRoll) -> Object<'py> {
        dataclass!(
            py,
            backgammon::PlayedRoll {
                dice: dice_numbers(roll.dice),
                play: Play::new(&self.position, roll.play),
                equity: roll.equity,
                luck: roll.luck,
            }
        )
    }
}

impl ToPython for MapOf {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let rolls = self.map.rolls.iter().map(|roll| self.roll(py, roll));
        let rolls: Vec<_> = rolls.collect::<PyResult<_>>()?;

        dataclass!(
            py,
            backgammon::RollMap {
                equity: self.map.equity,
                rolls: PyTuple::new(py, rolls)?,
                _text: self.map.to_string(),
                _html: self.map.to_html(),
            }
        )
    }
}

impl ToPython for MarketLoser {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::MarketLoser {
                dice: dice_numbers(self.dice),
                reply: dice_numbers(self.reply),
                ways: self.ways,
                double_take: self.double_take,
            }
        )
    }
}

impl ToPython for MarketLosers {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::MarketLosers {
                share: self.share,
                sequences: tuple(py, &self.sequences)?,
                _text: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}

impl ToPython for CubeAtScore {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::CubeAtScore {
                away: self.away,
                opponent_away: self.opponent_away,
                verdict: &self.verdict,
                doubles: self.doubles,
                passes: self.passes,
                no_double: self.no_double,
                double_take: self.double_take,
            }
        )
    }
}

impl ToPython for CubeByScore {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::CubeByScore {
                scores: tuple(py, &self.scores)?,
                _text: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}

impl ToPython for TakePoint {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::TakePoint {
                dead_take_point: self.dead_take_point,
                live_take_point: self.live_take_point,
                gammon_value: self.gammon_value,
                backgammon_value: self.backgammon_value,
            }
        )
    }
}

impl ToPython for CubeLevel {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::CubeLevel {
                cube: self.cube,
                mover: self.mover.to_python(py)?,
                opponent: self.opponent.to_python(py)?,
            }
        )
    }
}

impl ToPython for TakePoints {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::TakePoints {
                cubes: tuple(py, &self.cubes)?,
                _text: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}

impl ToPython for PipCount {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::PipCount {
                pips: self.pips,
                mean_rolls: self.mean_rolls,
                effective_pips: self.effective_pips,
                wastage: self.wastage,
            }
        )
    }
}

impl ToPython for EffectivePips {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            backgammon::EffectivePips {
                mover: self.mover.to_python(py)?,
                opponent: self.opponent.to_python(py)?,
                _text: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}
