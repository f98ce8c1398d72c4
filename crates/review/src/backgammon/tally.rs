//! Adding decisions up into ratings.

use serde::{Deserialize, Serialize, Serializer};

use super::interval::Spread;
use super::{Decision, Kind};
use crate::Grade;

/// eXtreme Gammon's scale for ratings, on which the best players are near 3.
pub(super) const RATING_SCALE: f64 = 500.0;

/// The error rate is in thousandths of equity.
const ERROR_RATE_SCALE: f64 = 1000.0;

/// With fewer decisions, an interval would reach far beyond any player's rating.
const MIN_DECISIONS_FOR_INTERVAL: usize = 10;

/// The totals of some decisions. It serialises with its rating and that rating's interval.
///
/// Decisions are counted as eXtreme Gammon counts them, so that ratings can be compared. Doubles
/// and answers to doubles always count. A checker play does unless all plays are within 0.0001 of
/// each other. Not doubling does unless it is obvious: doubling would cost more than 0.2, would
/// change nothing, or leaves the equity below -0.9 as not doubling does.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// The decisions that count.
    pub decisions: usize,
    /// Decisions graded as errors.
    pub errors: usize,
    /// Decisions graded as blunders.
    pub blunders: usize,
    /// The equity lost.
    pub loss: f64,
    spread: Spread,
}

impl Tally {
    fn of_game(decisions: &[&Decision]) -> Tally {
        let graded = |grade| decisions.iter().filter(|made| made.grade == grade).count();
        let counted = decisions.iter().filter(|made| made.counted).count();
        let losses = decisions.iter().map(|made| made.loss);

        Tally {
            decisions: counted,
            errors: graded(Grade::Error),
            blunders: graded(Grade::Blunder),
            loss: losses.clone().sum(),
            spread: Spread::of_game(counted, losses),
        }
    }

    pub(super) fn merged(self, other: Tally) -> Tally {
        Tally {
            decisions: self.decisions + other.decisions,
            errors: self.errors + other.errors,
            blunders: self.blunders + other.blunders,
            loss: self.loss + other.loss,
            spread: self.spread.merged(other.spread),
        }
    }

    /// The performance rating (PR): 500 times the equity lost for each decision that counts, if any
    /// does. Lower is better.
    pub fn rating(&self) -> Option<f64> {
        (self.decisions > 0).then(|| RATING_SCALE * self.loss / self.decisions as f64)
    }

    /// The ends of the rating's 95% interval. It needs 10 decisions.
    pub fn interval(&self) -> Option<[f64; 2]> {
        if self.decisions < MIN_DECISIONS_FOR_INTERVAL {
            return None;
        }

        let losses = self.spread.interval(self.loss, self.decisions);
        Some(losses.map(|loss| RATING_SCALE * loss / self.decisions as f64))
    }
}

/// The decisions of one game must come together, as they do in a review.
impl<'a> FromIterator<&'a Decision> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a Decision>>(decisions: I) -> Tally {
        let decisions: Vec<&Decision> = decisions.into_iter().collect();
        let games =
            decisions.chunk_by(|made, next| made.game == next.game && made.turn <= next.turn);
        games
            .map(Tally::of_game)
            .fold(Tally::default(), Tally::merged)
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            decisions: usize,
            errors: usize,
            blunders: usize,
            loss: f64,
            rating: Option<f64>,
            interval: Option<[f64; 2]>,
        }

        let fields = Fields {
            decisions: self.decisions,
            errors: self.errors,
            blunders: self.blunders,
            loss: self.loss,
            rating: self.rating(),
            interval: self.interval(),
        };
        fields.serialize(serializer)
    }
}

/// How one player did.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Performance {
    /// The player's name.
    pub name: String,
    /// The decisions that count.
    pub decisions: usize,
    /// Decisions graded as errors.
    pub errors: usize,
    /// Decisions graded as blunders.
    pub blunders: usize,
    /// The equity lost on checker plays.
    pub checker_loss: f64,
    /// The equity lost on cube decisions.
    pub cube_loss: f64,
    /// Thousandths of equity lost for each decision that counts.
    pub error_rate: f64,
    /// The performance rating: 500 times the equity lost for each decision that counts. Lower is
    /// better.
    pub performance_rating: f64,
    /// The sum of the rolls' luck.
    pub luck: f64,
    /// The checker plays that count.
    pub checker_decisions: usize,
    /// The decisions whether to double that count.
    pub double_decisions: usize,
    /// The answers to doubles.
    pub take_decisions: usize,
    /// The rating for checker play alone, if any counts.
    pub checker_rating: Option<f64>,
    /// The rating for the cube alone, if any decision counts.
    pub cube_rating: Option<f64>,
}

impl Performance {
    /// The totals of one player's decisions.
    pub(super) fn new(name: &str, decisions: &[&Decision]) -> Performance {
        let of_kind = |kind| -> Tally {
            let own = decisions.iter().copied();
            own.filter(|decision| decision.kind == kind).collect()
        };
        let checker = of_kind(Kind::Checker);
        let doubles = of_kind(Kind::Double);
        let takes = of_kind(Kind::Take);
        let cube = doubles.merged(takes);
        let all = checker.merged(cube);

        // Summing nothing would give -0, which prints with its sign.
        let rolls = decisions.iter().filter_map(|decision| decision.luck);
        let luck = rolls.fold(0.0, |sum, luck| sum + luck);

        let rating = all.rating().unwrap_or(0.0);
        Performance {
            name: name.to_owned(),
            decisions: all.decisions,
            errors: all.errors,
            blunders: all.blunders,
            checker_loss: checker.loss,
            cube_loss: cube.loss,
            error_rate: rating * (ERROR_RATE_SCALE / RATING_SCALE),
            performance_rating: rating,
            luck,
            checker_decisions: checker.decisions,
            double_decisions: doubles.decisions,
            take_decisions: takes.decisions,
            checker_rating: checker.rating(),
            cube_rating: cube.rating(),
        }
    }
}

/// A rating as tables show it.
pub(super) fn shown_rating(rating: Option<f64>) -> String {
    rating.map_or("–".into(), |rating| format!("{rating:.2}"))
}
