//! A Python game's rules, with a memory of their answers.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::{PyTraverseError, PyVisit};

use super::board::{BoardMethods, Line, Step};
use super::methods::{self, Answer, Listing, Methods, call};
use super::node::{
    Edge, Facts, Held, Identity, Knowledge, Move, MoveList, NOISY, Node, Position, Roll,
};
use super::store::{Numbering, Store};
use crate::errors::InvalidGameError;
use crate::interpreter;
use crate::values::Object;

/// Moves between chances for Ctrl-C and other threads, when every answer comes from memory.
const BREATHE_EVERY: u32 = 1024;

/// Watching what `play` or `pop` does to a state can cost more than the move. So a search watches the
/// first calls, and then one in so many; a prime keeps that out of step with the lists of moves.
pub fn is_watched(earlier_calls: u32) -> bool {
    const FIRST_WATCHED: u32 = 256;
    const WATCHED_EVERY: u32 = 17;
    earlier_calls < FIRST_WATCHED || earlier_calls.is_multiple_of(WATCHED_EVERY)
}

/// Which of the states that moves lead to are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storing {
    All,
    /// Random playouts seldom meet a state twice, and would fill the memory.
    OutsidePlayouts,
    Nothing,
}

pub struct Rules {
    pub methods: Methods,
    pub store: Store,
    pub storing: Storing,
    board: Option<Arc<BoardMethods>>,
    move_ids: Numbering,
    moves_played: AtomicU32,
    calls_of_play: AtomicU32,
}

/// A position, and its number in the store.
struct Stored {
    position: Position,
    number: u64,
}

impl Rules {
    pub fn new(py: Python<'_>, mut methods: Methods, storing: Storing) -> PyResult<Rules> {
        Ok(Rules {
            board: methods.board.take().map(Arc::new),
            methods,
            store: Store::new(py)?,
            storing,
            move_ids: Numbering::new(py)?,
            moves_played: AtomicU32::new(0),
            calls_of_play: AtomicU32::new(0),
        })
    }

    /// A state that the caller or the game gave. A board is copied.
    pub fn hold(&self, state: &Bound<'_, PyAny>) -> PyResult<Held> {
        match &self.board {
            Some(methods) => Line::copying(methods, state).map(Held::Board),
            None => Ok(Held::Value(state.clone().unbind())),
        }
    }

    /// The position of a state that the caller gave.
    pub fn position(&self, state: &Bound<'_, PyAny>) -> PyResult<Position> {
        self.stored(self.hold(state)?)
    }

    /// The same for one search on the caller's thread, which borrows a board that has no copy.
    pub fn root(&self, state: &Bound<'_, PyAny>) -> PyResult<Position> {
        match (self.hold(state), &self.board) {
            (Err(error), Some(methods)) if error.is_instance_of::<PyException>(state.py()) => {
                self.stored(Held::Board(Line::borrowing(methods, state)))
            }
            (held, _) => self.stored(held?),
        }
    }

    pub fn stored(&self, state: Held) -> PyResult<Position> {
        let position = interpreter::attach(|py| self.find_or_store(py, state))?.position;
        position.is_in_tree.store(true, Relaxed);
        Ok(position)
    }

    pub fn has_dice(&self) -> bool {
        self.methods.rolls.is_some()
    }

    pub fn key(&self, node: &Node) -> PyResult<u64> {
        node.is_in_tree.store(true, Relaxed);
        let identity = node.recall(&node.identity, |state| {
            let object = self.methods.identity(state)?;
            let number = self.number(&object)?;
            let key = match self.store.get(number) {
                Some(stored) => key_of_stored(&stored),
                None => self.new_key(&object, number)?,
            };
            let object = object.unbind();
            Ok(Identity { object, key })
        })?;
        Ok(identity.key)
    }

