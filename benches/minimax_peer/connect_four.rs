//! Connect Four in the arena, which also shows how to add a game to it.

use oihan::arena::{self, Fault, Seats, Verdict};
use oihan::backgammon::DiceStream;
use oihan::search::alphabeta::Game;

use crate::adapter::Shared;
use crate::rules::{ConnectFour, Grid, evaluate};

const OPENING_PLIES: u32 = 4;

pub struct Referee;

fn legal(grid: &Grid) -> Vec<u8> {
    let mut moves = Vec::new();
    ConnectFour.moves(grid, &mut moves);
    moves
}

impl arena::Game for Referee {
    type View = Grid;
    type Action = u8;
    type Scratch = ();

    fn description(&self) -> String {
        format!("Connect Four, {OPENING_PLIES} random plies")
    }

    fn play(&self, (): &mut (), seed: u64, pair: u64, seats: &mut Seats<Self>) -> Verdict {
        let (mut grid, mut lots) = (Grid::default(), DiceStream::new(seed, pair));
        for ply in 0..42 {
            let seat = ply as usize % 2;
            let column = if ply < OPENING_PLIES {
                Ok(lots.below(7) as u8)
            } else {
                seats.ask(seat, &grid).map(|answer| answer.0)
            };
            match column.and_then(|column| {
                if legal(&grid).contains(&column) {
                    Ok(column)
                } else {
                    Err(Fault::new("full column"))
                }
            }) {
                Ok(column) => grid = ConnectFour.play(&grid, column),
                Err(fault) => return Verdict::forfeited(seat, &fault),
            }
            if ConnectFour.outcome(&grid).is_some() {
                return Verdict::finished(Some(seat), "four in a row");
            }
        }
        Verdict::finished(None, "full grid")
    }
}

impl Shared for ConnectFour {
    type Rules = ConnectFour;

    fn rules() -> ConnectFour {
        ConnectFour
    }

    fn evaluate(grid: &Grid) -> i32 {
        evaluate(grid)
    }

    fn each_move(grid: &Grid, noisy_only: bool, visit: impl FnMut(u8)) {
        [3, 2, 4, 1, 5, 0, 6]
            .into_iter()
            .filter(|column| !noisy_only && grid.all >> (7 * column + 5) & 1 == 0)
            .for_each(visit);
    }

    fn options() -> minimax::IterativeOptions {
        minimax::IterativeOptions::new().with_countermoves()
    }
}
