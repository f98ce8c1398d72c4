//! Work that is done somewhere else.

use std::fmt;
use std::sync::Arc;

use crate::Error;

/// Runs the tasks of a solve or of self-play somewhere else, such as in other processes. Every
/// worker needs the same game and the same version of oihan.
pub trait Executor: Send + Sync {
    /// How many tasks to give it at a time.
    fn tasks(&self) -> usize;

    /// Has each task performed, by [`Solver::perform`](crate::solve::Solver::perform) or by the
    /// learner's `Learnable::perform`, and returns the answers in order. Once the work is stopped,
    /// it may leave out the last.
    fn run(&self, tasks: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Error>;
}

/// An [`Executor`] as an option. Clones are equal.
#[derive(Clone)]
pub struct SharedExecutor(pub Arc<dyn Executor>);

impl PartialEq for SharedExecutor {
    fn eq(&self, other: &SharedExecutor) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedExecutor {}

impl fmt::Debug for SharedExecutor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Executor")
    }
}