    #[inline]
    pub fn outcome(&self, node: &Node) -> PyResult<Option<f64>> {
        let ask = |state: &Bound<_>| self.methods.outcome(state);
        match (
            *node.recall(&node.facts.outcome, ask)?,
            &self.methods.outcome_without_moves,
        ) {
            (None, Some(method)) if !self.has_dice() && self.is_stuck(node)? => node.ask(|state| {
                let answer = Answer::of("outcome_without_moves", method, state, &[])?;
                answer
                    .final_score(&answer.value, self.methods.max_score)
                    .map(Some)
            }),
            (outcome, _) => Ok(outcome),
        }
    }

    pub fn player(&self, node: &Node) -> PyResult<Option<usize>> {
        let Some(method) = &self.methods.player else {
            return Ok(None);
        };
        let player = node.recall(&node.player, |state| methods::player(method, state))?;
        Ok(Some((*player).into()))
    }

    pub fn plies_to_limit(&self, node: &Node) -> PyResult<Option<u32>> {
        let Some(method) = &self.methods.plies_to_limit else {
            return Ok(None);
        };
        let ask = |state: &Bound<_>| methods::plies("plies_to_limit", method, state);
        Ok(Some(*node.recall(&node.plies_to_limit, ask)?))
    }

    pub fn reversible_plies(&self, node: &Node) -> PyResult<Option<u32>> {
        let Some(method) = &self.methods.reversible_plies else {
            return Ok(None);
        };
        let ask = |state: &Bound<_>| methods::plies("reversible_plies", method, state);
        Ok(Some(*node.recall(&node.reversible_plies, ask)?))
    }

    /// It is 0 if the game has no `evaluate`.
    pub fn estimate(&self, node: &Node) -> PyResult<f64> {
        let Some(method) = &self.methods.evaluate else {
            return Ok(0.0);
        };
        let ask = |state: &Bound<_>| methods::evaluate(method, state);
        node.recall(&node.facts.estimate, ask).copied()
    }

    #[inline]
    pub fn knowledge(&self, node: &Node) -> PyResult<Knowledge> {
        if self.methods.exact.is_none() && self.methods.bounds.is_none() {
            return Ok(Knowledge::default());
        }

        let knowledge = node.recall(&node.facts.knowledge, |state| {
            let mut knowledge = Knowledge::default();
            if let Some(method) = &self.methods.exact {
                knowledge.exact = methods::exact(method, state, self.methods.max_score)?;
            }
            if let Some(method) = &self.methods.bounds {
                knowledge.bounds = methods::bounds(method, state)?;
            }
            Ok(Box::new(knowledge))
        })?;
        Ok(**knowledge)
    }

