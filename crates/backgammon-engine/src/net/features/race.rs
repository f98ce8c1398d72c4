//! One side's features in a race. Most are about saving or winning a gammon.

use oihan_backgammon::Side;

use super::walls::WALL_FEATURES;
use super::{EVEN, FINE, HOME, PER_SIDE, SideFeatures, byte, lead, pips, squashed, weighted};

/// The typical size of each feature, in the order of [`features`]. The last nine are unused.
pub const SIZES: [u8; PER_SIDE] = [48, 12, 24, 6, 4, 12, 6, 16, 1, 1, 1, 1, 1, 1, 1, 1, 1];

/// About what it takes to bear off the first checker once all are home.
const PIPS_FOR_FIRST_OFF: u16 = 6;

/// About what a whole bear-off wastes.
const WASTED_PIPS: u16 = 8;

#[inline(always)]
pub fn features(side: &Side, enemy: &Side) -> SideFeatures {
    // A crossover is a move from one quarter of the board to the next.
    let crossovers = weighted(side, |point| point.div_ceil(6));
    let crossovers_to_home = weighted(side, |point| point.saturating_sub(1) / 6);
    let pips_to_home = weighted(side, |point| point.saturating_sub(6));
    let pips_to_leave_enemy_home = weighted(side, |point| point.saturating_sub(18));
    let home_points_held = (side.holding(1) & HOME).count_ones();

    let mut work_to_save_gammon = 0;
    let mut lead_to_save_gammon = EVEN;
    if side.off() == 0 {
        work_to_save_gammon = byte(pips_to_home + 2 * crossovers_to_home) / 2;

        let pips_to_save = pips_to_home + crossovers_to_home + PIPS_FOR_FIRST_OFF;
        let lead = lead(pips_to_save, pips(enemy) + WASTED_PIPS);
        lead_to_save_gammon = squashed(FINE * lead) / 2;
    }

    let used = [
        byte(pips(side)),
        byte(crossovers),
        byte(pips_to_home),
        byte(crossovers_to_home),
        home_points_held as u8,
        work_to_save_gammon,
        byte(pips_to_leave_enemy_home),
        lead_to_save_gammon,
    ];
    let mut general = [0; PER_SIDE];
    general[..used.len()].copy_from_slice(&used);
    SideFeatures {
        general,
        wall: [0; WALL_FEATURES],
    }
}
