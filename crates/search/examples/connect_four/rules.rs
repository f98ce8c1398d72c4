//! Connect Four on bitboards: seven bits to a column, the top one always empty.

use oihan_search::alphabeta::{Game, Outcome};

const BOTTOM: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM * 0x3f;

#[derive(Clone, Copy, Default)]
pub struct Grid {
    /// The discs of the side to move.
    pub own: u64,
    pub all: u64,
}

fn column(index: u8) -> u64 {
    0x3f << (7 * index)
}

/// The cells that would complete a four for these discs.
#[inline]
fn winning_cells(discs: u64) -> u64 {
    let along = |step: u32| {
        let (before, after) = (
            discs << step & discs << (2 * step),
            discs >> step & discs >> (2 * step),
        );
        before & (discs << (3 * step) | discs >> step)
            | after & (discs >> (3 * step) | discs << step)
    };
    (along(1) | along(6) | along(7) | along(8)) & BOARD
}

pub struct ConnectFour;

impl Game for ConnectFour {
    type Position = Grid;
    type Move = u8;

    #[inline]
    fn moves(&self, grid: &Grid, moves: &mut Vec<u8>) {
        moves.extend(
            [3, 2, 4, 1, 5, 0, 6]
                .into_iter()
                .filter(|&index| !grid.all & column(index) != 0),
        );
    }

    #[inline]
    fn play(&self, grid: &Grid, index: u8) -> Grid {
        Grid {
            own: grid.own ^ grid.all,
            all: grid.all | (grid.all + BOTTOM) & column(index),
        }
    }

    /// A full grid has no moves, which is a draw by default.
    #[inline]
    fn outcome(&self, grid: &Grid) -> Option<Outcome> {
        let last_mover = grid.own ^ grid.all;
        (winning_cells(last_mover) & last_mover != 0).then_some(Outcome::Loss)
    }

    fn key(&self, grid: &Grid) -> u64 {
        grid.own + grid.all
    }
}

/// Open threats count the most, and then discs near the centre.
#[inline]
pub fn evaluate(grid: &Grid) -> i32 {
    let side = |discs: u64| {
        let central = (discs & column(3)).count_ones()
            + (discs & (column(2) | column(3) | column(4))).count_ones();
        (30 * (winning_cells(discs) & !grid.all).count_ones() + 5 * central) as i32
    };
    side(grid.own) - side(grid.own ^ grid.all)
}
