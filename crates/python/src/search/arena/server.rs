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

    let rules = Arc::clone(&game.rules);
    let evaluate = move |position: &Position| (SCORE_PER_UNIT * rules.estimate(position)) as i32;
    let start = game.rules.position(&start)?;
    let referee = Referee::new(game, start)
        .evaluator(evaluate)
        .with_notation();
    let entrant = entrant(&referee, &player, OnException::Print)?;

    let failure = Failure::default();
    let input = BufReader::new(Stream::new(read, &failure));
    let output = LineWriter::new(Stream::new(write, &failure));
    failure.raise_from(|| {
        py.detach(|| ugi::serve(referee, &entrant, input, output))
            .or_raise()
    })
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
