//! What a game is played for, and so what each of its results is worth.

use oihan_backgammon::{Player, Stakes};

use crate::{Error, MatchEquityTable};

/// The least [`Terms::unit`], in case a match equity table values a win and a loss alike.
const LEAST_UNIT: f64 = 1e-9;

/// The stakes as one player sees them.
///
/// A result has an absolute worth: points for money, and the chance of winning in a match. Its
/// equity is normalised, so that a single win with the cube as it stands is 1 and a loss is -1.
#[derive(Clone)]
pub struct Terms {
    pub stakes: Stakes,
    pub player: Player,
    pub table: MatchEquityTable,
    /// The absolute worth of an equity of 0.
    middle: f64,
    /// What one more unit of equity adds to the absolute worth.
    unit: f64,
}

impl Terms {
    /// Fails if the table does not reach the score.
    pub fn new(stakes: &Stakes, player: Player, table: &MatchEquityTable) -> Result<Terms, Error> {
        if stakes.match_length() > 0 {
            table.chance_after(stakes, player, 0)?;
        }
        Ok(Terms::within_table(stakes, player, table))
    }

    fn within_table(stakes: &Stakes, player: Player, table: &MatchEquityTable) -> Terms {
        let mut terms = Terms {
            stakes: *stakes,
            player,
            table: table.clone(),
            middle: 0.0,
            unit: 1.0,
        };

        let won = terms.worth_of_points(terms.cube());
        let lost = terms.worth_of_points(-terms.cube());
        terms.middle = (won + lost) / 2.0;
        terms.unit = ((won - lost) / 2.0).max(LEAST_UNIT);
        terms
    }

    pub fn other_side(&self) -> Terms {
        Terms::within_table(&self.stakes, self.player.other(), &self.table)
    }

    pub fn is_money(&self) -> bool {
        self.stakes.match_length() == 0
    }

    pub fn cube(&self) -> i64 {
        self.stakes.cube().value().into()
    }

    /// Whether so many points would win the match for `player`.
    pub fn wins_match(&self, player: Player, points: i64) -> bool {
        let away = self.stakes.away(player);
        away.is_some_and(|away| i64::from(away) <= points)
    }

    pub fn absolute(&self, equity: f64) -> f64 {
        self.middle + equity * self.unit
    }

    pub fn normalised(&self, absolute: f64) -> f64 {
        (absolute - self.middle) / self.unit
    }

    /// The equity of ending the game with this many points won, or lost if negative.
    pub fn equity_of_points(&self, points: i64) -> f64 {
        self.normalised(self.worth_of_points(points))
    }

    fn worth_of_points(&self, points: i64) -> f64 {
        if self.is_money() {
            return points as f64;
        }

        let chance = self.table.chance_after(&self.stakes, self.player, points);
        chance.expect("`Terms::new` has checked that the table reaches the score")
    }
}
