//! The same game with what a good player knows, which makes solving it far faster.
//!
//! A win scores 22 less the number of discs that the winner has played, so faster wins score more.

use std::ops::RangeInclusive;

use oihan_search::{Game, Outcome};

use crate::rules::{
    BOARD, BOTTOM_ROW, COLUMNS, ConnectFour, Grid, ROWS, columns_with, has_four, winning_cells,
};

const CELLS: i32 = (COLUMNS * ROWS) as i32;
/// The first, third and fifth rows.
const ODD_ROWS: u64 = BOTTOM_ROW * 0b010101;

/// A grid with each side's winning cells. A move changes only the mover's.
#[derive(Clone, Copy, Default)]
pub struct Threats {
    grid: Grid,
    own: u64,
    other: u64,
}

impl Threats {
    /// The score for winning with the disc that comes `plies` from now.
    #[inline(always)]
    fn win_in(&self, plies: i32) -> i32 {
        let discs = self.grid.all.count_ones() as i32 + plies;
        ((CELLS + 2 - discs) / 2).max(0)
    }

    /// The cells to play that do not let the opponent win at once.
    #[inline(always)]
    fn safe_cells(&self) -> u64 {
        let playable = self.grid.playable();
        let under_a_threat = self.other >> 1;

        match playable & self.other {
            0 => playable & !under_a_threat,
            block if block.is_power_of_two() => block & !under_a_threat,
            _ => 0,
        }
    }

    /// The most that the side to move can score if the opponent always answers in the same column.
    /// That is possible when every column has an even number of empty cells, and it gives the
    /// opponent all that is left of the even rows.
    #[inline(always)]
    fn most_against_a_follower(&self) -> Option<i32> {
        let grid = &self.grid;
        let empty = BOARD & !grid.all;
        if grid.playable() & !ODD_ROWS != 0 || has_four(grid.own | empty & ODD_ROWS) {
            return None;
        }

        let follower_wins = has_four(grid.other() | empty & !ODD_ROWS);
        Some(if follower_wins { -1 } else { 0 })
    }
}

pub struct Expert;

impl Game for Expert {
    type Position = Threats;
    type Move = u8;

    #[inline(always)]
    fn moves(&self, threats: &Threats, moves: &mut Vec<u8>) {
        ConnectFour.moves(&threats.grid, moves);
    }

    #[inline(always)]
    fn play(&self, threats: &Threats, index: u8) -> Threats {
        let grid = ConnectFour.play(&threats.grid, index);
        Threats {
            grid,
            own: threats.other,
            other: winning_cells(grid.other()),
        }
    }

    #[inline(always)]
    fn outcome(&self, threats: &Threats) -> Option<Outcome> {
        (threats.other & threats.grid.other() != 0).then_some(Outcome::Loss)
    }

    #[inline(always)]
    fn key(&self, threats: &Threats) -> u64 {
        ConnectFour.key(&threats.grid)
    }

    #[inline(always)]
    fn final_score(&self, threats: &Threats) -> Option<i32> {
        self.outcome(threats).map(|_| -threats.win_in(0))
    }

    /// No game is won before the seventh disc.
    #[inline(always)]
    fn max_score(&self) -> i32 {
        Threats::default().win_in(7)
    }

    #[inline(always)]
    fn bounds(&self, threats: &Threats) -> Option<RangeInclusive<i32>> {
        if threats.grid.playable() & threats.own != 0 {
            return Some(threats.win_in(1)..=threats.win_in(1));
        }
        if threats.safe_cells() == 0 {
            return Some(-threats.win_in(2)..=-threats.win_in(2));
        }

        let most = threats.most_against_a_follower();
        Some(-threats.win_in(4)..=most.unwrap_or(threats.win_in(3)))
    }

    #[inline(always)]
    fn sensible_moves(&self, threats: &Threats, moves: &mut Vec<u8>) {
        match threats.grid.playable() & threats.own {
            0 => columns_with(threats.safe_cells(), moves),
            wins => columns_with(wins, moves),
        }
    }

    /// Discs are never taken back, so no position recurs.
    #[inline(always)]
    fn reversible_plies(&self, _: &Threats) -> usize {
        0
    }

    #[inline(always)]
    fn move_id(&self, index: u8) -> u16 {
        index.into()
    }
}

/// The solver tries first the move that leaves the mover the most threats.
#[inline(always)]
pub fn guess(threats: &Threats) -> i32 {
    -((threats.other & !threats.grid.all).count_ones() as i32)
}
