//! One position's cube decision at every score.

use std::fmt;

use oihan_backgammon::{Changes, Position};
use oihan_backgammon_engine::{CubeAction, CubeDecision, CubeResponse, Engine, Error, Settings};
use serde::Serialize;

use super::grid::{Cell, Grid, Row};

/// The cube decision at one score.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct CubeAtScore {
    /// The points that the player on roll needs.
    pub away: u16,
    /// The points that the opponent needs. With 1, the Crawford game is over.
    pub opponent_away: u16,
    /// The decision in words, such as `Double, take`.
    pub verdict: String,
    /// Whether the player should double.
    pub doubles: bool,
    /// Whether the opponent should pass. Never so when the cube is dead.
    pub passes: bool,
    /// The equity of rolling without a double.
    pub no_double: f64,
    /// The equity of a double that is taken, or `None` when the cube is dead.
    pub double_take: Option<f64>,
}

impl CubeAtScore {
    fn new(position: &Position, decision: &CubeDecision) -> CubeAtScore {
        let away = |player| position.stakes().away(player).unwrap_or_default();
        CubeAtScore {
            away: away(position.turn()),
            opponent_away: away(position.turn().other()),
            verdict: decision.to_string(),
            doubles: decision.action == CubeAction::Double,
            passes: decision.answer() == Some(CubeResponse::Pass),
            no_double: decision.no_double,
            double_take: decision.answer().map(|_| decision.double_take),
        }
    }

    fn cell(&self) -> Cell {
        let Some(double_take) = self.double_take else {
            return String::from("-").into();
        };

        let (text, tint) = match (self.doubles, self.passes) {
            (false, false) => ("ND", 0.0),
            (true, false) => ("D/T", 0.4),
            (true, true) => ("D/P", 1.0),
            (false, true) => ("TG", -0.6),
        };
        Cell {
            text: text.into(),
            note: format!("{:+.3} {double_take:+.3}", self.no_double),
            tint,
        }
    }
}

/// One position's cube decision at every score of a match.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, Settings};
/// use oihan_review::backgammon::CubeByScore;
///
/// let start = Position::default();
/// let table = CubeByScore::new(&mut Engine::default(), &start, &Settings::plies(1), 5)?;
///
/// // After the Crawford game, the trailer doubles at once.
/// assert!(table.scores.iter().all(|at| at.doubles || at.opponent_away > 1));
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct CubeByScore {
    /// By the points that the player needs, from 2, and then by the opponent's, from 1.
    pub scores: Vec<CubeAtScore>,
}

impl CubeByScore {
    /// Judges the cube, as it stands, wherever neither player needs more than `longest` points. It
    /// fails if the opponent owns the cube. Any dice in the position are ignored.
    pub fn new(
        engine: &mut Engine,
        position: &Position,
        settings: &Settings,
        longest: u16,
    ) -> Result<CubeByScore, Error> {
        let most = engine.options().match_equity_table.pre_crawford().len();
        if !(2..=most).contains(&longest.into()) {
            return Err(Error::InvalidOption(format!(
                "the longest match must be from 2 to {most} points, not {longest}"
            )));
        }

        let mut positions = Vec::new();
        for away in 2..=longest {
            for opponent_away in 1..=longest {
                positions.push(at_score(position, longest, away, opponent_away)?);
            }
        }

        let decisions = engine.cube_many(&positions, settings)?;
        let scores = positions.iter().zip(&decisions);
        Ok(CubeByScore {
            scores: scores
                .map(|(position, decision)| CubeAtScore::new(position, decision))
                .collect(),
        })
    }

    /// The decisions as a table of HTML, each with its equities of no double and of double, take.
    pub fn to_html(&self) -> String {
        let mut grid = self.grid();
        grid.caption += ". In small print: the equities of no double, and of double and take";
        grid.to_html()
    }

    fn grid(&self) -> Grid {
        let rows = self.scores.chunk_by(|a, b| a.away == b.away);
        let first_row = rows.clone().next().unwrap_or_default();

        let mut headings = vec!["Away".to_owned()];
        headings.extend(first_row.iter().map(|at| at.opponent_away.to_string()));
        let row = |scores: &[CubeAtScore]| Row {
            label: scores[0].away.to_string(),
            cells: scores.iter().map(CubeAtScore::cell).collect(),
        };

        let caption = "The doubler's points to go down the side, and the opponent's along the top.\n\
            Where the opponent needs 1, the Crawford game is over.\n\
            ND no double, D/T double and take, D/P double and pass, TG too good, - dead cube";
        Grid {
            caption: caption.into(),
            headings,
            rows: rows.map(row).collect(),
        }
    }
}

fn at_score(
    position: &Position,
    length: u16,
    away: u16,
    opponent_away: u16,
) -> Result<Position, Error> {
    let mut score = [length - opponent_away; 2];
    score[position.turn().index()] = length - away;

    let mut changes = Changes::default();
    changes.length = Some(length);
    changes.score = Some(score);
    changes.crawford = Some(false);
    let changed = position.with_dice(None).changed(&changes)?;

    // This refuses a double that the rules forbid.
    changed.with_double_offered()?;
    Ok(changed)
}

impl fmt::Display for CubeByScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid().fmt(f)
    }
}
