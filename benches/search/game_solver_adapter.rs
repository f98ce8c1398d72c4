//! Connect Four for the `game-solver` crate, scored only as a win, a draw or a loss.
//!
//! The crate has no notion of a draw, and values a winning move at `score() - 1`. So a full grid
//! gets one last "winning" move that is worth nothing.

use game_solver::Player;
use oihan_search::Game;
use smallvec::{SmallVec, smallvec};

use crate::connect_four::{CELLS, Grid, PLAIN};

type Columns = SmallVec<[u8; 7]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position(Grid);

impl Position {
    fn is_full(&self) -> bool {
        self.0.discs() == CELLS
    }
}

impl game_solver::Game for Position {
    type Move = u8;
    type Iter = <Columns as IntoIterator>::IntoIter;

    fn player(&self) -> Player {
        if self.0.discs().is_multiple_of(2) {
            Player::P1
        } else {
            Player::P2
        }
    }

    fn score(&self) -> u32 {
        if self.is_full() { 1 } else { 2 }
    }

    fn max_score(&self) -> u32 {
        1
    }

    fn min_score(&self) -> i32 {
        -1
    }

    fn make_move(&mut self, index: u8) -> bool {
        self.0 = PLAIN.play(&self.0, index);
        true
    }

    fn possible_moves(&self) -> Self::Iter {
        let columns: Columns = if self.is_full() {
            smallvec![0]
        } else {
            self.0.open_columns().collect()
        };
        columns.into_iter()
    }

    fn is_winning_move(&self, index: u8) -> bool {
        let after = PLAIN.play(&self.0, index);
        self.is_full() || PLAIN.outcome(&after).is_some()
    }
}

pub fn solve(grid: &Grid) -> i32 {
    game_solver::solve(&Position(*grid))
}
