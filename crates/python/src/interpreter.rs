//! Calling Python code from Rust in a way that survives the interpreter's exit.
//!
//! Before Python 3.14, a thread that wants the GIL back while the interpreter shuts down is ended
//! with `pthread_exit`. On Linux that unwinds the thread's stack, and unwinding through Rust's
//! frames aborts the process. Any Python code can give up the GIL, so all of it is called through
//! [`call`], which puts such a thread to sleep instead, as Python 3.14 does by itself.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::{mem, ptr, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

type Call = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
type UnwindingCall =
    unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;

/// Holds up the unwinding until the process has ended.
struct SleepOnUnwind;

impl Drop for SleepOnUnwind {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}

/// Runs `work` with the GIL, from one of Rust's threads. It fails once Python has begun to exit.
pub fn attach<R>(work: impl FnOnce(Python<'_>) -> PyResult<R>) -> PyResult<R> {
    Python::try_attach(work).unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is exiting")))
}

/// `function(*arguments, **keywords)`. Use it instead of pyo3's `call` for code written in Python.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the two ABIs pass arguments in the same way; the second only permits unwinding.
    let unwinding = unsafe { mem::transmute::<Call, UnwindingCall>(ffi::PyObject_Call) };
    // Otherwise the optimiser sees pyo3's promise that it never unwinds, and drops the guard.
    let unwinding = black_box(unwinding);
    let keywords = keywords.map_or(ptr::null_mut(), Bound::as_ptr);

    let guard = SleepOnUnwind;
    // SAFETY: the thread is attached, and the objects are alive and of the types that C expects.
    let result = unsafe { unwinding(function.as_ptr(), arguments.as_ptr(), keywords) };
    mem::forget(guard);

    // SAFETY: the result is a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(function.py(), result) }
}
