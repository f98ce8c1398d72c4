//! What `oihan.baso` is built on.

pub mod answers;
pub mod board;
pub mod engine;
pub mod evaluator;
pub mod learning;
pub mod moves;
pub mod record;
pub mod study;
pub mod variant;
