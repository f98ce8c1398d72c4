//! Arguments that several commands share.

pub mod classic;
mod edits;
mod engine;
mod level;
mod position;
mod source;
mod stakes;
mod variant;

use std::time::Duration;

use oihan::backgammon::{Play, Position};

pub use engine::{EngineArgs, baso_evaluation, cores};
pub use level::LevelArgs;
pub use position::{PositionArgs, Positions};
pub use source::{MAX_BYTES, parse_bytes as parse_positions, read_in as read_positions};
pub use stakes::StakesArgs;
pub use variant::{ChosenVariant, VariantArgs};

/// Parses plays of the position's dice.
pub fn plays(position: &Position, texts: &[String]) -> crate::Result<Vec<Play>> {
    let mut plays = Vec::new();
    for text in texts {
        plays.push(position.board().parse_play(text, position.dice())?);
    }
    Ok(plays)
}

/// Parses a time, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim().parse().ok();
    let time = number.and_then(|number| Duration::try_from_secs_f64(number).ok());

    match time {
        Some(time) if !time.is_zero() => Ok(time),
        _ => Err("expected a positive number of seconds".into()),
    }
}
