//! Positions from the engines' own seeded games.
#![allow(dead_code, reason = "each benchmark uses a part")]

use oihan::arena::baso::Openings;
use oihan::backgammon::{self, DiceStream, Position, Settings};
use oihan::{Limits, baso};

/// The board after the opening with this number and `plies` of quick play, or half as many if
/// that ends the game.
pub fn baso_board(engine: &mut baso::Engine, opening: u64, plies: u64) -> baso::Board {
    let limits = Limits::new().nodes(2000);
    let mut board = Openings::default().get(1, opening);

    for _ in 0..plies {
        let line = engine.play(&board, &limits).expect("the game goes on");
        board.push(line.first_move()).expect("the move is legal");
        if board.outcome().is_some() {
            return baso_board(engine, opening, plies / 2);
        }
    }
    board
}

/// Positions with dice, turn after turn. A new game begins when one is no longer `wanted`.
pub fn backgammon_positions(count: usize, wanted: fn(&Position) -> bool) -> Vec<Position> {
    let mut engine = backgammon::Engine::default();
    let mut dice = DiceStream::new(1, 0);
    let mut position = Position::default();
    let mut positions = Vec::new();

    while positions.len() < count {
        let rolled = position.with_dice(Some(dice.roll()));
        let play = engine.best_play(&rolled, &Settings::plies(0));
        let after = rolled.after(&play.expect("the game goes on"));

        position = after.ok().filter(wanted).unwrap_or_default();
        positions.push(rolled);
    }
    positions
}
