//! The equity after each roll.

use std::fmt;

use oihan_backgammon::{Dice, Play, Position};
use oihan_backgammon_engine::{Engine, Error, Settings};
use serde::Serialize;

use super::grid::{Cell, Grid};
use super::{as_text, best_of_each_roll};
use crate::table::text_table;

/// The luck that gets the strongest colour. Players would call such a roll a joker.
const JOKER: f64 = 0.5;

/// One roll, played as well as the engine can.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayedRoll {
    /// The roll.
    #[serde(serialize_with = "as_text")]
    pub dice: Dice,
    /// Its best play.
    #[serde(serialize_with = "as_text")]
    pub play: Play,
    /// The equity after that play, for the player who makes it.
    pub equity: f64,
    /// How much better that is than the mean of all rolls.
    pub luck: f64,
}

/// The equity after each roll, which shows how much hangs on the next throw.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, Settings};
/// use oihan_review::backgammon::RollMap;
///
/// let map = RollMap::new(&mut Engine::default(), &Position::default(), &Settings::plies(0))?;
/// let sixes = map.rolls[20];
/// assert_eq!(sixes.play.to_string(), "24/18(2) 13/7(2)");
/// assert!(sixes.luck > 0.1);
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct RollMap {
    /// The mean over the 36 throws: the equity of rolling without a double.
    pub equity: f64,
    /// One for each of [`Dice::ALL`].
    pub rolls: Vec<PlayedRoll>,
}

impl RollMap {
    /// Plays each roll of the player on roll. Any dice in the position are ignored.
    pub fn new(
        engine: &mut Engine,
        position: &Position,
        settings: &Settings,
    ) -> Result<RollMap, Error> {
        let best = best_of_each_roll(engine, position, settings)?;
        let by_roll = Dice::ALL.into_iter().zip(&best);

        let total: f64 = by_roll
            .clone()
            .map(|(dice, ranked)| f64::from(dice.ways()) * ranked.evaluation.equity)
            .sum();
        let mean = total / 36.0;

        let rolls = by_roll.map(|(dice, ranked)| PlayedRoll {
            dice,
            play: ranked.play,
            equity: ranked.evaluation.equity,
            luck: ranked.evaluation.equity - mean,
        });
        Ok(RollMap {
            equity: mean,
            rolls: rolls.collect(),
        })
    }

    /// The map as a table of HTML, with each play, and coloured by luck.
    pub fn to_html(&self) -> String {
        self.grid().to_html()
    }

    fn grid(&self) -> Grid {
        let caption = format!("Equity after each roll; the mean is {:+.3}", self.equity);
        Grid::of_throws(caption, |dice| {
            let roll = self.rolls.iter().find(|roll| roll.dice == dice);
            roll.map_or_else(Cell::default, |roll| Cell {
                text: format!("{:+.3}", roll.equity),
                note: roll.play.to_string(),
                tint: roll.luck / JOKER,
            })
        })
    }
}

impl fmt::Display for RollMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The plays would make the grid wider than a terminal, so they are listed below it.
        let mut rolls = self.rolls.clone();
        rolls.sort_by(|a, b| b.equity.total_cmp(&a.equity));

        let rows = rolls.iter().map(|roll| {
            [
                format!("{}: {}", roll.dice, roll.play),
                format!("{:+.3}", roll.equity),
                format!("{:+.3}", roll.luck),
            ]
        });
        let plays = text_table(["Best play", "Equity", "Luck"], rows);
        write!(f, "{}\n\n{plays}", self.grid())
    }
}
