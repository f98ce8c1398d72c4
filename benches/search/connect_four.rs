//! Plain Connect Four, and the same for the `minimax` crate.

pub use oihan::games::connect_four::{ConnectFour, Evaluation, Position as Grid};
use oihan_search::Evaluator;

use crate::minimax_adapter::Shared;

pub const CELLS: u32 = 42;

pub const PLAIN: ConnectFour = ConnectFour {
    hints: false,
    margins: false,
};

impl Shared for ConnectFour {
    type Rules = ConnectFour;

    fn rules() -> ConnectFour {
        PLAIN
    }

    fn evaluate(grid: &Grid) -> i32 {
        Evaluation.evaluate(grid)
    }

    fn each_move(grid: &Grid, noisy_only: bool, visit: impl FnMut(u8)) {
        if !noisy_only {
            grid.open_columns().for_each(visit);
        }
    }

    fn options() -> minimax::IterativeOptions {
        minimax::IterativeOptions::new().with_countermoves()
    }
}
