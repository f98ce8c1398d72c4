//! The rules of Connect Four on bitboards, and an evaluation. This is all that a search needs.

use oihan_search::{Evaluator, Game, Outcome};

pub const COLUMNS: u8 = 7;
pub const ROWS: u8 = 6;

/// A column has one more bit than it has cells, so that no line runs from one into the next.
pub const STRIDE: u8 = ROWS + 1;
pub const BOTTOM_ROW: u64 = 0x0408_1020_4081;
pub const BOARD: u64 = BOTTOM_ROW * column(0);

/// Central columns take part in the most lines, so they are tried first.
pub const CENTRE_FIRST: [u8; COLUMNS as usize] = [3, 2, 4, 1, 5, 0, 6];

pub const fn column(index: u8) -> u64 {
    ((1 << ROWS) - 1) << (STRIDE * index)
}

/// The cells that would complete a four for these discs, whether empty or not.
#[inline(always)]
pub fn winning_cells(discs: u64) -> u64 {
    let along = |step: u8| {
        let two_before = discs << step & discs << (2 * step);
        let two_after = discs >> step & discs >> (2 * step);
        two_before & (discs << (3 * step) | discs >> step)
            | two_after & (discs >> (3 * step) | discs << step)
    };
    (along(1) | along(STRIDE - 1) | along(STRIDE) | along(STRIDE + 1)) & BOARD
}

#[inline(always)]
pub fn has_four(discs: u64) -> bool {
    let along = |step: u8| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    along(1) | along(STRIDE - 1) | along(STRIDE) | along(STRIDE + 1) != 0
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Grid {
    /// The discs of the side to move.
    pub own: u64,
    pub all: u64,
}

impl Grid {
    /// The discs of the side that has just moved.
    #[inline(always)]
    pub fn other(&self) -> u64 {
        self.own ^ self.all
    }

    /// The cells where a disc can land.
    #[inline(always)]
    pub fn playable(&self) -> u64 {
        (self.all + BOTTOM_ROW) & BOARD
    }
}

#[derive(Clone, Copy)]
pub struct ConnectFour;

impl Game for ConnectFour {
    type Position = Grid;
    /// A column, from 0.
    type Move = u8;

    #[inline(always)]
    fn moves(&self, grid: &Grid, moves: &mut Vec<u8>) {
        columns_with(grid.playable(), moves);
    }

    #[inline(always)]
    fn play(&self, grid: &Grid, index: u8) -> Grid {
        Grid {
            own: grid.other(),
            all: grid.all | grid.playable() & column(index),
        }
    }

    /// A full grid has no moves, which is a draw by default.
    #[inline(always)]
    fn outcome(&self, grid: &Grid) -> Option<Outcome> {
        has_four(grid.other()).then_some(Outcome::Loss)
    }

    /// The sum differs for every grid, and the number of discs says who is to move.
    #[inline(always)]
    fn key(&self, grid: &Grid) -> u64 {
        grid.own + grid.all
    }

    /// Discs are never taken back, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Grid) -> usize {
        0
    }

    #[inline(always)]
    fn may_be_stuck(&self, grid: &Grid) -> bool {
        grid.all == BOARD
    }
}

/// Appends the columns that hold any of `cells`.
#[inline(always)]
pub fn columns_with(cells: u64, moves: &mut Vec<u8>) {
    for index in CENTRE_FIRST {
        if cells & column(index) != 0 {
            moves.push(index);
        }
    }
}

/// Open threats count the most, and then discs near the centre.
///
/// A plain function would do, but only a method can insist on being inlined into the search.
#[derive(Clone, Copy)]
pub struct Evaluation;

impl Evaluator<ConnectFour> for Evaluation {
    #[inline(always)]
    fn evaluate(&mut self, grid: &Grid) -> i32 {
        merit(grid.own, grid) - merit(grid.other(), grid)
    }
}

#[inline(always)]
fn merit(discs: u64, grid: &Grid) -> i32 {
    const THREAT: u32 = 30;
    const CENTRALITY: u32 = 5;
    const MIDDLE_THREE: u64 = column(2) | column(3) | column(4);

    let threats = (winning_cells(discs) & !grid.all).count_ones();
    let centrality = (discs & column(3)).count_ones() + (discs & MIDDLE_THREE).count_ones();
    (THREAT * threats + CENTRALITY * centrality) as i32
}
