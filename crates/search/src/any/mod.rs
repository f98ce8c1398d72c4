//! Any game behind one set of types, for all that is not a search's inner loop.
//!
//! A search is compiled for each game. Matches, records, review and play are compiled once, and
//! reach a game through an [`AnyGame`]. A [`State`] is one of its positions, a [`Board`] is a game
//! in progress, and an [`Engine`] thinks about one.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
#![doc = include_str!("../doc/stones_notation.md")]
//! use oihan_search::Limits;
//! use oihan_search::any::{AnyGame, Driver};
//!
//! let game = AnyGame::new("Stones", Stones, 11, |_: &u8| 0);
//! let mut board = game.board();
//! board.push_word("1")?;
//!
//! let mut engine = game.engine(Driver::default())?;
//! let analysis = engine.think(&board, &Limits::new(), 1, &mut |_| Ok(()))?;
//! assert_eq!(board.state().write(analysis.lines[0].pv[0]), "2");
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod board;
mod calibration;
mod engine;
mod game;
mod level;
mod state;
mod tree;

pub use board::{Board, Ending};
pub use engine::{Analysis, Engine, Line};
pub use game::{AnyGame, Blind, Driver, Drivers, Evaluation, Table, drivers};
pub use level::Level;
pub use state::State;
#[doc(hidden)]
pub use state::{Node, Traits};
pub use tree::{Branch, Tree};

pub use crate::callback::Progress;
