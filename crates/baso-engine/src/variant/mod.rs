//! The engine's evaluation for any [variant](oihan_baso::variant): a small network that it teaches
//! itself.
//!
//! With no training it plays by a guess at what the pieces are worth, worked out from their steps
//! and captures. A few minutes of [`learn`] make it much stronger.
//!
//! ```
//! use oihan_baso::variant::Variant;
//! use oihan_baso::Board;
//! use oihan_baso_engine::variant::{LearnOptions, learn};
//! use oihan_baso_engine::{Engine, EngineOptions, Evaluation};
//! use oihan_search::Limits;
//!
//! let variant: Variant = "rwbwr/ppppp/5/5/PPPPP/RWBWR w B=2".parse()?;
//! let board = Board::of(&variant);
//! let untrained = Engine::default().play(&board, &Limits::new().depth(4))?;
//! assert!(board.position().is_legal(untrained.first_move()));
//!
//! let weights = learn(&variant, &LearnOptions::default().games(10), |_| {})?;
//! let mut engine = Engine::new(EngineOptions::new(Evaluation::Variant(weights)))?;
//! let trained = engine.play(&board, &Limits::new().depth(4))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exchange;
mod game;
mod guess;
mod inputs;
mod learn;
mod pair;
mod survey;
mod version1;
mod weights;

pub(crate) use game::VariantGame;
pub use learn::{LearnOptions, Progress, learn};
pub use weights::Weights;

pub(crate) type VariantEvaluator = oihan_learn::Evaluator<VariantGame>;
