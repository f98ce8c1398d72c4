//! The states met so far, so that the game is not asked twice about one.
//!
//! Python's hashes collide, as those of -1 and -2 do. So a dictionary gives each identity a number,
//! and the first number that an identity gets is its key. No number is used twice, so when the
//! store is full and forgets states, the search's tables only miss.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use super::methods::call;
use super::node::Position;

/// A state takes about as much memory as this many moves.
const MOVES_PER_STATE: usize = 8;

/// Numbers the objects that it is shown; equal ones get the same number.
pub struct Numbering {
    pub dictionary: Py<PyDict>,
    setdefault: Py<PyAny>,
}

impl Numbering {
    pub fn new(py: Python<'_>) -> PyResult<Numbering> {
        let dictionary = PyDict::new(py);
        Ok(Numbering {
            setdefault: dictionary.getattr("setdefault")?.unbind(),
            dictionary: dictionary.unbind(),
        })
    }

    /// The object's number, which becomes `fresh` if it has none.
    pub fn number(&self, object: &Bound<'_, PyAny>, fresh: u64) -> PyResult<u64> {
        let py = object.py();
        let fresh = fresh.into_pyobject(py)?;
        call(self.setdefault.bind(py), [object, fresh.as_any()])?.extract()
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.dictionary)?;
        visit.call(&self.setdefault)
    }
}

pub struct Store {
    pub numbering: Numbering,
    /// It is never held while Python code runs.
    slots: Mutex<Slots>,
}

struct Slots {
    /// The number of `nodes[0]`. Smaller ones are forgotten.
    first: u64,
    nodes: Vec<Option<Position>>,
    /// The memory taken since the store last forgot, counted in moves.
    load: usize,
}

impl Slots {
    fn at(&mut self, number: u64) -> Option<&mut Option<Position>> {
        let index = number.checked_sub(self.first)?;
        self.nodes.get_mut(index as usize)
    }

    fn next_number(&self) -> u64 {
        self.first + self.nodes.len() as u64
    }
}

impl Store {
    pub fn new(py: Python<'_>) -> PyResult<Store> {
        let slots = Slots {
            first: 1,
            nodes: Vec::new(),
            load: 0,
        };
        Ok(Store {
            numbering: Numbering::new(py)?,
            slots: Mutex::new(slots),
        })
    }

    /// A number that nothing has had.
    pub fn fresh_number(&self) -> u64 {
        let mut slots = self.slots();
        let number = slots.next_number();
        slots.nodes.push(None);
        slots.load += MOVES_PER_STATE;
        number
    }

    pub fn number(&self, identity: &Bound<'_, PyAny>) -> PyResult<u64> {
        let fresh = self.fresh_number();
        let number = self.numbering.number(identity, fresh)?;

        if number != fresh {
            let mut slots = self.slots();
            // Another thread may have taken a later number meanwhile.
            if slots.next_number() == fresh + 1 && slots.nodes.pop().is_some() {
                slots.load = slots.load.saturating_sub(MOVES_PER_STATE);
            }
        }
        Ok(number)
    }

    pub fn get(&self, number: u64) -> Option<Position> {
        self.slots().at(number)?.clone()
    }

    pub fn put(&self, number: u64, position: &Position) {
        if let Some(slot) = self.slots().at(number) {
            slot.get_or_insert_with(|| Arc::clone(position));
        }
    }

    pub fn count_moves(&self, count: usize) {
        self.slots().load += count;
    }

    /// Once there are `max_states`, forgets most of them. It keeps those that the search is holding,
    /// so that it still sees when a line returns to one. It keeps the first of those with children
    /// too, since the search's table knows their best moves.
    pub fn make_room(&self, py: Python<'_>, max_states: usize) -> PyResult<()> {
        let mut slots = self.slots();
        if slots.load / MOVES_PER_STATE < max_states {
            return Ok(());
        }
        slots.first = slots.next_number();
        let positions = mem::take(&mut slots.nodes);
        drop(slots);

        self.numbering.dictionary.bind(py).clear();
        let mut load = 0;
        for position in positions.into_iter().flatten() {
            let is_wanted =
                position.is_expanded.load(Relaxed) && load / MOVES_PER_STATE < max_states / 2;
            if is_wanted {
                load += MOVES_PER_STATE + position.moves.get().map_or(0, |list| list.edges.len());
            }
            if (is_wanted || Arc::strong_count(&position) > 1)
                && let Some(identity) = position.identity.get()
            {
                self.put(self.number(identity.object.bind(py))?, &position);
            }
        }

        self.slots().load = load.min(max_states / 2 * MOVES_PER_STATE);
        Ok(())
    }

    /// Shows Python's collector the states and moves, which may refer to the game.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.numbering.traverse(visit)?;
        let Ok(slots) = self.slots.try_lock() else {
            return Ok(());
        };
        let mut positions = slots.nodes.iter().flatten();
        positions.try_for_each(|position| position.traverse(visit))
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
