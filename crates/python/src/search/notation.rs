//! A Python game's moves and states as text.

use oihan::search::{self, NoDice, Playable, WithDice};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::interpreter;
use crate::search::game::PythonGame;
use crate::search::methods::{brief, call};
use crate::search::node::{Move, Position};

/// The game's own methods, or the Python package's stand-ins.
#[derive(FromPyObject)]
pub struct Words {
    write_move: Py<PyAny>,
    write_position: Py<PyAny>,
    parse_position: Py<PyAny>,
    parse_move: Option<Py<PyAny>>,
    diagram: Option<Py<PyAny>>,
    player_names: [String; 2],
}

/// Which kind of game a Python game is taken for.
pub trait Kind: Sized
where
    PythonGame: Playable<Self>,
{
    fn index(roll: <PythonGame as Playable<Self>>::Roll) -> u32;
}

impl Kind for NoDice {
    fn index(roll: NoDice) -> u32 {
        match roll {}
    }
}

impl Kind for WithDice {
    fn index(roll: u32) -> u32 {
        roll
    }
}

impl PythonGame {
    fn words(&self) -> &Words {
        let words = self.rules.methods.words.as_ref();
        words.expect("the Python package gives every game in the toolkit its words")
    }

    fn write(&self, work: impl FnOnce(Python<'_>) -> PyResult<String>) -> String {
        self.ask(|_| interpreter::attach(work)).unwrap_or_default()
    }

    /// Bad text is no failure of the game, whatever it makes the game raise.
    fn parse<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, String> {
        let parsed = self.ask(|_| {
            interpreter::attach(|py| match work(py) {
                Err(error) if !error.is_instance_of::<PyException>(py) => Err(error),
                parsed => Ok(parsed.map_err(|error| error.to_string())),
            })
        });
        parsed.unwrap_or_else(|| Err("the game has failed".into()))
    }
}

impl<Dice: Kind> search::Notation<Dice> for PythonGame
where
    PythonGame: Playable<Dice, Position = Position, Move = Move, Roll: std::fmt::Debug>,
{
    fn write_move(&self, position: &Position, mv: Move) -> String {
        self.write(|py| {
            let mv = self.rules.edge(position, mv)?.object.bind(py);
            let write = self.words().write_move.bind(py);
            position
                .state
                .visit(py, |state| call(write, [state, mv]))?
                .extract()
        })
    }

    fn write_roll(&self, position: &Position, roll: Self::Roll) -> String {
        self.write(|py| {
            let roll = self.rules.roll(position, Dice::index(roll))?;
            let text = roll.map(|roll| brief(roll.object.bind(py)));
            Ok(text.unwrap_or_default().replace(char::is_whitespace, ""))
        })
    }

    fn write_position(&self, position: &Position) -> String {
        let write = &self.words().write_position;
        self.write(|py| {
            position
                .state
                .visit(py, |state| call(write.bind(py), [state]))?
                .extract()
        })
    }

    fn diagram(&self, position: &Position) -> String {
        let words = self.words();
        let draw = words.diagram.as_ref().unwrap_or(&words.write_position);
        self.write(|py| {
            position
                .state
                .visit(py, |state| call(draw.bind(py), [state]))?
                .extract()
        })
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        self.parse(|py| {
            let parse = self.words().parse_position.bind(py);
            let state = call(parse, [text.into_pyobject(py)?.as_any()])?;
            let position = self.rules.position(&state)?;

            // A state that the rules cannot take is refused here too.
            if self.rules.outcome(&position)?.is_none() {
                self.rules.move_list(&position, 0)?;
            }
            Ok(position)
        })
    }

    fn parse_move(&self, position: &Position, legal: &[Move], text: &str) -> Result<Move, String> {
        let Some(parse) = &self.words().parse_move else {
            // With no reason given, the state looks among the written moves.
            return Err(String::new());
        };

        let found = self.parse(|py| {
            let text = text.into_pyobject(py)?;
            let named = position
                .state
                .visit(py, |state| call(parse.bind(py), [state, text.as_any()]))?;
            for &mv in legal {
                if named.eq(&self.rules.edge(position, mv)?.object)? {
                    return Ok(Some(mv));
                }
            }
            Ok(None)
        })?;
        found.ok_or_else(|| format!("illegal move {}", oihan_files::quoted(text)))
    }

    fn player_names(&self) -> [&str; 2] {
        self.words().player_names.each_ref().map(String::as_str)
    }
}
