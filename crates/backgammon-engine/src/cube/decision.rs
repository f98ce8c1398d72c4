use std::fmt;

use super::context::CubeContext;
use crate::Probabilities;

/// A double must gain more than this, which rounding alone cannot.
const LEAST_GAIN: f64 = 1e-6;

/// Playing on is too good only if it is worth this much more than a pass. With a sure single win
/// the two are equal but for rounding, and players double.
const LEAST_EXCESS: f64 = 1e-5;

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

/// The cube decision of the player on roll. Equities are that player's, normalised so that a pass
/// is 1. It displays as the verdict.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{CubeResponse, Engine, Settings};
///
/// // Each side needs three rolls, unless it throws a double.
/// let race: Position = "XGID=-F----------------------f-:0:0:1:00:0:0:0:0:10".parse()?;
/// let decision = Engine::default().cube(&race, &Settings::default())?;
///
/// assert_eq!(decision.to_string(), "Double, pass");
/// assert_eq!(decision.answer(), Some(CubeResponse::Pass));
/// assert!(decision.double_take > decision.double_pass);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// How to answer a double, were one made. [`CubeDecision::answer`] is the one to show.
    pub response: CubeResponse,
    /// Whether the player already owns the cube.
    pub is_redouble: bool,
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// In a match, the three equities as chances of winning it.
    pub match_winning_chances: Option<[f64; 3]>,
    /// The depth of the search, the depth of the play in a rollout, or the length of each trial at
    /// the deep level.
    pub plies: u32,
    /// The standard error of `no_double`, if it was rolled out.
    pub no_double_std_error: Option<f64>,
    /// The standard error of `double_take`, if it was rolled out.
    pub double_take_std_error: Option<f64>,
    /// The trials that were played, or 0 for a search.
    pub trials: u64,
}

fn best_response(context: &CubeContext, double_take: f64) -> CubeResponse {
    match double_take {
        1.0.. => CubeResponse::Pass,
        ..0.0 if context.has_beavers() => CubeResponse::Beaver,
        _ => CubeResponse::Take,
    }
}

fn best_action(context: &CubeContext, no_double: f64, double_take: f64) -> CubeAction {
    if !context.can_double() {
        return CubeAction::Unavailable;
    }

    let doubled = f64::from(context.doubled(double_take as f32, 1.0));
    let gains = doubled > no_double + LEAST_GAIN;
    let cashes = double_take >= 1.0 && no_double < 1.0 + LEAST_EXCESS;
    let is_free = context.doubles_for_free() && no_double < 1.0;

    if gains || cashes || is_free {
        CubeAction::Double
    } else if no_double > 1.0 {
        CubeAction::TooGood
    } else {
        CubeAction::NoDouble
    }
}

fn match_winning_chances(
    context: &CubeContext,
    no_double: f64,
    double_take: f64,
) -> Option<[f64; 3]> {
    Some([
        context.match_winning_chance(no_double)?,
        context.match_winning_chance(double_take)?,
        context.match_winning_chance(1.0)?,
    ])
}

impl CubeDecision {
    pub(crate) fn new(
        context: &CubeContext,
        no_double: f64,
        double_take: f64,
        probabilities: Probabilities,
        plies: u32,
    ) -> CubeDecision {
        CubeDecision {
            no_double,
            double_take,
            double_pass: 1.0,
            action: best_action(context, no_double, double_take),
            response: best_response(context, double_take),
            is_redouble: context.is_redouble(),
            probabilities,
            match_winning_chances: match_winning_chances(context, no_double, double_take),
            plies,
            no_double_std_error: None,
            double_take_std_error: None,
            trials: 0,
        }
    }

    /// How to answer a double, or `None` when the cube is unavailable, as in the Crawford game.
    pub fn answer(&self) -> Option<CubeResponse> {
        (self.action != CubeAction::Unavailable).then_some(self.response)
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
