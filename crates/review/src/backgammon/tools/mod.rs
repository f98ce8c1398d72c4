//! A player's tools for studying one position. Each displays as a table for the terminal,
//! serialises as its fields, and draws itself as a fragment of HTML.

mod by_score;
mod grid;
mod market;
mod pips;
mod roll_map;
mod take_points;

pub use by_score::{CubeAtScore, CubeByScore};
pub use market::{MarketLoser, MarketLosers};
pub use pips::{EffectivePips, PipCount};
pub use roll_map::{PlayedRoll, RollMap};
pub use take_points::{CubeLevel, TakePoint, TakePoints};

use std::fmt::Display;

use oihan_backgammon::{Dice, Play, Position};
use oihan_backgammon_engine::{Engine, Error, RankedPlay, Settings};
use serde::Serializer;

/// The best play of each of [`Dice::ALL`], which is a pass where the roll is blocked.
fn best_of_each_roll(
    engine: &mut Engine,
    position: &Position,
    settings: &Settings,
) -> Result<Vec<RankedPlay>, Error> {
    let rolled = Dice::ALL.map(|dice| position.with_dice(Some(dice)));
    let rankings = engine.analyse_many(&rolled, settings)?;

    let mut best = Vec::new();
    for (dice, mut ranking) in Dice::ALL.into_iter().zip(rankings) {
        if ranking.is_empty() {
            ranking = engine.compare(&position.with_dice(None), &[Play::pass(dice)], settings)?;
        }
        best.push(ranking[0]);
    }
    Ok(best)
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
