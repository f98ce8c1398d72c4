//! The usual game's networks, and what a trainer needs to make weights for them.
//!
//! The built-in one judges each piece by where the others stand from it. Weights files of version 1
//! hold a network of another form, which looks at the board as a whole, through [`inputs`].

mod evaluator;
#[doc(hidden)]
pub mod pieces;
#[doc(hidden)]
pub mod planes;
pub(crate) mod unary;
pub(crate) mod weights;

pub use evaluator::NetworkEvaluator;
pub use planes::{INPUTS, inputs};
