//! A Python game's moves and states as text.

use oihan::arena::search::Notation;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::failure::caught;
use crate::search::escape::with_python;
use crate::search::game::PythonGame;
use crate::search::methods::{Methods, call};
use crate::search::node::{Move, Position};

/// The game's own methods, or the Python package's stand-ins.
#[derive(FromPyObject)]
pub struct Words {
    write_move: Py<PyAny>,
    write_position: Py<PyAny>,
    parse_position: Py<PyAny>,
}

fn words(methods: &Methods) -> &Words {
    let words = methods.words.as_ref();
    words.expect("the Python package gives every game in the arena its words")
}

impl Notation for PythonGame {
    fn write_move(&self, position: &Position, mv: Move) -> String {
        let write = &words(&self.rules.methods).write_move;
        let mv = &self.rules.edge(position, mv).object;
        with_python(|py| call(write.bind(py), [position.state.bind(py), mv.bind(py)])?.extract())
    }

    fn write_position(&self, position: &Position) -> String {
        let write = &words(&self.rules.methods).write_position;
        with_python(|py| call(write.bind(py), [position.state.bind(py)])?.extract())
    }

    /// A client's bad text must not end the server, whatever it makes the game raise.
    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let parse = &words(&self.rules.methods).parse_position;

        with_python(|py| {
            let parsed = caught(|| {
                let state = call(parse.bind(py), [text.into_pyobject(py)?.as_any()])?;
                let position = self.rules.position(&state)?;

                // A state that the rules cannot take is refused here too.
                oihan::search::final_value(self, &position);
                Ok(position)
            });

            match parsed {
                Err(error) if !error.is_instance_of::<PyException>(py) => Err(error),
                parsed => Ok(parsed.map_err(|error| error.to_string())),
            }
        })
    }
}
