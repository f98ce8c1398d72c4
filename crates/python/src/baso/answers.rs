//! The Python forms of Baso Xake's values.

use oihan::baso::{Colour, Line, Outcome, Proof, Review, Score};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::values::{Object, ToPython, dataclass, to_json, tuple};

/// Python has one integer for a score. A forced win is this, less its plies: above any estimate.
pub const WIN: i64 = 1_000_000;

fn as_integer(score: Score) -> i64 {
    if let Some(plies) = score.plies_to_win() {
        WIN - i64::from(plies)
    } else if let Some(plies) = score.plies_to_loss() {
        i64::from(plies) - WIN
    } else {
        score.estimate().map_or(0, i64::from)
    }
}

impl ToPython for Colour {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let member = match self {
            Colour::White => "WHITE",
            Colour::Black => "BLACK",
        };
        CLASS.import(py, "oihan.baso", "Colour")?.getattr(member)
    }
}

impl ToPython for Outcome {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            baso::Outcome {
                winner: self.winner.to_python(py)?,
                reason: self.reason.to_string(),
                result: self.result(),
            }
        )
    }
}

impl ToPython for Line {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            baso::Line {
                move: self.first_move().to_python(py)?,
                score: as_integer(self.score),
                pv: tuple(py, &self.pv)?,
                depth: self.depth,
                nodes: self.nodes,
                wdl: (self.wdl.win, self.wdl.draw, self.wdl.loss),
                win_in: self.score.plies_to_win(),
                loss_in: self.score.plies_to_loss(),
                time: self.elapsed.as_secs_f64(),
            }
        )
    }
}

impl ToPython for Proof {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        let win = match self {
            Proof::Win(_) => Some(true),
            Proof::NoWin => Some(false),
            _ => None,
        };
        let pv = match self {
            Proof::Win(line) => line.as_slice(),
            _ => &[],
        };

        dataclass!(
            py,
            baso::Proof {
                win: win,
                pv: tuple(py, pv)?,
            }
        )
    }
}

impl ToPython for Review {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            baso::Review {
                _json: to_json(self)?,
                _summary: self.to_string(),
                _html: self.to_html(),
            }
        )
    }
}
