//! Take points and gammon values.

use std::fmt;

use oihan_backgammon::{Cube, Player, Position, Stakes, Win};
use oihan_backgammon_engine::{Error, MatchEquityTable};
use serde::Serialize;

use super::grid::{Grid, Row};
use crate::text::percent;

/// The most values of the cube that are shown. Few games see a fourth double.
const MAX_LEVELS: usize = 4;

/// One player's figures with the cube at one value. Take points assume no gammons.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct TakePoint {
    /// The winning chance needed to take a double from this value, and never redouble. It is `None`
    /// if the opponent cannot usefully double.
    pub dead_take_point: Option<f64>,
    /// The same, if every redouble comes exactly when it is worth most. The truth is in between.
    pub live_take_point: Option<f64>,
    /// What a gammon gains over a single win, as a share of what a win gains over a loss. It is 0.5
    /// for money.
    pub gammon_value: f64,
    /// The same for a backgammon. It is 1 for money.
    pub backgammon_value: f64,
}

/// Both players' figures with the cube at one value.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct CubeLevel {
    /// The value of the cube.
    pub cube: u32,
    /// The figures of the player on roll.
    pub mover: TakePoint,
    /// The opponent's.
    pub opponent: TakePoint,
}

/// The take points and gammon values at a position's score. The checkers do not matter.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::MatchEquityTable;
/// use oihan_review::backgammon::TakePoints;
///
/// let money = TakePoints::new(&MatchEquityTable::default(), &Position::default())?;
/// assert_eq!(money.cubes[0].mover.dead_take_point, Some(0.25));
/// assert_eq!(money.cubes[0].mover.gammon_value, 0.5);
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct TakePoints {
    /// The cube as it stands, and then each of up to three doubles that could follow.
    pub cubes: Vec<CubeLevel>,
}

impl TakePoints {
    /// It fails if the table does not reach the score.
    pub fn new(table: &MatchEquityTable, position: &Position) -> Result<TakePoints, Error> {
        let mover = position.turn();
        let mut stakes = *position.stakes();

        let mut cubes = Vec::new();
        loop {
            let of = |player| Ledger { table, player }.figures(&stakes);
            let level = CubeLevel {
                cube: stakes.cube().value(),
                mover: of(mover)?,
                opponent: of(mover.other())?,
            };
            cubes.push(level);

            let any_take_point = level
                .mover
                .dead_take_point
                .or(level.opponent.dead_take_point);
            if any_take_point.is_none() || cubes.len() == MAX_LEVELS {
                return Ok(TakePoints { cubes });
            }
            stakes = stakes.doubled(mover);
        }
    }

    /// The figures as a table of HTML.
    pub fn to_html(&self) -> String {
        self.grid().to_html()
    }

    fn grid(&self) -> Grid {
        let mut rows = Vec::new();
        for level in &self.cubes {
            rows.push(level.mover.row(format!("Cube {}, on roll", level.cube)));
            rows.push(level.opponent.row(format!("Cube {}, opponent", level.cube)));
        }

        let headings = ["", "Dead cube", "Live cube", "Gammon", "Backgammon"];
        Grid {
            caption: "The chances needed to take a double, and the values of bigger wins".into(),
            headings: headings.map(String::from).into(),
            rows,
        }
    }
}

impl TakePoint {
    fn row(&self, label: String) -> Row {
        let chance = |point: Option<f64>| point.map_or_else(|| "-".to_owned(), percent);
        let texts = [
            chance(self.dead_take_point),
            chance(self.live_take_point),
            format!("{:.3}", self.gammon_value),
            format!("{:.3}", self.backgammon_value),
        ];
        Row {
            label,
            cells: texts.map(Into::into).into(),
        }
    }
}

/// What results are worth to one player.
#[derive(Clone, Copy)]
struct Ledger<'a> {
    table: &'a MatchEquityTable,
    player: Player,
}

impl Ledger<'_> {
    fn figures(self, stakes: &Stakes) -> Result<TakePoint, Error> {
        let single = self.winning(stakes, Win::Single)?;
        let swing = single - self.losing(stakes)?;
        let value = |size| Ok::<_, Error>((self.winning(stakes, size)? - single) / swing);

        // The figures of every level are shown, whoever owns the cube now.
        let doubler = self.player.other();
        let can_be_doubled = held_by(stakes, doubler)?.has_live_cube(doubler);
        Ok(TakePoint {
            dead_take_point: can_be_doubled
                .then(|| self.dead_take_point(stakes))
                .transpose()?,
            live_take_point: can_be_doubled
                .then(|| self.live_take_point(stakes))
                .transpose()?,
            gammon_value: value(Win::Gammon)?,
            backgammon_value: value(Win::Backgammon)?,
        })
    }

    fn dead_take_point(self, stakes: &Stakes) -> Result<f64, Error> {
        let taken = stakes.doubled(self.player);
        let risk = self.losing(stakes)? - self.losing(&taken)?;
        let range = self.winning(&taken, Win::Single)? - self.losing(&taken)?;
        Ok(risk / range)
    }

    /// With a redouble in hand, the taker wins on reaching the opponent's take point.
    fn live_take_point(self, stakes: &Stakes) -> Result<f64, Error> {
        let taken = stakes.doubled(self.player);
        let mut cash_point = 1.0;
        if taken.has_live_cube(self.player) {
            let player = self.player.other();
            cash_point -= Ledger { player, ..self }.live_take_point(&taken)?;
        }
        Ok(self.dead_take_point(stakes)? * cash_point)
    }

    fn winning(self, stakes: &Stakes, size: Win) -> Result<f64, Error> {
        self.worth(stakes, stakes.points(size).into())
    }

    fn losing(self, stakes: &Stakes) -> Result<f64, Error> {
        self.worth(stakes, -i64::from(stakes.cube().value()))
    }

    /// Points for money, and otherwise the chance of winning the match.
    fn worth(self, stakes: &Stakes, points: i64) -> Result<f64, Error> {
        match stakes.match_length() {
            0 => Ok(points as f64),
            _ => self.table.chance_after(stakes, self.player, points),
        }
    }
}

/// The same stakes, with the cube in the hands of `player` unless it is in the centre.
fn held_by(stakes: &Stakes, player: Player) -> Result<Stakes, Error> {
    let cube = stakes.cube();
    let owner = cube.owner().map(|_| player);
    Ok(stakes.with_cube(Cube::new(cube.value(), owner)?)?)
}

impl fmt::Display for TakePoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid().fmt(f)
    }
}
