//! Things that a small network is slow to work out from checker counts. Changing one changes the
//! weights format.
//!
//! A mask of points has bit `p` for the player's point `p`.

mod contact;
mod race;
mod shots;
mod walls;

use oihan_backgammon::{Board, Side};

use contact::Army;

/// The features of each side that version 1 had, and those that version 2 added.
const GENERAL: usize = 17;
const ADDED: usize = 7;

/// The race lead on a fine and a coarse scale.
const LEADS: usize = 2;

/// Each side's features, then the race lead.
pub const VERSION_1_FEATURES: usize = 2 * GENERAL + LEADS;

/// Those, and then each side's added ones.
pub const FEATURES: usize = VERSION_1_FEATURES + 2 * ADDED;

/// The mask of points 1 to 6.
const HOME: u32 = 0x7e;

/// What [`squashed`] makes of an even race.
const EVEN: u8 = 32;

/// How strongly a lead is squashed on each scale: the first tells close races apart, and the second
/// lopsided ones.
const FINE: f32 = 0.8;
const COARSE: f32 = 0.25;

/// Being on roll is worth half an average roll.
const PIPS_FOR_THE_ROLL: f32 = 4.0;

/// The variance that the dice add to a race for each pip to be run.
const VARIANCE_PER_PIP: f32 = 1.8;

/// One side's features, or their typical sizes.
#[derive(Clone, Copy)]
struct SideFeatures {
    general: [u8; GENERAL],
    /// With contact these describe a wall, and in a race what is wasted.
    added: [u8; ADDED],
}

/// The features of a board with contact.
#[inline(always)]
pub fn contact(board: &Board) -> [u8; FEATURES] {
    // The leads take long chains of slow instructions, which can run while the rest is worked out.
    let leads = leads(board);

    let mover = Army::new(board.mover());
    let opponent = Army::new(board.opponent());
    joined(
        contact::features(&mover, &opponent),
        contact::features(&opponent, &mover),
        leads,
    )
}

/// The features of a race.
#[inline(always)]
pub fn race(board: &Board) -> [u8; FEATURES] {
    joined(
        race::features(board.mover(), board.opponent(), true),
        race::features(board.opponent(), board.mover(), false),
        leads(board),
    )
}

/// The typical size of each of [`contact()`]'s features.
pub fn contact_sizes() -> [u8; FEATURES] {
    sizes(contact::SIZES)
}

/// The typical size of each of [`race()`]'s features.
pub fn race_sizes() -> [u8; FEATURES] {
    sizes(race::SIZES)
}

fn sizes(side: SideFeatures) -> [u8; FEATURES] {
    joined(side, side, [EVEN; LEADS])
}

#[inline(always)]
fn joined(mover: SideFeatures, opponent: SideFeatures, leads: [u8; LEADS]) -> [u8; FEATURES] {
    let mut features = [0; FEATURES];
    let (general, added) = features.split_at_mut(VERSION_1_FEATURES);

    general[..GENERAL].copy_from_slice(&mover.general);
    general[GENERAL..2 * GENERAL].copy_from_slice(&opponent.general);
    general[2 * GENERAL..].copy_from_slice(&leads);
    added[..ADDED].copy_from_slice(&mover.added);
    added[ADDED..].copy_from_slice(&opponent.added);
    features
}

/// The sum over all checkers of `weight(point)`. It compiles to a few vector instructions.
#[inline(always)]
pub fn weighted(side: &Side, weight: impl Fn(u8) -> u8) -> u16 {
    let mut sum = 0u16;
    for (point, &count) in side.counts().iter().enumerate() {
        sum += u16::from(count) * u16::from(weight(point as u8));
    }
    sum
}

/// [`Side::pips`], compiled for the caller's instruction set.
#[inline(always)]
pub fn pips(side: &Side) -> u16 {
    weighted(side, |point| point)
}

#[inline(always)]
fn byte(value: u16) -> u8 {
    value.min(255) as u8
}

#[inline(always)]
fn leads(board: &Board) -> [u8; LEADS] {
    let lead = lead(pips(board.mover()), pips(board.opponent()));
    [squashed(FINE * lead), squashed(COARSE * lead)]
}

/// The lead of the player on roll, in standard deviations of a race.
#[inline(always)]
fn lead(pips: u16, enemy_pips: u16) -> f32 {
    (f32::from(enemy_pips) - f32::from(pips) + PIPS_FOR_THE_ROLL) / deviation(pips, enemy_pips)
}

/// The standard deviation, in pips, that the dice give to a race.
#[inline(always)]
fn deviation(pips: u16, enemy_pips: u16) -> f32 {
    (VARIANCE_PER_PIP * f32::from(pips + enemy_pips)).sqrt()
}

/// An S-shaped curve from 0 to twice [`EVEN`], rounded.
#[inline(always)]
fn squashed(lead: f32) -> u8 {
    let even = f32::from(EVEN);
    (even + 0.5 + even * lead / (1.0 + lead * lead).sqrt()) as u8
}
