//! States that the game changes in place, with `push` and `pop`.
//!
//! Such a state is kept as the moves that lead to it from a copy of the caller's board. To ask the
//! game about it, a working board is taken there from wherever it was last, which is usually next
//! door. So every driver can hold positions as if they were values.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use pyo3::prelude::*;
use pyo3::types::PyBool;
use smallvec::SmallVec;

use super::methods::{brief, call};
use super::rules::is_watched;
use crate::errors::InvalidGameError;
use crate::values::Object;

/// What `oihan.search._boards.BoardMethods` holds.
#[derive(FromPyObject)]
pub struct BoardMethods {
    push: Py<PyAny>,
    pop: Py<PyAny>,
    copy: Py<PyAny>,
    key: Py<PyAny>,
    watches_all: bool,
}

/// How a state follows from the one before.
pub enum Step {
    Move {
        /// If `push` takes it.
        roll: Option<Py<PyAny>>,
        mv: Py<PyAny>,
    },
    /// By this method of the game.
    Pass(Py<PyAny>),
}

/// The way to a state.
pub struct Line {
    origin: Arc<Origin>,
    last: Option<(Arc<Line>, Step)>,
    plies: usize,
}

/// What all the lines from one board share.
struct Origin {
    methods: Arc<BoardMethods>,
    /// It is only ever copied. A board that is lent has none.
    pristine: Option<Py<PyAny>>,
    /// The working boards that no thread is using.
    idle: Mutex<Vec<Cursor>>,
    pushes: AtomicU32,
}

/// A working board.
struct Cursor {
    board: Py<PyAny>,
    /// Each step that has been made on it.
    made: Vec<Made>,
}

struct Made {
    /// Only its address is used, which no other line can take while this is held.
    line: Weak<Line>,
    /// The key that `pop` must restore, if that is watched.
    key_before: Option<Py<PyAny>>,
}

impl Line {
    /// The start of all lines from a copy of `board`.
    pub fn copying(methods: &Arc<BoardMethods>, board: &Bound<PyAny>) -> PyResult<Arc<Line>> {
        let copy = call(methods.copy.bind(board.py()), [board])?;
        Ok(Line::first(methods, Some(copy.unbind()), Vec::new()))
    }

    /// The same on the board itself, for one thread. [`Line::visit`] of this line puts it back.
    pub fn borrowing(methods: &Arc<BoardMethods>, board: &Bound<PyAny>) -> Arc<Line> {
        Line::first(methods, None, vec![Cursor::new(board.clone())])
    }

    fn first(
        methods: &Arc<BoardMethods>,
        pristine: Option<Py<PyAny>>,
        cursors: Vec<Cursor>,
    ) -> Arc<Line> {
        let origin = Arc::new(Origin {
            methods: Arc::clone(methods),
            pristine,
            idle: Mutex::new(cursors),
            pushes: AtomicU32::new(0),
        });
        Arc::new(Line {
            origin,
            last: None,
            plies: 0,
        })
    }

    pub fn is_borrowed(&self) -> bool {
        self.origin.pristine.is_none()
    }

    pub fn then(self: &Arc<Line>, step: Step) -> Arc<Line> {
        Arc::new(Line {
            origin: Arc::clone(&self.origin),
            last: Some((Arc::clone(self), step)),
            plies: self.plies + 1,
        })
    }

    /// Asks a `question` of a board that is at the end of the line.
    pub fn visit<'py, T>(
        self: &Arc<Line>,
        py: Python<'py>,
        question: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<T> {
        self.with_cursor(py, |cursor| question(cursor.board.bind(py)))
    }

