//! Leaving a search from inside one of the game's methods.
//!
//! The search's traits have no way to fail, and an invented answer would poison its tables. So an
//! exception unwinds the stack, which needs no panic and prints nothing. The searcher that it passes
//! through is not used again.

use std::panic::{self, AssertUnwindSafe};

use pyo3::prelude::*;

use super::scale::Scale;
use crate::interpreter;

/// Why a search was left.
pub enum Escape {
    Exception(PyErr),
    /// The search must begin again on this scale.
    Rescale(Box<Scale>),
}

impl Escape {
    /// Goes to the nearest [`catch`].
    #[cold]
    pub fn leave(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

impl From<PyErr> for Escape {
    fn from(exception: PyErr) -> Escape {
        Escape::Exception(exception)
    }
}

/// Runs `work` with the GIL, and leaves the search if it raises.
#[inline]
pub fn with_python<R>(work: impl FnOnce(Python<'_>) -> PyResult<R>) -> R {
    interpreter::attach(work).unwrap_or_else(|exception| Escape::from(exception).leave())
}

/// Runs `work`, which may be left. A real panic goes on unwinding.
pub fn catch<R>(work: impl FnOnce() -> PyResult<R>) -> Result<R, Escape> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Ok(result?),
        Err(payload) => match payload.downcast::<Escape>() {
            Ok(escape) => Err(*escape),
            Err(payload) => panic::resume_unwind(payload),
        },
    }
}
