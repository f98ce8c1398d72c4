//! What a Python game says to speed a search up, with a memory of the answers.

use std::sync::OnceLock;

use pyo3::prelude::*;

use super::methods::{self, Answer, brief};
use super::node::{Held, Move, MoveList, NOISY, Node, Position};
use super::rules::{Rules, listed_at};
use crate::errors::InvalidGameError;
use crate::interpreter;

/// What `oihan.search._hints.Hints` holds. Each has the name of a method of the search's `Game`.
#[derive(FromPyObject)]
pub struct HintMethods {
    pub promise: Option<Py<PyAny>>,
    pub noisy_moves: Option<Py<PyAny>>,
    gain: Option<Py<PyAny>>,
    is_threatened: Option<Py<PyAny>>,
    pass_: Option<Py<PyAny>>,
    move_class: Option<Py<PyAny>>,
    pub sensible_moves: Option<Py<PyAny>>,
    cutoff: Option<Py<PyAny>>,
    plies_left: Option<Py<PyAny>>,
    pub difficulty: Option<Py<PyAny>>,
    may_be_stuck: Option<Py<PyAny>>,
}

impl HintMethods {
    pub fn all(&self) -> impl Iterator<Item = &Py<PyAny>> {
        let all = [
            &self.promise,
            &self.noisy_moves,
            &self.gain,
            &self.is_threatened,
            &self.pass_,
            &self.move_class,
            &self.sensible_moves,
            &self.cutoff,
            &self.plies_left,
            &self.difficulty,
            &self.may_be_stuck,
        ];
        all.into_iter().flatten()
    }
}

/// One state's answers.
#[derive(Default)]
pub struct Hints {
    /// They are a list of their own, so that quiescence search need not ask for all the moves.
    noisy: OnceLock<MoveList>,
    /// The place of each of those among all the moves.
    noisy_places: OnceLock<Box<[u32]>>,
    gains: OnceLock<Box<[f64]>>,
    sensible_places: OnceLock<Box<[u32]>>,
    classes: OnceLock<Box<[u16]>>,
    is_threatened: OnceLock<bool>,
    plies_left: OnceLock<u32>,
    difficulty: OnceLock<f64>,
}

/// The game's `promise` for a move.
#[derive(Clone, Copy)]
pub struct Promise {
    pub value: f64,
    /// Where it lies among those of the state's moves, from 0 for the least to 1 for the greatest.
    pub standing: f32,
}

impl Node {
    fn hints(&self) -> &Hints {
        self.hints.get_or_init(Box::default)
    }
}

fn number(
    name: &'static str,
    method: &Py<PyAny>,
    state: &Bound<PyAny>,
    more: &[&Py<PyAny>],
) -> PyResult<f64> {
    let answer = Answer::of(name, method, state, more)?;
    answer.number(&answer.value, "a number")
}

/// The number that a `method` gives for each move of a list.
fn numbers(
    name: &'static str,
    method: &Py<PyAny>,
    state: &Bound<PyAny>,
    list: &MoveList,
) -> PyResult<Box<[f64]>> {
    let edges = list.edges.iter();
    edges
        .map(|edge| number(name, method, state, &[&edge.object]))
        .collect()
}

fn truth(name: &'static str, method: &Py<PyAny>, state: &Bound<PyAny>) -> PyResult<bool> {
    Answer::of(name, method, state, &[])?.value.is_truthy()
}

impl Rules {
    pub fn promise(&self, node: &Node, mv: Move) -> PyResult<Option<Promise>> {
        let Some(method) = &self.methods.hints.promise else {
            return Ok(None);
        };

        let list = self.move_list(node, mv.roll)?;
        let promises = node.recall::<Box<[_]>>(&list.promises, |state| {
            let values = numbers("promise", method, state, list)?;
            let mut levels = values.to_vec();
            levels.sort_by(f64::total_cmp);
            levels.dedup();

            let steps = (levels.len().max(2) - 1) as f32;
            let promise = |&value: &f64| Promise {
                value,
                standing: levels.partition_point(|&level| level < value) as f32 / steps,
            };
            Ok(values.iter().map(promise).collect())
        })?;
        listed_at(promises, mv.index, "moves").copied().map(Some)
    }

