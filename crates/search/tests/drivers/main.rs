//! What each driver promises besides exact values: limits, repeatability and errors.

mod any;
mod check;
mod expectiminimax;
#[path = "../../examples/connect_four/expert.rs"]
mod expert;
mod failure;
mod mcts;
#[path = "../../examples/connect_four/rules.rs"]
mod rules;
mod screens;
#[cfg(feature = "serde")]
mod serde;
mod solve;
mod stones;
#[path = "../../examples/ur/rules.rs"]
mod ur;

use oihan_search::Game;

/// The position after these columns, counted from 1.
fn after<G: Game<Move = u8, Position: Default>>(game: &G, columns: &str) -> G::Position {
    let play = |position, column: u8| game.play(&position, column - b'1');
    columns.bytes().fold(G::Position::default(), play)
}
