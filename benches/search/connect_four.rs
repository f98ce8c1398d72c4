//! The example's plain Connect Four, and the same for the `minimax` crate.

#[path = "../../crates/search/examples/connect_four/rules.rs"]
mod rules;

pub use rules::*;

use oihan_search::Evaluator;

use crate::minimax_adapter::Shared;

impl Shared for ConnectFour {
    type Rules = ConnectFour;

    fn rules() -> ConnectFour {
        ConnectFour
    }

    fn evaluate(grid: &Grid) -> i32 {
        Evaluation.evaluate(grid)
    }

    fn each_move(grid: &Grid, noisy_only: bool, visit: impl FnMut(u8)) {
        let playable = if noisy_only { 0 } else { grid.playable() };
        let is_open = |&index: &u8| playable & column(index) != 0;
        CENTRE_FIRST.into_iter().filter(is_open).for_each(visit);
    }

    fn options() -> minimax::IterativeOptions {
        minimax::IterativeOptions::new().with_countermoves()
    }
}
