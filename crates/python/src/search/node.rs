//! A state with all that the game has said about it so far.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::board::Line;
use super::hints::{Hints, Promise};
use super::methods::{Interval, KnownValue, brief};
use crate::interpreter;
use crate::values::Object;

/// What the search takes for a position.
pub type Position = Arc<Node>;

/// In the place of a roll, for a move that is in a position's own list of noisy moves.
pub const NOISY: u32 = u32::MAX;

/// What the search takes for a move: its place in a position's lists.
#[derive(Clone, Copy)]
pub struct Move {
    /// It is 0 in a game without dice, or [`NOISY`].
    pub roll: u32,
    pub index: u32,
    /// The same for equal moves in different positions, for the search's statistics.
    pub id: u16,
}

/// The ID is no part of a move's identity, since it can change when a state is forgotten.
impl PartialEq for Move {
    fn eq(&self, other: &Move) -> bool {
        self.roll == other.roll && self.index == other.index
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        [self.roll, self.index].hash(hasher);
    }
}

/// A state of the game.
pub enum Held {
    /// One that never changes.
    Value(Py<PyAny>),
    Board(Arc<Line>),
}

impl Held {
    /// Asks about the state, which the `question` must not keep.
    #[inline]
    pub fn visit<'py, T>(
        &self,
        py: Python<'py>,
        question: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<T> {
        match self {
            Held::Value(state) => question(state.bind(py)),
            Held::Board(line) => line.visit(py, question),
        }
    }

    /// The state for the user to keep.
    pub fn object<'py>(&self, py: Python<'py>) -> Object<'py> {
        match self {
            Held::Value(state) => Ok(state.bind(py).clone()),
            Held::Board(line) => line.board(py),
        }
    }

    /// The state in a message.
    pub fn brief(&self) -> String {
        Python::attach(|py| self.visit(py, |state| Ok(brief(state)))).unwrap_or_default()
    }
}

/// Each answer is asked for when it is first needed.
pub struct Node {
    pub state: Held,
    pub identity: OnceLock<Identity>,
    pub facts: Facts,
    /// A key may leave these three out.
    pub player: OnceLock<u8>,
    pub plies_to_limit: OnceLock<u32>,
    pub reversible_plies: OnceLock<u32>,
    pub moves: OnceLock<MoveList>,
    pub rolls: OnceLock<Box<[Roll]>>,
    /// Boxed, since few games have any.
    pub hints: OnceLock<Box<Hints>>,
    /// One of its moves has been played.
    pub is_expanded: AtomicBool,
    /// The search has asked for its key, which a random playout never does.
    pub is_in_tree: AtomicBool,
}

pub struct Identity {
    /// The state, or what the game's `key` made of it.
    pub object: Py<PyAny>,
    pub key: u64,
}

/// What holds for every state with one key. Moves do not, since a key may treat mirror images as
/// one.
#[derive(Clone, Default)]
pub struct Facts {
    pub outcome: OnceLock<Option<f64>>,
    pub has_move: OnceLock<bool>,
    pub estimate: OnceLock<f64>,
    /// Boxed, since few games have any.
    pub knowledge: OnceLock<Box<Knowledge>>,
}

#[derive(Clone, Copy, Default)]
pub struct Knowledge {
    pub exact: Option<KnownValue>,
    pub bounds: Option<Interval>,
}

pub struct Roll {
    pub object: Py<PyAny>,
    pub weight: f64,
    pub moves: OnceLock<MoveList>,
}

pub struct MoveList {
    pub edges: Box<[Edge]>,
    pub ids: OnceLock<Box<[u16]>>,
    pub promises: OnceLock<Box<[Promise]>>,
}

pub struct Edge {
    pub object: Py<PyAny>,
    /// The store's number for the position that the move leads to, or 0.
    pub child: AtomicU64,
}

impl Node {
    pub fn new(state: Held, facts: Facts) -> Position {
        Arc::new(Node {
            state,
            identity: OnceLock::new(),
            facts,
            player: OnceLock::new(),
            plies_to_limit: OnceLock::new(),
            reversible_plies: OnceLock::new(),
            moves: OnceLock::new(),
            rolls: OnceLock::new(),
            hints: OnceLock::new(),
            is_expanded: AtomicBool::new(false),
            is_in_tree: AtomicBool::new(false),
        })
    }

    /// What `cell` holds, after asking `question` about the state if it is empty.
    #[inline]
    pub fn recall<'a, T>(
        &self,
        cell: &'a OnceLock<T>,
        question: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> PyResult<&'a T> {
        if let Some(answer) = cell.get() {
            return Ok(answer);
        }

        // Asking inside `get_or_init` would block a thread that holds the GIL, which the asker needs.
        let answer = self.ask(question)?;
        Ok(cell.get_or_init(|| answer))
    }

    #[inline]
    pub fn ask<T>(&self, question: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> PyResult<T> {
        interpreter::attach(|py| self.state.visit(py, question))
    }

    /// Shows Python's collector all the objects that it holds.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        // A board is shared among positions, and must not be counted for each.
        if let Held::Value(state) = &self.state {
            visit.call(state)?;
        }
        visit.call(self.identity.get().map(|identity| &identity.object))?;

        let rolls = self.rolls.get().map_or(&[][..], |rolls| rolls);
        rolls.iter().try_for_each(|roll| visit.call(&roll.object))?;

        let lists = rolls.iter().map(|roll| &roll.moves).chain([&self.moves]);
        let mut edges = lists.filter_map(OnceLock::get).flat_map(|list| &list.edges);
        edges.try_for_each(|edge| visit.call(&edge.object))
    }
}

impl MoveList {
    pub fn new(moves: Vec<Py<PyAny>>) -> MoveList {
        let edges = moves.into_iter().map(|object| Edge {
            object,
            child: AtomicU64::new(0),
        });

        MoveList {
            edges: edges.collect(),
            ids: OnceLock::new(),
            promises: OnceLock::new(),
        }
    }
}
