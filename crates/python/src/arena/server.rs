//! `oihan.arena.serve_ugi`.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use oihan::Stop;
use oihan::arena::search::{Referee, Turn};
use oihan::arena::{Fault, Player};
use oihan::protocols::ugi;
use oihan::search::any::AnyGame;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::players::AnyPlayer;
use crate::errors::{OrRaise, Raise};
use crate::interpreter;
use crate::search::any::HostedGame;
use crate::search::methods::call;

/// `read()` gives the next line's bytes, or none at the end, and `write(bytes)` sends a line.
#[pyfunction]
pub fn serve_ugi(
    py: Python<'_>,
    hosted: HostedGame,
    player: AnyPlayer,
    read: Py<PyAny>,
    write: Py<PyAny>,
) -> PyResult<()> {
    // The given start is what `startpos` means.
    let start = hosted.board.state().clone();
    let drivers = Arc::clone(hosted.game().drivers());
    let game = AnyGame::from_parts(hosted.game().name(), start, drivers);

    let entrant = player.entrant(&Referee::of(&game), &hosted)?;
    let entrant = entrant.wrapped(|inner| Ok(PrintingTracebacks(inner.start()?)));

    let input = BufReader::new(Stream(read, VecDeque::new()));
    let output = Stream(write, VecDeque::new());
    py.detach(|| ugi::serve_player(&game, &entrant, input, output))
        .or_raise()
}

/// The client hears only the message of an exception in a search, and the server goes on.
struct PrintingTracebacks(Box<dyn Player<Referee>>);

impl Player<Referee> for PrintingTracebacks {
    fn new_game(&mut self, seed: u64, stop: &Stop) -> Result<(), Fault> {
        self.0.new_game(seed, stop)
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<usize, Fault> {
        self.0.act(turn, stop).inspect_err(|fault| {
            if let Some(error) = fault.game_error() {
                Python::try_attach(|py| error.clone().raise().display(py));
            }
        })
    }
}

/// A Python function as a file, with what is left of the last line read. Waiting inside Python lets
/// Ctrl-C through, and its exceptions travel inside the I/O errors.
struct Stream(Py<PyAny>, VecDeque<u8>);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Stream(read, unread) = self;
        if unread.is_empty() {
            let line = interpreter::attach(|py| call(read.bind(py), [])?.extract::<Vec<u8>>());
            *unread = line.map_err(io::Error::other)?.into();
        }
        unread.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = interpreter::attach(|py| {
            call(self.0.bind(py), [PyBytes::new(py, bytes).as_any()])?;
            Ok(bytes.len())
        });
        written.map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
