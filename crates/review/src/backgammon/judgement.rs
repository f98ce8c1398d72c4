//! How one decision compares with the best.

use oihan_backgammon::{Action, Position};
use oihan_backgammon_engine::{CubeResponse, Engine, Error, Level, Probabilities, Settings};
use serde::{Deserialize, Serialize};

use super::cube::{self, CubeChoice};
use super::{CubeError, CubeTable, plays};
use crate::Grade;

/// Choices closer than this in equity count as equal, as in eXtreme Gammon.
pub(super) const NEGLIGIBLE: f64 = 0.001;

/// What a decision was about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// How to play a roll.
    Checker,
    /// Whether to double.
    Double,
    /// How to answer a double.
    Take,
}

/// One of the choices in a decision. Its figures belong to the player who decided.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The choice, such as `8/5 6/5`, `no double` or `take`.
    pub choice: String,
    /// Whether it is the one that was made.
    pub is_played: bool,
    /// Its normalised equity.
    pub equity: f64,
    /// How far that is behind the best choice's.
    pub loss: f64,
    /// How it was valued: `deep`, or a depth such as `2-ply`. Plays that look clearly worse are
    /// dropped before the full depth.
    pub level: String,
    /// The chances after it, if the game is played to the end.
    #[serde(flatten, with = "ProbabilityFields")]
    pub probabilities: Probabilities,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Probabilities")]
struct ProbabilityFields {
    win: f32,
    win_gammon: f32,
    win_backgammon: f32,
    lose_gammon: f32,
    lose_backgammon: f32,
}

/// How one decision compares with the engine's choice. Equities are normalised, and belong to the
/// player who decided.
///
/// ```
/// use oihan_backgammon::{Action, Position};
/// use oihan_backgammon_engine::{Engine, Settings};
/// use oihan_review::{Grade, backgammon::Judgement};
///
/// let position = Position::default().with_dice(Some("31".parse()?));
/// let play = Action::Play(position.board().parse_play("6/2", position.dice())?);
/// let judgement = Judgement::new(&mut Engine::default(), &position, play, &Settings::plies(1))?;
///
/// assert_eq!(judgement.grade, Grade::Blunder);
/// assert_eq!(judgement.best, "8/5 6/5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// What was decided.
    pub kind: Kind,
    /// What was done.
    pub played: String,
    /// What was best.
    pub best: String,
    /// The equity of what was done, searched as deep as the best.
    pub played_equity: f64,
    /// The equity of the best.
    pub best_equity: f64,
    /// The difference.
    pub loss: f64,
    /// How bad that is.
    pub grade: Grade,
    /// Whether the decision counts towards a rating; see [`Tally`](super::Tally).
    pub counted: bool,
    /// What kind of mistake it was, if it was a wrong cube decision.
    pub cube_error: Option<CubeError>,
    /// The rolls that were looked ahead.
    pub plies: u32,
    /// The best few choices, best first, and the one that was made.
    pub candidates: Vec<Candidate>,
    /// The equities of a cube decision, unless the cube is unavailable.
    pub cube: Option<CubeTable>,
}

impl Judgement {
    /// Judges what a player is about to do in `position`. It fails if the rules forbid that.
    pub fn new(
        engine: &mut Engine,
        position: &Position,
        action: Action,
        settings: &Settings,
    ) -> Result<Judgement, Error> {
        let choice = match action {
            Action::Play(play) => return plays::judge(engine, position, play, settings),
            Action::Roll => CubeChoice::NoDouble,
            Action::Double => CubeChoice::Double,
            Action::Take => CubeChoice::Answer(CubeResponse::Take),
            Action::Pass => CubeChoice::Answer(CubeResponse::Pass),
            Action::Beaver => CubeChoice::Answer(CubeResponse::Beaver),
            Action::IllegalPlay(_) | Action::Raccoon => {
                let why = format!("the {} cannot be judged", action.name());
                return Err(Error::InvalidOption(why));
            }
        };

        choice.check(position)?;
        Ok(cube::judge(&engine.cube(position, settings)?, choice))
    }

    /// Compares the played candidate with the first, which is the best, and fills in their losses.
    /// If none was played, nothing is lost.
    pub(super) fn among(kind: Kind, mut candidates: Vec<Candidate>, plies: u32) -> Judgement {
        let best_equity = candidates[0].equity;
        for candidate in &mut candidates {
            candidate.loss = (best_equity - candidate.equity).max(0.0);
        }

        let best = &candidates[0];
        let played = candidates.iter().find(|candidate| candidate.is_played);
        let played = played.unwrap_or(best);
        Judgement {
            kind,
            played: played.choice.clone(),
            best: best.choice.clone(),
            played_equity: played.equity,
            best_equity,
            loss: played.loss,
            grade: Grade::of_equity_loss(played.loss),
            counted: true,
            cube_error: None,
            plies,
            candidates,
            cube: None,
        }
    }
}

/// The level that gave a value, from the rolls looked ahead and the trials played.
pub(super) fn level(plies: u32, trials: u64) -> Level {
    if trials > 0 {
        Level::Deep
    } else {
        Level::Plies(plies)
    }
}
