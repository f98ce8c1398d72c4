//! How new positions get their values and priors.

use crate::{Error, NoDice};

/// A new position in the tree, which an [`Evaluator`] may value and give priors. The game is not
/// over there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Leaf<P, M, R = NoDice> {
    /// The position.
    pub position: P,
    /// In a game with dice, the roll if it has been made.
    pub roll: Option<R>,
    /// The legal moves. There are none before a roll.
    pub moves: Vec<M>,
    /// Set this to the final score that the side to move can expect. Left as `None`, it is found by
    /// a random playout.
    pub value: Option<f64>,
    /// Fill this with a weight of zero or more for each move; they need not sum to 1. Left empty,
    /// the position chooses its moves by UCT.
    pub priors: Vec<f32>,
}

impl<P, M, R> Leaf<P, M, R> {
    pub(super) fn new(position: P) -> Self {
        Leaf {
            position,
            roll: None,
            moves: Vec::new(),
            value: None,
            priors: Vec::new(),
        }
    }

    /// Checks what the evaluator has written.
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        let is_weight = |prior: &f32| prior.is_finite() && *prior >= 0.0;

        let fault = if self.value.is_some_and(f64::is_nan) {
            "a value that is not a number".to_owned()
        } else if !self.priors.is_empty() && self.priors.len() != self.moves.len() {
            format!(
                "{} priors for {} moves",
                self.priors.len(),
                self.moves.len()
            )
        } else if let Some(prior) = self.priors.iter().find(|prior| !is_weight(prior)) {
            format!("the prior {prior}, which is not a number of zero or more")
        } else {
            return Ok(());
        };
        Err(Error::BrokenGame(format!("the evaluator gave {fault}")))
    }
}

/// Values the tree's new positions, a batch at a time. Each thread has its own clone. Any
/// `FnMut(&mut [Leaf])` is one, and [`Fallible`](crate::Fallible) makes one of a function that can
/// fail.
///
/// ```
#[doc = include_str!("../doc/stones.md")]
/// use oihan_search::Limits;
/// use oihan_search::mcts::{Leaf, Options, Searcher};
///
/// let network = |leaves: &mut [Leaf<u8, u8>]| {
///     for leaf in leaves {
///         leaf.value = Some(if leaf.position % 4 == 0 { -0.9 } else { 0.9 });
///         leaf.priors.extend(leaf.moves.iter().map(|&taken| f32::from(taken)));
///     }
/// };
/// let mut searcher = Searcher::new(Stones, network, Options::default().batch(8))?;
///
/// let report = searcher.search(&101, &[], &Limits::new().nodes(500), |_| {})?;
/// assert_eq!(report.best_move(), 1);
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub trait Evaluator<P, M, R = NoDice>: Clone + Send {
    /// Sets the [`Leaf::value`] of each leaf, or its [`Leaf::priors`], or both.
    fn evaluate(&mut self, leaves: &mut [Leaf<P, M, R>]);

    /// What a search calls. An evaluator that can fail overrides it, and its error ends the search.
    #[inline(always)]
    fn try_evaluate(&mut self, leaves: &mut [Leaf<P, M, R>]) -> Result<(), Error> {
        self.evaluate(leaves);
        Ok(())
    }
}

impl<P, M, R, F: FnMut(&mut [Leaf<P, M, R>]) + Clone + Send> Evaluator<P, M, R> for F {
    fn evaluate(&mut self, leaves: &mut [Leaf<P, M, R>]) {
        self(leaves);
    }
}

/// The evaluator that knows nothing, and leaves every position to a random playout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playouts;

impl<P, M, R> Evaluator<P, M, R> for Playouts {
    #[inline(always)]
    fn evaluate(&mut self, _: &mut [Leaf<P, M, R>]) {}
}
