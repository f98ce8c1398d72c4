//! The rolls after which a double would come too late to be taken.

use std::fmt;

use oihan_backgammon::{Dice, Position};
use oihan_backgammon_engine::{CubeResponse, Engine, Error, Settings};
use serde::Serialize;

use super::grid::{Cell, Grid};
use super::{as_text, best_of_each_roll};
use crate::text::percent;

const THROWS: u32 = 36;

/// A roll and a reply that lose the market.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct MarketLoser {
    /// The player's roll.
    #[serde(serialize_with = "as_text")]
    pub dice: Dice,
    /// The opponent's.
    #[serde(serialize_with = "as_text")]
    pub reply: Dice,
    /// How many of the 1,296 pairs of throws give these two rolls.
    pub ways: u32,
    /// What a take would then be worth to the doubler, or `None` if the game is already won.
    pub double_take: Option<f64>,
}

/// The sequences of one roll each after which the opponent would pass a double. A player who waits
/// has then lost their market, and the risk of that is the reason to double now.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, Settings};
/// use oihan_review::backgammon::MarketLosers;
///
/// // Unless the opponent's reply is a double, the player's next roll is sure to win.
/// let race: Position = "XGID=-D----------------------d-:0:0:1:00:0:0:0:0:10".parse()?;
/// let losers = MarketLosers::new(&mut Engine::default(), &race, &Settings::plies(0))?;
/// assert_eq!(losers.share, 31.0 / 36.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct MarketLosers {
    /// The chance of losing the market, from 0 to 1.
    pub share: f64,
    /// In the order of [`Dice::ALL`], by the first roll and then the reply.
    pub sequences: Vec<MarketLoser>,
}

impl MarketLosers {
    /// Plays all 441 pairs of rolls without a double, and judges the cube after each. It fails
    /// unless the player on roll may double. Any dice in the position are ignored.
    pub fn new(
        engine: &mut Engine,
        position: &Position,
        settings: &Settings,
    ) -> Result<MarketLosers, Error> {
        let position = position.with_dice(None);
        position.with_double_offered()?;

        let mut sequences = Vec::new();
        let plays = best_of_each_roll(engine, &position, settings)?;
        for (dice, best) in Dice::ALL.into_iter().zip(plays) {
            let after = position.after(&best.play)?;
            sequences.extend(losers_after(engine, dice, &after, settings)?);
        }

        let ways: u32 = sequences.iter().map(|loser| loser.ways).sum();
        Ok(MarketLosers {
            share: f64::from(ways) / f64::from(THROWS * THROWS),
            sequences,
        })
    }

    /// For each first roll, the replies that lose the market, as a table of HTML.
    pub fn to_html(&self) -> String {
        self.grid().to_html()
    }

    fn grid(&self) -> Grid {
        let caption = format!(
            "Market losers: {} of sequences. For each roll, the replies out of {THROWS}",
            percent(self.share)
        );
        Grid::of_throws(caption, |dice| {
            let losers = self.sequences.iter().filter(|loser| loser.dice == dice);
            let replies: u8 = losers.map(|loser| loser.reply.ways()).sum();
            Cell {
                tint: f64::from(replies) / f64::from(THROWS),
                ..replies.to_string().into()
            }
        })
    }
}

/// The market losers that begin with `dice`, whose best play has led to `after`.
fn losers_after(
    engine: &mut Engine,
    dice: Dice,
    after: &Position,
    settings: &Settings,
) -> Result<Vec<MarketLoser>, Error> {
    let loser = |reply: Dice, double_take| MarketLoser {
        dice,
        reply,
        ways: u32::from(dice.ways() * reply.ways()),
        double_take,
    };
    if after.board().is_over() {
        return Ok(Dice::ALL.map(|reply| loser(reply, None)).into());
    }

    // A reply that wins the game leaves no cube to judge.
    let mut replies = Vec::new();
    let mut positions = Vec::new();
    for (reply, best) in Dice::ALL
        .into_iter()
        .zip(best_of_each_roll(engine, after, settings)?)
    {
        let next = after.after(&best.play)?;
        if !next.board().is_over() {
            replies.push(reply);
            positions.push(next);
        }
    }

    let decisions = replies
        .into_iter()
        .zip(engine.cube_many(&positions, settings)?);
    Ok(decisions
        .filter(|(_, decision)| decision.answer() == Some(CubeResponse::Pass))
        .map(|(reply, decision)| loser(reply, Some(decision.double_take)))
        .collect())
}

impl fmt::Display for MarketLosers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid().fmt(f)
    }
}
