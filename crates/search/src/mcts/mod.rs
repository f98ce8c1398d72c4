//! Monte Carlo tree search, for games with or without dice.
//!
//! Each *simulation* walks down the tree to a new position, values it, and adds the value to every
//! node on the way. With [`Playouts`] the value is the result of random play, so the rules are all
//! that it needs, and moves are chosen by UCT. An [`Evaluator`] can give the values instead, in
//! batches, and *priors* that say which moves look good; those nodes then choose by PUCT.
//!
//! Endings are backed up as proofs: a move that is sure to be no better than another is not tried
//! again, and the search ends when the root's value is certain. The tree is kept, and the next
//! search goes on with the part that still applies.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::Limits;
//! use oihan_search::mcts::{Options, Playouts, Searcher};
//!
//! let mut searcher = Searcher::new(Stones, Playouts, Options::default().seed(1))?;
//! let report = searcher.search(&10, &[], &Limits::new().nodes(10_000), |_| {})?;
//!
//! assert_eq!(report.best_move(), 2);
//! assert!(report.proved && report.value == 1.0);
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod descent;
mod engine;
mod leaf;
mod ledger;
mod node;
mod options;
mod playout;
mod policy;
mod report;
mod reuse;
mod scale;
mod searcher;
mod tree;
mod worker;

pub use leaf::{Evaluator, Leaf, Playouts};
pub use options::{Objective, Options};
pub use report::{Choice, Report};
pub use searcher::{DiceSearcher, Searcher};
