//! A Python game's `numbering`.

use oihan::search::Numbering;
use pyo3::prelude::*;

use super::game::PythonGame;
use super::methods::{Answer, call};
use super::node::{Facts, Node, Position};
use crate::interpreter;

/// What `oihan.search._numbering.Numbers` holds.
#[derive(FromPyObject)]
pub struct Numbers {
    count: u64,
    stage_ends: Vec<u64>,
    number_of: Py<PyAny>,
    position_of: Py<PyAny>,
}

impl PythonGame {
    fn numbers(&self) -> &Numbers {
        let numbers = self.rules.methods.numbering.as_ref();
        numbers.expect("only a game with numbers offers them")
    }
}

impl Numbering<Position> for PythonGame {
    fn count(&self) -> u64 {
        self.numbers().count
    }

    fn number_of(&self, position: &Position) -> Option<u64> {
        let number = |state: &Bound<PyAny>| {
            let answer = Answer::of("number_of", &self.numbers().number_of, state, &[])?;
            let number = answer.value.extract::<Option<u64>>();
            number.map_err(|_| answer.wrong_value("None or a whole number of zero or more"))
        };
        self.ask(|_| position.ask(number))?
    }

    fn position_of(&self, number: u64) -> Option<Position> {
        let position = |py: Python| {
            let state = call(
                self.numbers().position_of.bind(py),
                [number.into_pyobject(py)?.as_any()],
            )?;
            let held = (!state.is_none())
                .then(|| self.rules.hold(&state))
                .transpose()?;
            Ok(held.map(|state| Node::new(state, Facts::default())))
        };
        self.ask(|_| interpreter::attach(position))?
    }

    fn stage_ends(&self) -> Vec<u64> {
        self.numbers().stage_ends.clone()
    }
}
