//! What each driver promises besides exact values: limits, repeatability and errors.

mod any;
mod check;
mod chess;
mod expectiminimax;
mod failure;
mod levels;
mod long_solves;
mod mcts;
mod screens;
#[cfg(feature = "serde")]
mod serde;
mod solve;
mod stones;
mod tables;

use oihan_games::ConnectFour;
use oihan_search::Game;

const PLAIN: ConnectFour = ConnectFour {
    hints: false,
    margins: false,
};
const EXPERT: ConnectFour = ConnectFour {
    hints: true,
    margins: true,
};

/// The position after these columns, counted from 1.
fn after<G: Game<Move = u8, Position: Default>>(game: &G, columns: &str) -> G::Position {
    let play = |position, column: u8| game.play(&position, column - b'1');
    columns.bytes().fold(G::Position::default(), play)
}
