//! Scoring a player on positions whose answers are known.

mod rows;
mod scorer;

use std::fmt;
use std::path::Path;

use oihan_backgammon::Position;
use oihan_files::{printable, quoted};
use oihan_search::Stop;

use self::rows::Row;
use self::scorer::Scorer;
use super::Backgammon;
use crate::results::report::count_of;
use crate::seats::Seat;
use crate::stats::{Interval, Sample};
use crate::{Entrant, Error, Fault};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Positions with their right answers, one to a line. A row is a position's ID and then one of:
///
/// - the dice, and `resultID=loss` for some or all of the legal plays, among which the player must
///   choose;
/// - the equities of no double, double/take and double/pass, and then any remark;
/// - the cubeless equity, which the player must estimate.
///
/// Tabs, spaces, semicolons or commas part the columns, and numbers may have a decimal comma. A
/// heading and lines that start with `#` are skipped.
///
/// ```
/// use oihan_arena::backgammon::{Suite, entrant};
/// use oihan_search::Stop;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("suite.tsv");
/// // In the starting position, a double is wrong and a take is right.
/// std::fs::write(&path, "4HPwATDgc/ABMA\t0.10\t-0.17\t1.00\n")?;
///
/// let score = Suite::load(&path)?.score(&entrant("oihan:plies=0")?, &Stop::new(), |_| {})?;
/// assert_eq!(score.mistakes, 0);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Suite(Vec<Row>);

/// How a player did on a [`Suite`].
#[derive(Clone, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SuiteScore {
    /// The player's name.
    pub player: String,
    /// The positions answered.
    pub positions: usize,
    /// How many of them cost anything.
    pub mistakes: usize,
    /// How many were answered with a play that is not listed, by a player that cannot be given a
    /// choice. Each costs as much as the worst that is listed.
    pub unlisted: usize,
    /// The mean equity given up. A cube position costs the doubler's error plus the taker's, and an
    /// estimate costs its distance from the truth.
    pub loss: Interval,
    /// The mean time for a decision.
    pub seconds_per_decision: f64,
    #[serde(skip)]
    losses: Vec<f64>,
    #[serde(skip)]
    is_of_estimates: bool,
}

fn mean_of(values: impl Iterator<Item = f64>) -> Option<Interval> {
    let mut sample = Sample::default();
    values.for_each(|value| sample.add(value));
    sample.interval()
}

impl Suite {
    /// Reads a file of up to 64 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Suite, Error> {
        let rows = oihan_files::load(path.as_ref(), MAX_FILE_BYTES, rows::parse)?;
        Ok(Suite(rows))
    }

    /// The positions, in order.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.0.iter().map(|row| &row.position)
    }

    /// Asks one player about each position in turn, calling `progress` with the number done. A
    /// player that fails or answers illegally is an error. If stopped, the score covers the
    /// positions that were answered.
    pub fn score(
        &self,
        entrant: &Entrant<Backgammon>,
        stop: &Stop,
        mut progress: impl FnMut(usize),
    ) -> Result<SuiteScore, Error> {
        let player = entrant.start().map_err(|fault| entrant.failed(&fault))?;
        let mut scorer = Scorer {
            seat: Seat::new(Ok(player)),
            stop,
            unlisted: 0,
        };

        let mut losses = Vec::new();
        for row in &self.0 {
            let cost = scorer.cost(row);
            if stop.is_stopped() {
                break;
            }

            losses.push(cost.map_err(|fault| {
                let player = quoted(entrant.name());
                Error::Player(format!("player {player} on line {}: {fault}", row.line))
            })?);
            progress(losses.len());
        }

        let Some(loss) = mean_of(losses.iter().copied()) else {
            return Err(entrant.failed(&Fault::new("stopped before the first answer")));
        };
        let seat = &scorer.seat;

        Ok(SuiteScore {
            player: entrant.name().into(),
            positions: losses.len(),
            mistakes: losses.iter().filter(|&&loss| loss > 0.0).count(),
            unlisted: scorer.unlisted,
            loss,
            seconds_per_decision: seat.time.as_secs_f64() / seat.decisions as f64,
            losses,
            is_of_estimates: self.0[0].is_estimate(),
        })
    }
}

impl SuiteScore {
    /// How much more this player lost than `other` on the same suite, position by position. Both
    /// meet the same hard positions, so this is more precise than comparing their two losses.
    pub fn difference(&self, other: &SuiteScore) -> Interval {
        let both = self.losses.iter().zip(&other.losses);
        mean_of(both.map(|(own, other)| own - other)).expect("a score has at least one position")
    }
}

impl fmt::Display for SuiteScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = self.loss.mean;
        let margin = self.loss.high - mean;

        write!(f, "{}: ", printable(&self.player))?;
        if self.is_of_estimates {
            write!(f, "error {mean:.5} ± {margin:.5}")?;
        } else {
            let mistakes = count_of(self.mistakes, "mistake");
            write!(f, "loss {mean:.5} ± {margin:.5}, {mistakes}")?;
        }
        write!(f, " in {}", count_of(self.positions, "position"))?;

        if self.unlisted > 0 {
            write!(f, " ({} unlisted, at the worst loss)", self.unlisted)?;
        }
        write!(f, ", {:.3} ms a decision", 1e3 * self.seconds_per_decision)
    }
}
