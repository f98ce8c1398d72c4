//! Code of the caller's that can fail while a search runs.

use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

use crate::Error;

/// What a progress callback returns: nothing, or a `Result` whose error ends the search and comes
/// out of it.
///
/// ```
#[doc = include_str!("doc/stones.md")]
/// use oihan_search::{Error, Limits, alphabeta};
///
/// let mut searcher = alphabeta::Searcher::new(Stones, |_: &u8| 0, Default::default())?;
/// let found = searcher.search(&99, &[], &Limits::new(), |_| Err("the disk is full"));
/// assert!(matches!(found, Err(Error::Callback(_))));
/// # Ok::<(), Error>(())
/// ```
pub trait Flow {
    /// Whether the search may go on.
    fn into_result(self) -> Result<(), Error>;
}

impl Flow for () {
    fn into_result(self) -> Result<(), Error> {
        Ok(())
    }
}

impl<E: Into<Box<dyn StdError + Send + Sync>>> Flow for Result<(), E> {
    fn into_result(self) -> Result<(), Error> {
        self.map_err(Error::callback)
    }
}

/// The error that a callback returned. Clones are equal.
#[derive(Clone, Debug)]
pub struct CallbackError(pub(crate) Arc<dyn StdError + Send + Sync>);

impl CallbackError {
    /// The error as it was returned, if it is an `E`.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl PartialEq for CallbackError {
    fn eq(&self, other: &CallbackError) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CallbackError {}

impl fmt::Display for CallbackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error {
    /// Wraps a callback's error, unless it is one of the search's own.
    pub fn callback(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Error {
        match error.into().downcast() {
            Ok(own) => *own,
            Err(other) => Error::Callback(CallbackError(other.into())),
        }
    }
}

/// `result`, unless the game has this [`failure`](crate::Game::failure). Any other error may only
/// be a consequence of that one.
pub fn unless_failed<T>(result: Result<T, Error>, failure: Option<Error>) -> Result<T, Error> {
    failure.map_or(result, Err)
}

/// A progress callback whose type is hidden, so that a search is compiled once for all of them.
pub type Progress<'a, T> = &'a mut dyn FnMut(&T) -> Result<(), Error>;
