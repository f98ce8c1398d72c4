//! The game behind `oihan.baso.Board`.

use oihan::baso::{self as rules, Board, DrawRules};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

use super::moves::Move;
use super::variant::BasoVariant;
use crate::arguments::{Whole, whole};
use crate::errors::{OrRaise, Raise};
use crate::interpreter;
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count};

/// A count to this depth takes no more than a few milliseconds, in any variant.
const QUICK_PERFT_DEPTH: u32 = 2;

#[pyclass(eq, from_py_object, module = "oihan._native")]
#[derive(Clone, PartialEq)]
pub struct BasoBoard(pub Board);

#[pymethods]
impl BasoBoard {
    #[new]
    #[pyo3(signature = (fen, *, variant, repetitions, quiet_plies))]
    fn new(
        fen: Option<&str>,
        variant: &BasoVariant,
        repetitions: Option<Whole>,
        quiet_plies: Option<Whole>,
    ) -> PyResult<BasoBoard> {
        let repetitions = whole(repetitions, "repetitions")?;
        let quiet_plies = whole(quiet_plies, "quiet_plies")?;
        let rules = DrawRules::new(repetitions, quiet_plies).or_raise()?;

        let start = match fen {
            Some(fen) => variant.0.position(fen).or_raise()?,
            None => variant.0.start(),
        };
        Ok(BasoBoard(Board::new(start, rules)))
    }

    fn copy(&self) -> BasoBoard {
        self.clone()
    }

    fn fen(&self) -> String {
        self.0.position().fen()
    }

    fn start_fen(&self) -> String {
        self.0.start().fen()
    }

    fn variant(&self) -> BasoVariant {
        BasoVariant(self.0.variant().clone())
    }

    fn repetitions(&self) -> Option<u32> {
        self.0.rules().repetitions()
    }

    fn quiet_plies(&self) -> Option<u32> {
        self.0.rules().quiet_plies()
    }

    fn turn<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.position().turn().to_python(py)
    }

    fn moves(&self) -> Vec<Move> {
        self.0.moves().iter().copied().map(Move).collect()
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves().into_iter().map(Move).collect()
    }

    fn push(&mut self, r#move: &Move) -> PyResult<()> {
        self.0.push(r#move.0).or_raise()
    }

    fn pop(&mut self) -> Option<Move> {
        self.0.pop().map(Move)
    }

    fn outcome<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        // Python code may let another thread run, which could not push to a borrowed board.
        let outcome = this.borrow().0.outcome();
        outcome.to_python(this.py())
    }

    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pieces = PyDict::new(py);
        for square in self.0.variant().rules().each_square() {
            if let Some((colour, piece)) = self.0.position().piece_on(square) {
                pieces.set_item(square.to_string(), piece.letter(colour))?;
            }
        }
        Ok(pieces)
    }

    fn perft(this: &Bound<'_, Self>, depth: Whole, controls: &Controls) -> PyResult<Option<u64>> {
        let position = this.borrow().0.position().clone();
        let depth = depth.get("depth")?;

        let count = controls.run_if_long(this.py(), depth > QUICK_PERFT_DEPTH, |job| {
            let report = |done, total| job.report(Count { done, total });
            position.perft_until(depth, || job.stop.is_stopped(), report)
        })?;
        count.or_raise()
    }

    fn diagram(&self) -> String {
        self.0.position().to_string()
    }

    fn svg(&self, moves: Vec<PyRef<'_, Move>>) -> PyResult<String> {
        let position = self.0.position();
        let arrows: Vec<rules::Move> = moves.iter().map(|arrow| arrow.0).collect();

        // An arrow need not be a legal move, but it must be on the board.
        for &arrow in &arrows {
            if let Err(error @ rules::Error::InvalidMove(_)) = position.try_play(arrow) {
                return Err(error.raise());
            }
        }
        Ok(rules::svg(position, &arrows))
    }
}

/// A byte for each square of each plane of each board.
#[pyfunction]
pub fn piece_planes(boards: Vec<PyRef<'_, BasoBoard>>) -> PyResult<Vec<u8>> {
    let mut bytes = Vec::new();
    for board in boards {
        let planes = rules::piece_planes(board.0.position()).or_raise()?;
        let squares = planes.as_flattened().as_flattened();
        bytes.extend(squares.iter().map(|&is_there| is_there as u8));
    }
    Ok(bytes)
}

/// An `oihan.baso.Board`.
impl ToPython for Board {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let wrap = CLASS.import(py, "oihan.baso", "Board")?.getattr("_wrap")?;
        interpreter::call(&wrap, &PyTuple::new(py, [BasoBoard(self.clone())])?, None)
    }
}
