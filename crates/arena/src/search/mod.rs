//! Any game of the search crate in the arena, with no referee to write.
//!
//! A [`Referee`] takes a game with or without dice, and knows players such as `alphabeta`, `mcts`,
//! `oihan:level=3` and `uci:COMMAND`. A [`Thinker`] makes a player of a searcher that you
//! have set up yourself, and any function of a [`Turn`] is one too.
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

pub(crate) mod openings;
pub(crate) mod players;
mod referee;
pub(crate) mod turn;

pub use oihan_search::Notation;
pub use players::Thinker;
pub use referee::{DiceReferee, Referee};
pub use turn::Turn;