    /// Whether a position without dice and without an outcome has no move either.
    pub fn is_stuck(&self, node: &Node) -> PyResult<bool> {
        if let Some(list) = node.moves.get() {
            return Ok(list.edges.is_empty());
        }

        let has_move = |state: &Bound<'_, PyAny>| {
            if !self.may_be_stuck(state)? {
                return Ok(true);
            }
            let key = match (&self.board, node.identity.get()) {
                (None, _) => None,
                (_, Some(known)) => Some(known.object.clone_ref(state.py())),
                (_, None) => Some(self.methods.identity(state)?.unbind()),
            };
            let Listing::Whole(moves) = self.methods.peek_at_moves(state, key.as_ref())? else {
                return Ok(true);
            };
            let list = self.listed(node, moves);
            Ok(!node.moves.get_or_init(|| list).edges.is_empty())
        };
        Ok(self.methods.may_be_stuck && !*node.recall(&node.facts.has_move, has_move)?)
    }

    /// There are none in a game without dice.
    pub fn rolls<'a>(&self, node: &'a Node) -> PyResult<&'a [Roll]> {
        let Some(method) = &self.methods.rolls else {
            return Ok(&[]);
        };

        let rolls = node.recall::<Box<[Roll]>>(&node.rolls, |state| {
            let weighted: Vec<(Py<PyAny>, f64)> =
                call(method.bind(state.py()), [state])?.extract()?;
            self.count_moves(node, weighted.len());

            let rolls = weighted.into_iter().map(|(object, weight)| Roll {
                object,
                weight,
                moves: OnceLock::new(),
            });
            Ok(rolls.collect())
        })?;
        Ok(rolls)
    }

    /// The moves after the roll with this index, which is 0 in a game without dice.
    pub fn move_list<'a>(&self, node: &'a Node, roll: u32) -> PyResult<&'a MoveList> {
        if roll == NOISY {
            return self.noisy_list(node);
        }
        let roll = self.roll(node, roll)?;
        let cell = roll.map_or(&node.moves, |roll| &roll.moves);

        node.recall(cell, |state| {
            let moves = self.methods.moves(state, roll.map(|roll| &roll.object))?;
            Ok(self.listed(node, moves))
        })
    }

    /// Numbers that are equal for equal moves. They only steer the order of moves, so a move that
    /// cannot be hashed makes do with its index.
    pub fn move_ids<'a>(&self, list: &'a MoveList) -> PyResult<&'a [u16]> {
        if let Some(ids) = list.ids.get() {
            return Ok(ids);
        }
        let ids = interpreter::attach(|py| {
            let known = self.move_ids.dictionary.bind(py);
            if known.len() + list.edges.len() > u16::MAX.into() {
                known.clear();
            }

            let id = |(index, edge): (usize, &Edge)| {
                let fresh = known.len() as u64;
                match self.move_ids.number(edge.object.bind(py), fresh) {
                    Ok(number) => Ok(number as u16),
                    Err(error) if error.is_instance_of::<PyTypeError>(py) => Ok(!(index as u16)),
                    Err(error) => Err(error),
                }
            };
            list.edges.iter().enumerate().map(id).collect()
        })?;
        Ok(list.ids.get_or_init(|| ids))
    }

    pub fn roll<'a>(&self, node: &'a Node, index: u32) -> PyResult<Option<&'a Roll>> {
        if !self.has_dice() {
            return Ok(None);
        }
        listed_at(self.rolls(node)?, index, "rolls").map(Some)
    }

    pub fn edge<'a>(&self, node: &'a Node, mv: Move) -> PyResult<&'a Edge> {
        listed_at(&self.move_list(node, mv.roll)?.edges, mv.index, "moves")
    }

    pub fn play(&self, node: &Node, mv: Move) -> PyResult<Position> {
        self.breathe()?;
        let edge = self.edge(node, mv)?;
        if let number @ 1.. = edge.child.load(Relaxed)
            && let Some(child) = self.store.get(number)
        {
            return Ok(child);
        }

        node.is_expanded.store(true, Relaxed);
        interpreter::attach(|py| {
            let roll = self.roll(node, mv.roll)?.map(|roll| &roll.object);
            let state = match &node.state {
                Held::Value(state) => {
                    Held::Value(self.call_play(state.bind(py), roll, &edge.object)?.unbind())
                }
                Held::Board(line) => Held::Board(
                    line.then(Step::Move {
                        roll: roll
                            .filter(|_| self.methods.play_takes_roll)
                            .map(|it| it.clone_ref(py)),
                        mv: edge.object.clone_ref(py),
                    }),
                ),
            };
            if !self.stores_children_of(node) {
                return Ok(Node::new(state, Facts::default()));
            }

            let child = self.find_or_store(py, state)?;
            check_unchanged(node, &child.position)?;
            edge.child.store(child.number, Relaxed);
            Ok(child.position)
        })
    }

    /// Shows Python's collector the game's objects, which may refer back to the searcher.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.methods.traverse(visit)?;
        self.move_ids.traverse(visit)?;
        self.store.traverse(visit)
    }

    fn call_play<'py>(
        &self,
        state: &Bound<'py, PyAny>,
        roll: Option<&Py<PyAny>>,
        mv: &Py<PyAny>,
    ) -> Object<'py> {
        let is_watched = is_watched(self.calls_of_play.fetch_add(1, Relaxed));
        let child = self.methods.play(state, roll, mv, is_watched)?;

        // The same object again is either a pass or a change in place.
        if child.is(state) && !is_watched && self.methods.watched_play.is_some() {
            return self.methods.play(state, roll, mv, true);
        }
        Ok(child)
    }

    fn stores_children_of(&self, node: &Node) -> bool {
        match self.storing {
            Storing::All => true,
            Storing::OutsidePlayouts => node.is_in_tree.load(Relaxed),
            Storing::Nothing => false,
        }
    }

    fn find_or_store(&self, py: Python, state: Held) -> PyResult<Stored> {
        if self.storing != Storing::Nothing {
            self.store.make_room(py, self.methods.stored_states)?;
        }

        let identity = state.visit(py, |state| self.methods.identity(state))?;
        let mut number = self.number(&identity)?;
        let key;
        let mut facts = Facts::default();

        if let Some(position) = self.store.get(number) {
            if self.methods.key.is_none() {
                return Ok(Stored { position, number });
            }

            // It may be the stored state's mirror image, so it needs moves of its own.
            number = self.store.fresh_number();
            key = key_of_stored(&position);
            if self.methods.plies_to_limit.is_none() {
                facts = position.facts.clone();
            }
        } else {
            key = self.new_key(&identity, number)?;
        }

        let position = Node::new(state, facts);
        let object = identity.unbind();
        position.identity.get_or_init(|| Identity { object, key });
        self.store.put(number, &position);
        Ok(Stored { position, number })
    }

    fn new_key(&self, identity: &Bound<'_, PyAny>, number: u64) -> PyResult<u64> {
        match &self.methods.digest {
            Some(digest) => call(digest.bind(identity.py()), [identity])?.extract(),
            None => Ok(number),
        }
    }

    fn number(&self, identity: &Bound<'_, PyAny>) -> PyResult<u64> {
        let number = self.store.number(identity);
        number.map_err(|error| self.methods.unhashable(identity.py(), error))
    }

    pub fn listed(&self, node: &Node, moves: Vec<Py<PyAny>>) -> MoveList {
        self.count_moves(node, moves.len());
        MoveList::new(moves)
    }

    /// A playout's lists are dropped at once, and do not count.
    fn count_moves(&self, node: &Node, count: usize) {
        if node.identity.get().is_some() {
            self.store.count_moves(count);
        }
    }

    /// Python sees signals and switches threads only while it runs code of its own.
    fn breathe(&self) -> PyResult<()> {
        static IDLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let played = self.moves_played.fetch_add(1, Relaxed);
        if played % BREATHE_EVERY == BREATHE_EVERY - 1 {
            interpreter::attach(|py| {
                call(IDLE.import(py, "oihan.search._game", "idle")?, []).map(drop)
            })?;
        }
        Ok(())
    }
}

fn key_of_stored(position: &Position) -> u64 {
    let identity = position.identity.get();
    identity.expect("a stored position has its identity").key
}

/// An index is out of range only if a state was asked about again, and its list has shrunk.
pub fn listed_at<'a, T>(items: &'a [T], index: u32, method: &str) -> PyResult<&'a T> {
    items.get(index as usize).ok_or_else(|| {
        let why = format!("the game's {method} gave different lists for states with one key");
        InvalidGameError::new_err(why)
    })
}

fn check_unchanged(parent: &Node, child: &Position) -> PyResult<()> {
    let key = |node: &Node| node.identity.get().map(|identity| identity.key);
    if let (Held::Value(before), Held::Value(after)) = (&parent.state, &child.state)
        && after.is(before)
        && key(parent) != key(Arc::as_ref(child))
    {
        let why =
            "the game's play must return a new state, but it changed the one that it was given";
        return Err(InvalidGameError::new_err(why));
    }
    Ok(())
}
