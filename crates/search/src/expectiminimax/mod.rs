//! Expectiminimax for games in which a turn is a roll and then a choice.
//!
//! Depth counts rolls looked ahead: at depth 0 a position gets its evaluation, and at depth 1 the
//! mean over its rolls of the best move's evaluation. Values are summed in a fixed order, so
//! neither the thread count nor the cache changes a result.
//!
//! [`DiceSearcher`] takes a [`DiceGame`](crate::DiceGame) and an evaluation, and suits most games:
//!
//! ```
#![doc = include_str!("../doc/dice_stones.md")]
//! use oihan_search::Limits;
//! use oihan_search::expectiminimax::{DiceSearcher, Options};
//!
//! // `DiceStones` is the example of `DiceGame`: take up to a die's worth, and the last one wins.
//! let no_idea = |_: &u8| 0.0;
//! let mut searcher = DiceSearcher::new(DiceStones, no_idea, Options::default())?;
//! let ranking = searcher.search(&9, 4, &Limits::new(), |_| {})?;
//!
//! assert_eq!(ranking.best_move(), 2);
//! assert!(ranking.proved);
//! # Ok::<(), oihan_search::Error>(())
//! ```
//!
//! Under it lies [`Searcher`], for a game whose values are more than a number. Its [`Game`] gives
//! the states that each roll can lead to, and its [`Model`] values them in batches, with a value
//! type of its own. Backgammon's holds five probabilities and an equity for each place of the cube.

mod cache;
mod dice;
mod model;
mod options;
mod recursion;
mod report;
mod root;
mod searcher;
mod star;
mod thread_pool;
mod ties;
mod tree;

pub use dice::{Choice, DiceSearcher};
pub use model::{Bounds, Game, Model};
pub use options::{Filter, Options, Selection};
pub use report::{Candidate, Ranking, Report};
pub use searcher::Searcher;
