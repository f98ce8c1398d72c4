//! Judging cube decisions.

use std::fmt;

use oihan_backgammon::{Error, Offer, Position};
use oihan_backgammon_engine::{CubeAction, CubeDecision, CubeResponse};
use serde::{Deserialize, Serialize};

use super::judgement::{NEGLIGIBLE, level};
use super::{Candidate, Judgement, Kind};

/// eXtreme Gammon does not count a failure to double when doubling would have cost more than this.
const OBVIOUS_MARGIN: f64 = 0.2;

/// Nor when the equity is "very negative" either way, as it is for a hopeless trailer whose double
/// risks nothing. Its manual gives no figure.
const HOPELESS: f64 = -0.9;

/// What was wrong with a cube decision. It displays and serialises in words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CubeError {
    /// Rolling when doubling was right.
    #[serde(rename = "missed double")]
    MissedDouble,
    /// Doubling when the position was not good enough.
    #[serde(rename = "wrong double")]
    WrongDouble,
    /// Doubling when playing on for a gammon was worth more.
    #[serde(rename = "too good to double")]
    TooGoodToDouble,
    /// Taking a double that should have been passed.
    #[serde(rename = "wrong take")]
    WrongTake,
    /// Passing a double that should have been taken.
    #[serde(rename = "wrong pass")]
    WrongPass,
    /// Only taking a double that should have been beavered.
    #[serde(rename = "missed beaver")]
    MissedBeaver,
    /// Beavering a double that should have been taken or passed.
    #[serde(rename = "wrong beaver")]
    WrongBeaver,
}

impl fmt::Display for CubeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The three lines of a cube decision. Its equities belong to the player on roll, also when the
/// decision is the opponent's answer.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CubeTable {
    /// What both players should do, such as `Double, take`.
    pub verdict: String,
    /// The equity when they do.
    pub equity: f64,
    /// The equity of rolling without doubling.
    pub no_double: f64,
    /// The equity if a double is taken.
    pub double_take: f64,
    /// The equity if a double is passed.
    pub double_pass: f64,
}

impl CubeTable {
    pub(super) fn new(cube: &CubeDecision) -> Option<CubeTable> {
        // Where the cube is unavailable there is no answer to show.
        cube.answer()?;

        Some(CubeTable {
            verdict: cube.to_string(),
            equity: cube.equity(),
            no_double: cube.no_double,
            double_take: cube.double_take,
            double_pass: cube.double_pass,
        })
    }
}

/// What a player did about the cube.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CubeChoice {
    NoDouble,
    Double,
    Answer(CubeResponse),
}

impl fmt::Display for CubeChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CubeChoice::NoDouble => f.pad("no double"),
            CubeChoice::Double => f.pad("double"),
            CubeChoice::Answer(response) => response.fmt(f),
        }
    }
}

impl CubeChoice {
    /// Fails unless the rules allow this choice in `position`.
    pub fn check(self, position: &Position) -> Result<(), Error> {
        let is_doubled = position.offer() == Some(Offer::Double);
        let fault = match self {
            CubeChoice::Answer(_) if !is_doubled => "there is no double to answer",
            CubeChoice::Answer(CubeResponse::Beaver) if !position.may_beaver() => {
                "a beaver is not allowed"
            }
            CubeChoice::Answer(_) => return Ok(()),
            _ if position.offer().is_some() => "the double has not been answered",
            CubeChoice::Double => return position.with_double_offered().map(drop),
            CubeChoice::NoDouble => return Ok(()),
        };
        Err(Error::IllegalPlay(fault.into()))
    }

    fn candidate(self, cube: &CubeDecision, made: CubeChoice) -> Candidate {
        let (equity, probabilities) = match self {
            CubeChoice::NoDouble => (cube.no_double, cube.probabilities),
            CubeChoice::Double => (cube.equity_if(cube.response), cube.probabilities),
            // The engine's figures are the doubler's.
            CubeChoice::Answer(answer) => (-cube.equity_if(answer), cube.probabilities.flipped()),
        };
        Candidate {
            choice: self.to_string(),
            is_played: self == made,
            equity,
            loss: 0.0,
            level: level(cube.plies, cube.trials).to_string(),
            probabilities,
        }
    }
}

pub(super) fn judge(cube: &CubeDecision, made: CubeChoice) -> Judgement {
    let kind = match made {
        CubeChoice::Answer(_) => Kind::Take,
        _ => Kind::Double,
    };
    let choices = choices(cube, made).into_iter();
    let candidates = choices.map(|choice| choice.candidate(cube, made));
    let judgement = Judgement::among(kind, candidates.collect(), cube.plies);

    Judgement {
        counted: made != CubeChoice::NoDouble || !is_obvious(cube),
        cube_error: (judgement.loss >= NEGLIGIBLE).then(|| error(cube, made)),
        cube: CubeTable::new(cube),
        ..judgement
    }
}

/// What there was to choose from, the best first.
fn choices(cube: &CubeDecision, made: CubeChoice) -> Vec<CubeChoice> {
    let wanted = match (made, cube.action) {
        (CubeChoice::Answer(_), _) => {
            let answers = [cube.response, CubeResponse::Take, CubeResponse::Pass];
            answers.map(CubeChoice::Answer).to_vec()
        }
        (_, CubeAction::Unavailable) => vec![CubeChoice::NoDouble],
        (_, CubeAction::Double) => vec![CubeChoice::Double, CubeChoice::NoDouble],
        _ => vec![CubeChoice::NoDouble, CubeChoice::Double],
    };

    let mut choices = Vec::new();
    for choice in wanted.into_iter().chain([made]) {
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    choices
}

/// Whether not doubling takes no thought, by eXtreme Gammon's rules.
fn is_obvious(cube: &CubeDecision) -> bool {
    let doubled = cube.equity_if(cube.response);
    let cost_of_doubling = cube.no_double - doubled;

    cube.action == CubeAction::Unavailable
        || cost_of_doubling > OBVIOUS_MARGIN
        || cost_of_doubling.abs() < NEGLIGIBLE
        || cube.no_double.max(doubled) < HOPELESS
}

/// The name of a choice that was not the best.
fn error(cube: &CubeDecision, made: CubeChoice) -> CubeError {
    match made {
        CubeChoice::NoDouble => CubeError::MissedDouble,
        CubeChoice::Double if cube.action == CubeAction::TooGood => CubeError::TooGoodToDouble,
        CubeChoice::Double => CubeError::WrongDouble,
        CubeChoice::Answer(CubeResponse::Pass) => CubeError::WrongPass,
        CubeChoice::Answer(CubeResponse::Beaver) => CubeError::WrongBeaver,
        CubeChoice::Answer(_) if cube.response == CubeResponse::Beaver => CubeError::MissedBeaver,
        CubeChoice::Answer(_) => CubeError::WrongTake,
    }
}
