use oihan::baso::{self as rules, Board, DrawRules, Position};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{Options, OrRaise};
use crate::worker;

/// A Baso Xake move. `str(move)` is `e2e3`, or `e4e5w` with a promotion, and `Move(text)` reads the same.
#[pyclass(frozen, eq, ord, hash, module = "oihan.baso")]
#[derive(PartialEq, PartialOrd, Hash)]
pub struct Move(pub rules::Move);

#[pymethods]
impl Move {
    #[new]
    fn new(text: &str) -> PyResult<Move> {
        text.parse().map(Move).or_raise()
    }

    /// The square left, such as `e2`.
    #[getter(from_square)]
    fn origin(&self) -> String {
        self.0.from().to_string()
    }

    /// The square reached.
    #[getter]
    fn to_square(&self) -> String {
        self.0.to().to_string()
    }

    /// The animal that a pawn becomes, such as `wolf`, or `None`.
    #[getter]
    fn promotion(&self) -> Option<String> {
        self.0.promotion().map(|piece| piece.to_string())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Move>(), (self.0.to_string(),))
    }
}

/// Splits the count into parts small enough to stop between.
fn perft(position: &Position, depth: u32, stop: &oihan::Stop) -> Result<u64, rules::Error> {
    if !(4..=rules::MAX_PERFT_DEPTH).contains(&depth) {
        return position.perft(depth);
    }
    position
        .legal_moves()
        .into_iter()
        .take_while(|_| !stop.is_stopped())
        .map(|mv| perft(&position.play(mv), depth - 1, stop))
        .sum()
}

#[pyclass(eq, from_py_object, module = "oihan._native")]
#[derive(Clone, PartialEq)]
pub struct BasoBoard(pub Board);

#[pymethods]
impl BasoBoard {
    #[new]
    fn new(fen: Option<&str>, options: &Bound<'_, PyAny>) -> PyResult<BasoBoard> {
        let rules = DrawRules::new(
            Options(options).whole("repetitions")?,
            Options(options).whole("quiet_plies")?,
        )
        .or_raise()?;
        Ok(BasoBoard(Board::new(
            fen.map(str::parse)
                .transpose()
                .or_raise()?
                .unwrap_or_default(),
            rules,
        )))
    }

    fn copy(&self) -> BasoBoard {
        self.clone()
    }

    fn fen(&self) -> String {
        self.0.position().fen()
    }

    /// The starting FEN and the two draw rules.
    fn origin(&self) -> (String, Option<u32>, Option<u32>) {
        (
            self.0.positions()[0].fen(),
            self.0.rules().repetitions(),
            self.0.rules().quiet_plies(),
        )
    }

    fn turn(&self) -> usize {
        self.0.position().turn() as usize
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

    fn outcome(&self) -> Option<(Option<usize>, String, &'static str)> {
        self.0.outcome().map(|outcome| {
            (
                outcome.winner.map(|winner| winner as usize),
                outcome.reason.to_string(),
                outcome.result(),
            )
        })
    }

    fn pieces(&self) -> Vec<(String, char)> {
        let piece = |square: rules::Square| {
            self.0
                .position()
                .piece_on(square)
                .map(|(colour, piece)| (square.to_string(), piece.letter(colour)))
        };
        rules::bitboard::squares(u64::MAX)
            .filter_map(piece)
            .collect()
    }

    fn perft(slf: &Bound<'_, Self>, options: &Bound<'_, PyAny>) -> PyResult<u64> {
        let (position, options) = (*slf.borrow().0.position(), Options(options));
        let depth = options.whole("depth")?.unwrap_or(0);
        worker::run_if_long::<(), _>(depth > 3, &options, |stop, _| perft(&position, depth, stop))?
            .or_raise()
    }

    fn diagram(&self) -> String {
        self.0.position().to_string()
    }

    fn svg(&self, moves: Vec<PyRef<'_, Move>>) -> String {
        rules::svg(
            self.0.position(),
            &moves.iter().map(|mv| mv.0).collect::<Vec<_>>(),
        )
    }
}
