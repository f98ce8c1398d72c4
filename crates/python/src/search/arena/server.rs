//! `oihan.arena.serve_ugi`.

use std::collections::VecDeque;
use std::io::{self, BufReader, LineWriter, Read, Write};
use std::sync::Arc;

use oihan::arena::search::Referee;
use oihan::protocols::ugi;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::failure::Failure;
use super::players::{OnException, entrant};
use super::referee::arena_game;
use crate::arena::players::AnyPlayer;
use crate::errors::OrRaise;
use crate::interpreter;
use crate::search::game::PythonGame;
use crate::search::methods::{Methods, call};
use crate::search::node::Position;

/// The protocol's scores are in hundredths.
const SCORE_PER_UNIT: f64 = 100.0;

/// `read()` gives the next line's bytes, or none at the end, and `write(bytes)` sends whole lines.
#[pyfunction]
pub fn serve_ugi(
    methods: Methods,
    start: Bound<'_, PyAny>,
    player: AnyPlayer,
    read: Py<PyAny>,
    write: Py<PyAny>,
) -> PyResult<()> {
    let py = start.py();
    let game = arena_game(py, methods)?;
    let start = game.rules.position(&start)?;

    // The player's game fails apart from the server's own, whose failure is the end.
    let searched = PythonGame::on_scale(Arc::clone(&game.rules), Arc::clone(&game.scale));
    let home = referee(&searched, &start);
    let entrant = entrant(&home, &player, &searched.failure, OnException::Print)?;

    let referee = referee(&game, &start);
    let failure = &game.failure;
    let input = BufReader::new(Stream::new(read, failure));
    let output = LineWriter::new(Stream::new(write, failure));
    failure.raise_from(|| {
        py.detach(|| ugi::serve(referee, &entrant, input, output))
            .or_raise()
    })
}

fn referee(game: &PythonGame, start: &Position) -> Referee<PythonGame> {
    let asked = game.clone();
    let evaluate = move |position: &Position| {
        let estimate = asked.ask(|rules| rules.estimate(position));
        (SCORE_PER_UNIT * estimate.unwrap_or(0.0)) as i32
    };
    Referee::new(game.clone(), Arc::clone(start))
        .evaluator(evaluate)
        .with_notation()
}

/// A Python function as a file. Waiting inside Python lets Ctrl-C through.
struct Stream {
    function: Py<PyAny>,
    unread: VecDeque<u8>,
    failure: Failure,
}

impl Stream {
    fn new(function: Py<PyAny>, failure: &Failure) -> Stream {
        Stream {
            function,
            unread: VecDeque::new(),
            failure: failure.clone(),
        }
    }

    fn with_function<R>(
        &self,
        work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<R>,
    ) -> io::Result<R> {
        if self.failure.is_set() {
            return Err(io::ErrorKind::Other.into());
        }
        interpreter::attach(|py| work(self.function.bind(py))).map_err(|exception| {
            self.failure.record(exception);
            io::ErrorKind::Other.into()
        })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            let line: Vec<u8> = self.with_function(|read| call(read, [])?.extract())?;
            self.unread = line.into();
        }
        self.unread.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_function(|write| {
            call(write, [PyBytes::new(write.py(), bytes).as_any()])?;
            Ok(bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
