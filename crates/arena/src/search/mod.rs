//! Any game of the search crate in the arena, with no referee to write.
//!
//! A [`Referee`] takes a [`Game`], and a [`DiceReferee`] a [`DiceGame`]. Both know the players
//! `mcts` and `random`; the first knows `alphabeta` too, and the second `expectiminimax`. A
//! [`Thinker`] makes a player of a searcher that you have set up yourself, and a [`Notation`] lets
//! a game use the Universal Game Interface.
//!
//! ```
#![doc = include_str!("stones.md")]
//! use oihan_arena::search::Referee;
//! use oihan_arena::{Plan, Roster, TimeControl, Tournament};
//! use oihan_search::Stop;
//!
//! // `Stones` is the search crate's example: take one to three stones, and the last one wins.
//! let referee = Referee::new(Stones, 40).time_control(TimeControl::Nodes(2000));
//! let players = referee.entrants(&["alphabeta:hash=1", "mcts:simulations=50", "random"])?;
//!
//! let tournament = Tournament::new(referee, players, Plan::games(10))?;
//! let mut results = tournament.results();
//! tournament.run(&mut results, &Stop::new(), |_| {})?;
//! assert_eq!(results.ratings()[0].name, "alphabeta:hash=1");
//! # Ok::<(), oihan_arena::Error>(())
//! ```

mod conditions;
mod dice_referee;
mod dice_turn;
mod judge;
mod notation;
mod players;
mod referee;
mod thinker;
mod turn;

pub use dice_referee::DiceReferee;
pub use dice_turn::DiceTurn;
pub use notation::Notation;
pub use referee::Referee;
pub use thinker::Thinker;
pub(crate) use thinker::Thought;
pub use turn::Turn;

use oihan_search::{DiceGame, Game};

/// A [`Game`] that can be handed to other threads. Deriving `Clone` on it and on its position is
/// usually all that this takes.
pub trait Rules: Game<Position: Clone + Send> + Clone + Send + 'static {}

impl<G: Game<Position: Clone + Send> + Clone + Send + 'static> Rules for G {}

/// A [`DiceGame`] that can be handed to other threads. Deriving `Clone` on it is usually all that
/// this takes.
pub trait DiceRules: DiceGame + Clone + Send + 'static {}

impl<G: DiceGame + Clone + Send + 'static> DiceRules for G {}
