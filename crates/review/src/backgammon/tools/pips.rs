//! Effective pip counts.

use std::fmt;

use oihan_backgammon::{Position, Side};
use oihan_backgammon_engine::mean_rolls;
use serde::Serialize;

use super::grid::{Grid, Row};

/// The pips of an average roll, with a double counting four times.
const PIPS_A_ROLL: f64 = 49.0 / 6.0;

/// How far one side is from bearing off.
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct PipCount {
    /// The plain pip count.
    pub pips: u16,
    /// The rolls needed on average, as [`mean_rolls`] finds them.
    pub mean_rolls: f64,
    /// The pips that those rolls add up to.
    pub effective_pips: f64,
    /// The pips that are rolled but not used: the effective count less the plain one.
    pub wastage: f64,
}

impl PipCount {
    fn of(side: &Side) -> PipCount {
        let mean_rolls = mean_rolls(side);
        let effective_pips = PIPS_A_ROLL * mean_rolls;
        PipCount {
            pips: side.pips(),
            mean_rolls,
            effective_pips,
            wastage: effective_pips - f64::from(side.pips()),
        }
    }

    fn row(&self, label: &str) -> Row {
        let texts = [
            self.pips.to_string(),
            format!("{:.1}", self.wastage),
            format!("{:.1}", self.effective_pips),
            format!("{:.2}", self.mean_rolls),
        ];
        Row {
            label: label.into(),
            cells: texts.map(Into::into).into(),
        }
    }
}

/// Both sides' pip counts, corrected for the pips that bearing off wastes. Contact is ignored.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_review::backgammon::EffectivePips;
///
/// // Checkers on the ace point that need n rolls count as 7n + 1 pips.
/// let stacks: Position = "XGID=-J----------------------j-:0:0:1:00:0:0:0:0:10".parse()?;
/// assert_eq!(EffectivePips::new(&stacks).mover.effective_pips.round(), 36.0);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectivePips {
    /// The player on roll.
    pub mover: PipCount,
    /// The opponent.
    pub opponent: PipCount,
}

impl EffectivePips {
    /// Counts both sides.
    pub fn new(position: &Position) -> EffectivePips {
        EffectivePips {
            mover: PipCount::of(position.board().mover()),
            opponent: PipCount::of(position.board().opponent()),
        }
    }

    /// The counts as a table of HTML.
    pub fn to_html(&self) -> String {
        self.grid().to_html()
    }

    fn grid(&self) -> Grid {
        let headings = ["", "Pips", "Wastage", "Effective", "Rolls"];
        Grid {
            caption: "Effective pip counts".into(),
            headings: headings.map(String::from).into(),
            rows: vec![self.mover.row("On roll"), self.opponent.row("Opponent")],
        }
    }
}

impl fmt::Display for EffectivePips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid().fmt(f)
    }
}