    pub fn noisy_list<'a>(&self, node: &'a Node) -> PyResult<&'a MoveList> {
        let method = self.methods.hints.noisy_moves.as_ref();
        let method = method.expect("only a game with noisy moves is asked for them");
        node.recall(&node.hints().noisy, |state| {
            let moves = Answer::of("noisy_moves", method, state, &[])?.items()?;
            Ok(self.listed(node, moves))
        })
    }

    /// Where the noisy moves are among all the moves.
    pub fn noisy_places<'a>(&self, node: &'a Node) -> PyResult<&'a [u32]> {
        let cell = &node.hints().noisy_places;
        if let Some(places) = cell.get() {
            return Ok(places);
        }
        let places = self.places("noisy_moves", node, self.noisy_list(node)?)?;
        Ok(cell.get_or_init(|| places))
    }

    pub fn sensible_places<'a>(&self, node: &'a Node, method: &Py<PyAny>) -> PyResult<&'a [u32]> {
        let cell = &node.hints().sensible_places;
        if let Some(places) = cell.get() {
            return Ok(places);
        }
        let moves = node.ask(|state| Answer::of("sensible_moves", method, state, &[])?.items())?;
        let places = self.places("sensible_moves", node, &MoveList::new(moves))?;
        Ok(cell.get_or_init(|| places))
    }

    /// The place of each of `some` moves among all, which a method of this `name` gave.
    fn places(&self, name: &str, node: &Node, some: &MoveList) -> PyResult<Box<[u32]>> {
        let all = self.move_list(node, 0)?;
        let all_ids = self.move_ids(all)?;
        let ids = self.move_ids(some)?;

        let place = |py: Python, index: usize| {
            let mv = some.edges[index].object.bind(py);
            let likeliest = all_ids.iter().position(|&id| id == ids[index]);
            for place in likeliest.into_iter().chain(0..all.edges.len()) {
                if mv.eq(&all.edges[place].object)? {
                    return Ok(place as u32);
                }
            }
            Err(InvalidGameError::new_err(format!(
                "the game's {name} gave {}, which is not among its moves for the state {}",
                brief(mv),
                node.state.brief()
            )))
        };
        interpreter::attach(|py| (0..ids.len()).map(|index| place(py, index)).collect())
    }

    pub fn gain(&self, node: &Node, mv: Move) -> PyResult<f64> {
        let Some(method) = &self.methods.hints.gain else {
            return Ok(0.0);
        };
        let list = self.noisy_list(node)?;
        let gains = node.recall(&node.hints().gains, |state| {
            numbers("gain", method, state, list)
        })?;

        let index = match mv.roll {
            NOISY => Some(mv.index as usize),
            _ => self
                .noisy_places(node)?
                .iter()
                .position(|&place| place == mv.index),
        };
        Ok(index
            .and_then(|index| gains.get(index).copied())
            .unwrap_or(0.0))
    }

    pub fn move_class(&self, node: &Node, mv: Move) -> PyResult<Option<usize>> {
        let Some(method) = &self.methods.hints.move_class else {
            return Ok(None);
        };
        let class = |number: f64| number.rem_euclid(u16::MAX as f64 + 1.0) as u16;
        if mv.roll == NOISY {
            let mv = &self.edge(node, mv)?.object;
            let found = node.ask(|state| number("move_class", method, state, &[mv]))?;
            return Ok(Some(class(found).into()));
        }

        let list = self.move_list(node, 0)?;
        let classes = node.recall::<Box<[_]>>(&node.hints().classes, |state| {
            Ok(numbers("move_class", method, state, list)?
                .into_iter()
                .map(class)
                .collect())
        })?;
        listed_at(classes, mv.index, "moves").map(|&class| Some(class.into()))
    }

    pub fn is_threatened(&self, node: &Node) -> PyResult<bool> {
        let Some(method) = &self.methods.hints.is_threatened else {
            return Ok(false);
        };
        let ask = |state: &Bound<_>| truth("is_threatened", method, state);
        node.recall(&node.hints().is_threatened, ask).copied()
    }

    /// What the game's own method says, if it has one.
    pub fn may_be_stuck(&self, state: &Bound<PyAny>) -> PyResult<bool> {
        let method = self.methods.hints.may_be_stuck.as_ref();
        method.map_or(Ok(true), |method| truth("may_be_stuck", method, state))
    }

    pub fn pass(&self, node: &Node) -> PyResult<Option<Position>> {
        let Some(method) = &self.methods.hints.pass_ else {
            return Ok(None);
        };

        let passed = interpreter::attach(|py| match &node.state {
            Held::Board(line) => Ok(line.passed(py, method)?.map(Held::Board)),
            Held::Value(state) => {
                let passed = Answer::of("pass_", method, state.bind(py), &[])?.value;
                Ok((!passed.is_none()).then(|| Held::Value(passed.unbind())))
            }
        })?;
        passed.map(|state| self.stored(state)).transpose()
    }

    pub fn cutoff(&self, node: &Node, target: i32) -> PyResult<Option<f64>> {
        let Some(method) = &self.methods.hints.cutoff else {
            return Ok(None);
        };
        node.ask(|state| {
            let target = target.into_pyobject(state.py())?.into_any().unbind();
            let answer = Answer::of("cutoff", method, state, &[&target])?;
            let bound = Some(&answer.value).filter(|value| !value.is_none());
            bound
                .map(|bound| answer.final_score(bound, self.methods.max_score))
                .transpose()
        })
    }

    pub fn plies_left(&self, node: &Node) -> PyResult<Option<u32>> {
        let Some(method) = &self.methods.hints.plies_left else {
            return Ok(None);
        };
        let ask = |state: &Bound<_>| methods::plies("plies_left", method, state);
        Ok(Some(*node.recall(&node.hints().plies_left, ask)?))
    }

    pub fn difficulty(&self, node: &Node) -> PyResult<f64> {
        let Some(method) = &self.methods.hints.difficulty else {
            return Ok(0.0);
        };
        if self.outcome(node)?.is_some() {
            return Ok(0.0);
        }
        let ask = |state: &Bound<_>| number("difficulty", method, state, &[]);
        node.recall(&node.hints().difficulty, ask).copied()
    }
}