    /// A board for the user to keep.
    pub fn board<'py>(self: &Arc<Line>, py: Python<'py>) -> Object<'py> {
        self.visit(py, |board| call(self.origin.methods.copy.bind(py), [board]))
    }

    /// The line with a pass, if the game's `method` makes one.
    pub fn passed(self: &Arc<Line>, py: Python, method: &Py<PyAny>) -> PyResult<Option<Arc<Line>>> {
        self.with_cursor(py, |cursor| {
            let board = cursor.board.bind(py);
            let key = self.origin.key(board)?;
            let answer = call(method.bind(py), [board])?;
            if !answer.is(PyBool::new(py, true)) && key.eq(self.origin.key(board)?)? {
                return Ok(None);
            }

            let line = self.then(Step::Pass(method.clone_ref(py)));
            cursor.note(&line, None);
            Ok(Some(line))
        })
    }

    fn with_cursor<T>(
        self: &Arc<Line>,
        py: Python,
        work: impl FnOnce(&mut Cursor) -> PyResult<T>,
    ) -> PyResult<T> {
        let mut cursor = self.origin.take_cursor(py)?;
        let result = cursor.go_to(py, self).and_then(|()| work(&mut cursor));

        // An exception may have left a move half made, so a board that can be replaced is.
        if result.is_ok() || self.is_borrowed() {
            self.origin.idle().push(cursor);
        }
        result
    }
}

/// One link at a time, since a solver's line can be longer than the stack is deep.
impl Drop for Line {
    fn drop(&mut self) {
        let mut last = self.last.take();
        while let Some((before, _)) = last {
            last = Arc::into_inner(before).and_then(|mut line| line.last.take());
        }
    }
}

impl Origin {
    /// It is never held while Python code runs.
    fn idle(&self) -> MutexGuard<'_, Vec<Cursor>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_cursor(&self, py: Python) -> PyResult<Cursor> {
        let idle = self.idle().pop();
        match (idle, &self.pristine) {
            (Some(cursor), _) => Ok(cursor),
            (None, Some(board)) => {
                call(self.methods.copy.bind(py), [board.bind(py)]).map(Cursor::new)
            }
            (None, None) => Err(InvalidGameError::new_err("the board is in use")),
        }
    }

    fn key<'py>(&self, board: &Bound<'py, PyAny>) -> Object<'py> {
        call(self.methods.key.bind(board.py()), [board])
    }
}

impl Cursor {
    fn new(board: Bound<PyAny>) -> Cursor {
        Cursor {
            board: board.unbind(),
            made: Vec::new(),
        }
    }

    fn note(&mut self, line: &Arc<Line>, key_before: Option<Py<PyAny>>) {
        let line = Arc::downgrade(line);
        self.made.push(Made { line, key_before });
    }

    fn has_made(&self, line: &Arc<Line>) -> bool {
        let made = self.made.get(line.plies - 1);
        made.is_some_and(|made| made.line.as_ptr() == Arc::as_ptr(line))
    }

    fn go_to(&mut self, py: Python, end: &Arc<Line>) -> PyResult<()> {
        let mut missing = SmallVec::<[_; 8]>::new();
        let mut shared = end;
        while let Some((before, step)) = &shared.last
            && !self.has_made(shared)
        {
            missing.push((shared, step));
            shared = before;
        }

        while self.made.len() > shared.plies {
            self.pop(py, &end.origin)?;
        }
        missing
            .into_iter()
            .rev()
            .try_for_each(|(line, step)| self.push(py, line, step))
    }

    fn push(&mut self, py: Python, line: &Arc<Line>, step: &Step) -> PyResult<()> {
        let origin = &line.origin;
        let board = self.board.bind(py);
        let is_watched =
            origin.methods.watches_all || is_watched(origin.pushes.fetch_add(1, Relaxed));
        let key_before = is_watched.then(|| origin.key(board)).transpose()?;

        let push = origin.methods.push.bind(py);
        match step {
            Step::Move { roll: None, mv } => call(push, [board, mv.bind(py)]),
            Step::Move {
                roll: Some(roll),
                mv,
            } => call(push, [board, roll.bind(py), mv.bind(py)]),
            Step::Pass(method) => call(method.bind(py), [board]),
        }?;
        self.note(line, key_before.map(Bound::unbind));
        Ok(())
    }

    fn pop(&mut self, py: Python, origin: &Origin) -> PyResult<()> {
        let board = self.board.bind(py);
        call(origin.methods.pop.bind(py), [board])?;
        let Some(before) = self.made.pop().and_then(|made| made.key_before) else {
            return Ok(());
        };

        let after = origin.key(board)?;
        if after.ne(&before)? {
            return Err(InvalidGameError::new_err(format!(
                "the game's pop must undo its push, but the key {} came back as {}",
                brief(before.bind(py)),
                brief(&after)
            )));
        }
        Ok(())
    }
}
