//! From the networks' six outputs to probabilities, with impossible outcomes exactly zero.
//!
//! Outcomes are ordered as in [`Probabilities::outcomes`], and a set of them is a bit mask.

use std::f32::consts::{LN_2, LOG2_E};

use oihan_backgammon::{Board, Side};

use super::features::weighted;
use crate::Probabilities;
use crate::evaluator::Phase;

const SINGLE: u8 = 0b001;
const GAMMON: u8 = 0b010;
const BACKGAMMON: u8 = 0b100;

/// The mover's losses are the opponent's wins, shifted up by this many bits.
const LOSSES: u8 = 3;

/// The six outcomes, padded to fill a register.
const LANES: usize = 8;

/// The fewest and the most rolls that a racer can need for something.
#[derive(Clone, Copy)]
struct Rolls {
    fewest: u16,
    most: u16,
}

impl Rolls {
    /// To bring every checker down to `point` or below, and then move `extra` more pips with one
    /// checker.
    #[inline(always)]
    fn to_reach(side: &Side, point: u8, extra: u16) -> Rolls {
        // At best each of four dice moves a checker six pips.
        let sixes = weighted(side, |from| from.saturating_sub(point).div_ceil(6));
        let fewest = (sixes + extra.div_ceil(6)).div_ceil(4);

        // At worst every roll is 2-1.
        let pips = weighted(side, |from| from.saturating_sub(point)) + extra;
        let is_bearing_off = point == 0 && side.rearmost() <= 6;
        let most = if is_bearing_off {
            // A 2 and a 1 waste nothing for as long as there are steps of both sizes to make.
            let steps = weighted(side, |from| from.div_ceil(2));
            steps.div_ceil(2).max(pips.div_ceil(3))
        } else {
            // Each checker may waste a pip.
            let checkers = weighted(side, |from| u8::from(from > point));
            (pips + checkers).div_ceil(3)
        };
        Rolls { fewest, most }
    }
}

#[inline(always)]
fn only_if(condition: bool, outcome: u8) -> u8 {
    u8::from(condition) * outcome
}

/// The wins that are open to `winner` in a race. `tempo` is 1 if the loser rolls first.
#[inline(always)]
fn race_wins(winner: &Side, loser: &Side, tempo: u16) -> u8 {
    let finish = Rolls::to_reach(winner, 0, 0);
    let losers_turns = Rolls {
        fewest: (finish.fewest + tempo).saturating_sub(1),
        most: (finish.most + tempo).saturating_sub(1),
    };

    if Rolls::to_reach(loser, 0, 0).most <= losers_turns.fewest {
        return 0;
    }
    if loser.off() > 0 {
        return SINGLE;
    }

    let first_off = Rolls::to_reach(loser, 6, 6);
    let may_bear_off = first_off.fewest <= losers_turns.most;
    let may_not_bear_off = first_off.most > losers_turns.fewest;

    let out_of_enemy_home = Rolls::to_reach(loser, 18, 0);
    let may_get_out = out_of_enemy_home.fewest <= losers_turns.most;
    let may_not_get_out = out_of_enemy_home.most > losers_turns.fewest;

    only_if(may_bear_off, SINGLE)
        | only_if(may_not_bear_off && may_get_out, GAMMON)
        | only_if(may_not_get_out, BACKGAMMON)
}

/// The wins that are open against `loser` while there is contact.
#[inline(always)]
fn contact_wins(loser: &Side) -> u8 {
    SINGLE | only_if(loser.off() == 0, GAMMON | BACKGAMMON)
}

/// The outcomes that can still happen for the player on roll: one bit for each, in the order of
/// [`Probabilities::outcomes`].
#[inline(always)]
pub fn possible_outcomes(board: &Board, phase: Phase) -> u8 {
    let mover = board.mover();
    let opponent = board.opponent();
    if phase == Phase::Contact {
        contact_wins(opponent) | contact_wins(mover) << LOSSES
    } else {
        race_wins(mover, opponent, 0) | race_wins(opponent, mover, 1) << LOSSES
    }
}

/// `e^x` for `x <= 0`, to about 1e-6. Unlike the system's, it vectorises and is the same on every
/// machine.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding 1.5 * 2^23 rounds a float to a whole number, which lands in its lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// Smaller results would not matter, and would in the end overflow the exponent's bits.
    const LEAST_POWER: f32 = -40.0;
    const EXPONENT_BIAS: u32 = 127;
    const FRACTION_BITS: u32 = 23;

    // e^x is a whole power of two times e^t, where t is small enough for a short series.
    let power = (x * LOG2_E).max(LEAST_POWER);
    let shifted = power + ROUNDER;
    let t = (power - (shifted - ROUNDER)) * LN_2;

    let exponent = shifted.to_bits().wrapping_add(EXPONENT_BIAS);
    let tail = 1.0 / 6.0 + t * (1.0 / 24.0 + t * (1.0 / 120.0));
    let series = 1.0 + t * (1.0 + t * (0.5 + t * tail));
    series * f32::from_bits(exponent << FRACTION_BITS)
}

/// The chance of each outcome, shared among the `possible` ones. `logits` are a network's outputs.
#[inline(always)]
pub fn softmax(logits: &[f32], possible: u8) -> [f32; 6] {
    const RULED_OUT: f32 = f32::MIN;

    let mut masked = [RULED_OUT; LANES];
    for (outcome, &logit) in logits[..LANES].iter().enumerate() {
        let is_possible = u32::from(possible) & 1 << outcome != 0;
        masked[outcome] = if is_possible { logit } else { RULED_OUT };
    }

    // `f32::max` would spend instructions on NaN.
    let mut top = RULED_OUT;
    for logit in masked {
        top = if logit > top { logit } else { top };
    }

    let mut weights = [0.0; LANES];
    for (weight, logit) in weights.iter_mut().zip(masked) {
        // A branch here would keep the lanes out of one register.
        let is_possible = logit > RULED_OUT;
        *weight = exp(logit - top) * f32::from(is_possible);
    }

    let total = (weights[0] + weights[1] + weights[2]) + (weights[3] + weights[4] + weights[5]);
    std::array::from_fn(|outcome| weights[outcome] / total)
}

/// The reverse of [`Probabilities::outcomes`].
#[inline(always)]
pub fn cumulative(outcomes: [f32; 6]) -> Probabilities {
    let [win, gammon, backgammon, lose, gammoned, backgammoned] = outcomes;
    let win_gammon = gammon + backgammon;
    let lose_gammon = gammoned + backgammoned;

    // Dividing by the total makes a certain win exactly 1, whatever the rounding.
    let wins = win + win_gammon;
    let losses = lose + lose_gammon;
    let chances = Probabilities {
        win: wins / (wins + losses),
        win_gammon,
        win_backgammon: backgammon,
        lose_gammon,
        lose_backgammon: backgammoned,
    };
    chances.tidied()
}
