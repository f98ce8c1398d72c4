//! A Baso Xake engine: a self-taught network under the generic alpha-beta search.
//!
//! ```
//! use oihan_baso::Board;
//! use oihan_baso_engine::Engine;
//! use oihan_search::Limits;
//!
//! let board: Board = "7p/8/8/7S/8/8/8/P7 w".parse()?;
//! let lines = Engine::default().analyse(&board, &Limits::new().depth(4), 1)?;
//! assert_eq!(lines[0].first_move().to_string(), "h5h8");
//! assert_eq!(lines[0].score.plies_to_win(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | analyse, play and prove | [`Engine`] |
//! | teach it another board, or other armies | [`variant`] |
//! | look up an ending of up to three pieces | [`endings`] |
//! | play with an evaluation of your own | [`Evaluation::custom`] |
//! | train one | [`piece_planes`], [`network`] |
//! | use another driver of the search crate | [`BasoXake`] |
//! | use it wherever any game will do | [`any`] |

pub mod any;
mod arrays;
mod backend;
pub mod endings;
mod engine;
mod error;
mod evaluation;
mod exchange;
mod game;
mod handmade;
mod level;
mod line;
mod movegen;
pub mod network;
mod proof;
mod survey;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod training;
pub mod variant;

pub use arrays::{PIECE_PLANES, piece_planes};
pub use engine::{Engine, EngineOptions, pruning};
pub use error::Error;
pub use evaluation::{CustomEvaluation, Evaluation, UNITS_PER_LOGIT};
pub use game::{BasoXake, outcome, pass};
pub use handmade::{HandMade, evaluate_by_hand};
pub use line::{Line, Wdl, WdlModel};
pub use movegen::PackedMove;
pub use network::weights::Weights;
pub use oihan_search::any::Level;
pub use proof::Proof;
pub use survey::Survey;
