//! The engine through its public interface.

mod bearoffs;
mod cube;
mod cubeless;
mod deep;
mod own_evaluator;
mod plays;
mod policy;
mod rare_positions;
mod refusals;
mod rollouts;
mod saved_rollouts;
mod support;
