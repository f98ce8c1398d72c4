//! A Python game's moves and states as text.

use oihan::arena::search::Notation;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::interpreter;
use crate::search::game::PythonGame;
use crate::search::methods::{Methods, call};
use crate::search::node::{Move, Position};
use crate::search::rules::Rules;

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
        let text = self.ask(|rules| {
            let write = &words(&rules.methods).write_move;
            let mv = &rules.edge(position, mv)?.object;
            interpreter::attach(|py| {
                call(write.bind(py), [position.state.bind(py), mv.bind(py)])?.extract()
            })
        });
        text.unwrap_or_default()
    }

    fn write_position(&self, position: &Position) -> String {
        let text = self.ask(|rules| {
            let write = &words(&rules.methods).write_position;
            interpreter::attach(|py| call(write.bind(py), [position.state.bind(py)])?.extract())
        });
        text.unwrap_or_default()
    }

    /// A client's bad text must not end the server, whatever it makes the game raise.
    fn parse_position(&self, text: &str) -> Result<Position, String> {
        let parsed = self.ask(|rules| {
            interpreter::attach(|py| match parse(py, rules, text) {
                Err(error) if !error.is_instance_of::<PyException>(py) => Err(error),
                parsed => Ok(parsed.map_err(|error| error.to_string())),
            })
        });
        parsed.unwrap_or_else(|| Err("the game has failed".into()))
    }
}

fn parse(py: Python<'_>, rules: &Rules, text: &str) -> PyResult<Position> {
    let parse = words(&rules.methods).parse_position.bind(py);
    let position = rules.position(&call(parse, [text.into_pyobject(py)?.as_any()])?)?;

    // A state that the rules cannot take is refused here too.
    if rules.outcome(&position)?.is_none() {
        rules.move_list(&position, 0)?;
    }
    Ok(position)
}
