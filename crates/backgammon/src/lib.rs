//! The rules and notation of backgammon. Evaluation and search live in other crates.
//!
//! A [`Board`] holds only the checkers, seen by the player on roll. A [`Position`] adds the dice,
//! cube and score, and reads and writes GNU Backgammon IDs and XGIDs. A [`Game`] referees a game
//! from the opening roll to its result.
//!
//! ```
//! use oihan_backgammon::{Dice, Position};
//!
//! let start = Position::default();
//! assert_eq!(start.board().legal_plays(Dice::new(3, 1)?).len(), 16);
//!
//! let next = start.after_notation("8/5 6/5")?;
//! assert_eq!(next.board().pips(), (167, 163));
//! # Ok::<(), oihan_backgammon::Error>(())
//! ```

mod action;
mod board;
mod changes;
mod diagram;
mod dice;
mod error;
mod game;
mod gnubg_id;
mod movegen;
mod notation;
mod ogid;
mod pasted;
mod play;
mod position;
mod referee;
mod routes;
mod rules;
mod side;
mod snowie;
mod stakes;
mod xgid;

pub use action::{Action, IllegalPlay, Redouble};
pub use board::{Board, Win};
pub use changes::Changes;
pub use dice::{Dice, DiceStream};
pub use error::Error;
pub use game::{Ending, Game, GameResult};
pub use play::{Play, Step};
pub use position::{Offer, Position};
pub use referee::Phase;
pub use rules::Rules;
pub use side::{BAR, CHECKERS, OFF, Side};
pub use stakes::{Cube, Format, Player, Stakes};
