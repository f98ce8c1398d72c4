//! One side's features in a race. Most are about saving or winning a gammon.

use oihan_backgammon::{OFF, Side};

use super::{
    EVEN, FINE, HOME, PIPS_FOR_THE_ROLL, SideFeatures, byte, deviation, lead, pips, squashed,
    weighted,
};

/// The typical size of each feature, in the order of [`features`]. Each list ends in unused ones.
pub const SIZES: SideFeatures = SideFeatures {
    general: [48, 12, 24, 6, 4, 12, 6, 16, 1, 1, 1, 1, 1, 1, 1, 1, 1],
    added: [16, 1, 48, 48, 48, 1, 1],
};

/// About what it takes to bear off the first checker once all are home.
const PIPS_FOR_FIRST_OFF: u16 = 6;

/// About what a whole bear-off wastes.
const WASTED_PIPS: u16 = 8;

/// A die takes off only one checker, so each costs at least this many half pips, however low it is.
const LEAST_HALF_PIPS: u8 = 7;

/// What is wasted besides by a side that has nothing but low checkers, in half pips.
const LAST_WASTE: u16 = 3;

/// The least that any side wastes, in half pips.
const LEAST_WASTE: u16 = 14;

/// The steps of a margin in one standard deviation. Coarser ones would show in the equities.
const MARGIN_STEPS: f32 = 64.0;

#[inline(always)]
pub fn features(side: &Side, enemy: &Side, is_on_roll: bool) -> SideFeatures {
    // A crossover is a move from one quarter of the board to the next.
    let crossovers = weighted(side, |point| point.div_ceil(6));
    let crossovers_to_home = weighted(side, |point| point.saturating_sub(1) / 6);
    let pips_to_home = weighted(side, |point| point.saturating_sub(6));
    let pips_to_leave_enemy_home = weighted(side, |point| point.saturating_sub(18));
    let home_points_held = (side.holding(1) & HOME).count_ones();

    let head_start = if is_on_roll {
        PIPS_FOR_THE_ROLL
    } else {
        -PIPS_FOR_THE_ROLL
    };
    let margin_to_win = margin(pips(side), wasted_half_pips(side), head_start, enemy);

    let mut work_to_save_gammon = 0;
    let mut margin_to_save_gammon = 0.0;
    let mut lead_to_save_gammon = EVEN;
    if side.off() == 0 {
        work_to_save_gammon = byte(pips_to_home + 2 * crossovers_to_home) / 2;

        let pips_to_save = pips_to_home + crossovers_to_home + PIPS_FOR_FIRST_OFF;
        let lead = lead(pips_to_save, pips(enemy) + WASTED_PIPS);
        lead_to_save_gammon = squashed(FINE * lead) / 2;
        margin_to_save_gammon = margin(pips_to_save, 0, head_start, enemy);
    }

    SideFeatures {
        general: padded([
            byte(pips(side)),
            byte(crossovers),
            byte(pips_to_home),
            byte(crossovers_to_home),
            home_points_held as u8,
            work_to_save_gammon,
            byte(pips_to_leave_enemy_home),
            lead_to_save_gammon,
        ]),
        // A margin below zero becomes 0. That for the win is then the enemy's feature.
        added: padded([
            byte(wasted_half_pips(side)),
            byte(crossovers % 2),
            margin_to_win as u8,
            margin_to_save_gammon as u8,
            -margin_to_save_gammon as u8,
        ]),
    }
}

/// About what the side's rolls will be worth beyond its pip count. Checkers on low points waste so
/// much that the plain count misjudges a late race.
#[inline(always)]
fn wasted_half_pips(side: &Side) -> u16 {
    let on_low_points = weighted(side, |point| match point {
        OFF => 0,
        _ => LEAST_HALF_PIPS.saturating_sub(2 * point),
    });
    (on_low_points + LAST_WASTE).max(LEAST_WASTE)
}

/// How far a side with `own_pips` to run is ahead of the enemy's bear-off, in [`MARGIN_STEPS`].
#[inline(always)]
fn margin(own_pips: u16, own_waste: u16, head_start: f32, enemy: &Side) -> f32 {
    let effective = |pips: u16, waste: u16| f32::from(pips) + f32::from(waste) / 2.0;
    let own = effective(own_pips, own_waste);
    let enemys = effective(pips(enemy), wasted_half_pips(enemy));

    MARGIN_STEPS * (enemys - own + head_start) / deviation(own_pips, pips(enemy))
}

#[inline(always)]
fn padded<const USED: usize, const ALL: usize>(used: [u8; USED]) -> [u8; ALL] {
    let mut all = [0; ALL];
    all[..USED].copy_from_slice(&used);
    all
}
