use std::error::Error as StdError;

use crate::mcts::{self, Leaf};
use crate::{Error, Game};

/// Estimates positions. Each thread has its own clone. Any `Fn(&Position) -> i32` is one, and
/// [`Fallible`] makes one of a function that can fail.
pub trait Evaluator<G: Game>: Clone + Send {
    /// The value for the side to move, in units of your choice, clamped to
    /// [`Score::MAX_ESTIMATE`](crate::alphabeta::Score::MAX_ESTIMATE).
    fn evaluate(&mut self, position: &G::Position) -> i32;

    /// What a search calls. An evaluator that can fail overrides it, and its error ends the search.
    #[inline(always)]
    fn try_evaluate(&mut self, position: &G::Position) -> Result<i32, Error> {
        Ok(self.evaluate(position))
    }

    /// The final score that an estimate stands for, if that is known. The solver starts from it.
    fn expected_score(&self, _estimate: i32) -> Option<f64> {
        None
    }

    /// A search starts at `root`.
    fn reset(&mut self, _root: &G::Position) {}

    /// The search has moved from `before` to `after`; `mv` is `None` for a null move.
    fn push(&mut self, _before: &G::Position, _mv: Option<G::Move>, _after: &G::Position) {}

    /// The search has taken back the last push.
    fn pop(&mut self) {}
}

impl<G: Game, F: Fn(&G::Position) -> i32 + Clone + Send> Evaluator<G> for F {
    #[inline(always)]
    fn evaluate(&mut self, position: &G::Position) -> i32 {
        self(position)
    }
}

/// A function that returns a `Result`, as an [`Evaluator`] or an [`mcts::Evaluator`]. Its first
/// error ends the search, and comes out of it as [`Error::Callback`].
///
/// ```
#[doc = include_str!("doc/stones.md")]
/// use oihan_search::{Error, Fallible, Limits, alphabeta};
///
/// let remote = Fallible::new(|_: &u8| Err("the server is down"));
/// let mut searcher = alphabeta::Searcher::new(Stones, remote, Default::default())?;
///
/// let found = searcher.search(&99, &[], &Limits::new(), |_| {});
/// assert_eq!(found.unwrap_err().to_string(), "the server is down");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fallible<F> {
    function: F,
    /// It spares the function more calls while the search is ending.
    failure: Option<Error>,
}

impl<F> Fallible<F> {
    /// Wraps `function`.
    pub fn new(function: F) -> Fallible<F> {
        Fallible {
            function,
            failure: None,
        }
    }
}

impl<G: Game, F, E> Evaluator<G> for Fallible<F>
where
    F: Fn(&G::Position) -> Result<i32, E> + Clone + Send,
    E: Into<Box<dyn StdError + Send + Sync>>,
{
    fn evaluate(&mut self, position: &G::Position) -> i32 {
        (self.function)(position).unwrap_or(0)
    }

    #[inline(always)]
    fn try_evaluate(&mut self, position: &G::Position) -> Result<i32, Error> {
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }
        (self.function)(position)
            .map_err(|error| self.failure.insert(Error::callback(error)).clone())
    }

    fn reset(&mut self, _: &G::Position) {
        self.failure = None;
    }
}

impl<P, M, R, F, E> mcts::Evaluator<P, M, R> for Fallible<F>
where
    F: FnMut(&mut [Leaf<P, M, R>]) -> Result<(), E> + Clone + Send,
    E: Into<Box<dyn StdError + Send + Sync>>,
{
    fn evaluate(&mut self, leaves: &mut [Leaf<P, M, R>]) {
        let _left_to_playouts = (self.function)(leaves);
    }

    fn try_evaluate(&mut self, leaves: &mut [Leaf<P, M, R>]) -> Result<(), Error> {
        (self.function)(leaves).map_err(Error::callback)
    }
}
