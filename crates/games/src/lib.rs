//! Six classic games, ready for every driver and for the rest of the toolkit. Each is one file that
//! uses only the search crate's public interface, so copy the one that is most like your own.
//!
//! | Game | What it shows |
//! |---|---|
//! | [`ConnectFour`] | Bitboards, and knowledge that makes the solver fast |
//! | [`Othello`] | Passes, and a margin of victory |
//! | [`Breakthrough`] | Captures and threats |
//! | [`Kalah`] | Extra turns |
//! | [`Ur`] | Dice |
//! | [`Pig`] | Dice, with a choice of whether to roll again |
//!
//! ```
//! use oihan_games::connect_four::{ConnectFour, Evaluation};
//! use oihan_search::solve::Solver;
//! use oihan_search::{Limits, Notation};
//!
//! let game = ConnectFour::default();
//! let position = game.parse_position("4455")?;
//!
//! let mut solver = Solver::new(game, Evaluation, Default::default())?;
//! let report = solver.solve(&position, &[], &Limits::new(), |_| {})?;
//! assert_eq!(report.value(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod breakthrough;
pub mod connect_four;
pub mod kalah;
pub mod othello;
pub mod pig;
pub mod ur;

// Learning needs files and threads.
#[cfg(not(target_family = "wasm"))]
mod names;

pub use breakthrough::Breakthrough;
pub use connect_four::ConnectFour;
pub use kalah::Kalah;
#[cfg(not(target_family = "wasm"))]
pub use names::{NAMES, learnable, named};
pub use othello::Othello;
pub use pig::Pig;
pub use ur::Ur;
