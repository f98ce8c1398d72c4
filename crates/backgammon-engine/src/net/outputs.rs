//! From the networks' six outputs to probabilities, with impossible outcomes exactly zero.
//!
//! Outcomes are ordered as in [`crate::Probabilities::outcomes`], and a set of them is a bit mask.

use oihan_backgammon::{Board, Side};

use super::features::weighted;
use crate::evaluator::Phase;

/// The fewest and the most rolls that a racer can need for something.
#[derive(Clone, Copy)]
struct Rolls {
    fewest: u16,
    most: u16,
}

impl Rolls {
    /// To bring every checker down to `point` or below, and then move `extra` more pips with one checker.
    #[inline(always)]
    fn to_reach(side: &Side, point: u8, extra: u16) -> Rolls {
        // At best each of four dice moves a checker six pips. At worst a roll is 2-1, and wastes a pip a checker.
        let dice =
            weighted(side, |from| from.saturating_sub(point).div_ceil(6)) + extra.div_ceil(6);
        let pips = weighted(side, |from| from.saturating_sub(point)) + extra;
        let checkers = weighted(side, |from| u8::from(from > point));
        // Once home, a 2 and a 1 waste nothing for as long as there are steps of both sizes to make.
        let halves = weighted(side, |from| from.div_ceil(2));
        let is_bearing_off = point == 0 && side.rearmost() <= 6;
        let most = if is_bearing_off {
            halves.div_ceil(2).max(pips.div_ceil(3))
        } else {
            (pips + checkers).div_ceil(3)
        };
        Rolls {
            fewest: dice.div_ceil(4),
            most,
        }
    }
}

/// Which of a single, gammon and backgammon win are open to `winner`. `tempo` is 1 if the loser rolls first.
#[inline(always)]
fn race_wins(winner: &Side, loser: &Side, tempo: u16) -> u8 {
    let finish = Rolls::to_reach(winner, 0, 0);
    let (fewest_turns, most_turns) = (
        (finish.fewest + tempo).saturating_sub(1),
        (finish.most + tempo).saturating_sub(1),
    );
    if Rolls::to_reach(loser, 0, 0).most <= fewest_turns {
        return 0;
    }
    if loser.off() > 0 {
        return 0b001;
    }
    let (first_off, escape) = (Rolls::to_reach(loser, 6, 6), Rolls::to_reach(loser, 18, 0));
    let single = first_off.fewest <= most_turns;
    let gammon = first_off.most > fewest_turns && escape.fewest <= most_turns;
    u8::from(single) | u8::from(gammon) << 1 | u8::from(escape.most > fewest_turns) << 2
}

/// The outcomes that can still happen for the player on roll.
#[inline(always)]
pub fn possible_outcomes(board: &Board, phase: Phase) -> u8 {
    let (mover, opponent) = (board.mover(), board.opponent());
    if phase == Phase::Contact {
        let wins = |loser: &Side| if loser.off() > 0 { 0b001 } else { 0b111 };
        wins(opponent) | wins(mover) << 3
    } else {
        race_wins(mover, opponent, 0) | race_wins(opponent, mover, 1) << 3
    }
}

/// `e^x` for `x <= 0`, to about 1e-6. Unlike the system's, it vectorises and is the same on every machine.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let power = (x * std::f32::consts::LOG2_E).max(-40.0);
    let shifted = power + ROUNDER;
    let t = (power - (shifted - ROUNDER)) * std::f32::consts::LN_2;
    let series =
        1.0 + t * (1.0 + t * (0.5 + t * (1.0 / 6.0 + t * (1.0 / 24.0 + t * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// The chance of each outcome, shared among the `possible` ones.
#[inline(always)]
pub fn softmax(logits: &[f32], possible: u8) -> [f32; 6] {
    let mut masked = [f32::MIN; 8];
    for (outcome, &logit) in logits[..8].iter().enumerate() {
        masked[outcome] = if u32::from(possible) & 1 << outcome != 0 {
            logit
        } else {
            f32::MIN
        };
    }
    let top = masked.iter().fold(
        f32::MIN,
        |top, &logit| if logit > top { logit } else { top },
    );
    let mut weights = [0.0; 8];
    for (weight, logit) in weights.iter_mut().zip(masked) {
        *weight = if logit > f32::MIN {
            exp(logit - top)
        } else {
            0.0
        };
    }
    let total = (weights[0] + weights[1] + weights[2]) + (weights[3] + weights[4] + weights[5]);
    std::array::from_fn(|outcome| weights[outcome] / total)
}
