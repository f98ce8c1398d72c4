use std::fmt;

use super::ladder::Ladder;
use crate::Probabilities;

/// What the player on roll should do with the cube.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum CubeAction {
    /// Not good enough to double.
    NoDouble,
    /// Double, or redouble.
    Double,
    /// Playing on for a gammon is worth more than the opponent's pass.
    TooGood,
    /// The player may not double, or could gain nothing by it at this score.
    Unavailable,
}

/// How a double should be answered.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum CubeResponse {
    /// Accept the cube.
    Take,
    /// Give up the game.
    Pass,
    /// Accept, and redouble while keeping the cube.
    Beaver,
}

/// The cube decision of the player on roll. Equities are that player's, normalised so that a pass is 1.
///
/// It displays as the verdict, such as `No redouble, take`.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct CubeDecision {
    /// The equity of rolling without doubling.
    pub no_double: f64,
    /// The equity if a double is taken.
    pub double_take: f64,
    /// The equity if a double is passed.
    pub double_pass: f64,
    /// Whether to double.
    pub action: CubeAction,
    /// How to answer a double.
    pub response: CubeResponse,
    /// Whether the player already owns the cube.
    pub is_redouble: bool,
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// In a match, the three equities as chances of winning it.
    pub match_winning_chances: Option<[f64; 3]>,
    /// The depth of the search, or of the play in a rollout.
    pub plies: u32,
}

impl CubeDecision {
    pub(crate) fn new(
        ladder: &Ladder,
        is_redouble: bool,
        [no_double, double_take]: [f64; 2],
        probabilities: Probabilities,
        plies: u32,
    ) -> CubeDecision {
        let response = match double_take {
            1.0.. => CubeResponse::Pass,
            ..0.0 if ladder.beavers => CubeResponse::Beaver,
            _ => CubeResponse::Take,
        };
        // With a sure single win, doubling and not doubling are equal but for rounding, and players double.
        let sure_cash = response == CubeResponse::Pass && no_double < 1.0 + 1e-5;
        let action = match f64::from(ladder.doubled(double_take as f32, 1.0)) {
            _ if !ladder.can_double() => CubeAction::Unavailable,
            doubled
                if doubled > no_double + 1e-6
                    || sure_cash
                    || (ladder.doubles_for_free() && no_double < 1.0) =>
            {
                CubeAction::Double
            }
            _ if no_double > 1.0 => CubeAction::TooGood,
            _ => CubeAction::NoDouble,
        };
        let [a, b, c] =
            [no_double, double_take, 1.0].map(|equity| ladder.match_winning_chance(equity));
        let match_winning_chances = a.zip(b).zip(c).map(|((a, b), c)| [a, b, c]);
        CubeDecision {
            no_double,
            double_take,
            double_pass: 1.0,
            action,
            response,
            is_redouble,
            probabilities,
            match_winning_chances,
            plies,
        }
    }

    /// The equity of doubling when the opponent gives this answer.
    pub fn equity_if(&self, response: CubeResponse) -> f64 {
        match response {
            CubeResponse::Take => self.double_take,
            CubeResponse::Pass => self.double_pass,
            CubeResponse::Beaver => 2.0 * self.double_take,
        }
    }

    /// The equity when both players choose well.
    pub fn equity(&self) -> f64 {
        if self.action == CubeAction::Double {
            self.equity_if(self.response)
        } else {
            self.no_double
        }
    }
}

impl fmt::Display for CubeResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            CubeResponse::Take => "take",
            CubeResponse::Pass => "pass",
            CubeResponse::Beaver => "beaver",
        })
    }
}

impl fmt::Display for CubeDecision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let action = match (self.action, self.is_redouble) {
            (CubeAction::Unavailable, _) => return f.pad("No double, cube unavailable"),
            (CubeAction::NoDouble, false) => "No double",
            (CubeAction::NoDouble, true) => "No redouble",
            (CubeAction::Double, false) => "Double",
            (CubeAction::Double, true) => "Redouble",
            (CubeAction::TooGood, false) => "Too good to double",
            (CubeAction::TooGood, true) => "Too good to redouble",
        };
        f.pad(&format!("{action}, {}", self.response))
    }
}
