//! How much a decision must lose to count as a mistake, in each game.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How bad a decision was.
///
/// ```
/// use oihan_review::Grade;
///
/// assert!(Grade::Error.is_mistake() && Grade::Error < Grade::Blunder);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// The best, or close to it.
    Good,
    /// A clear mistake.
    Error,
    /// A serious one.
    Blunder,
}

/// The least losses that earn each bad grade.
pub(crate) struct Thresholds {
    pub error: f64,
    pub blunder: f64,
}

/// In backgammon's normalised equity: eXtreme Gammon's defaults, which players are used to.
pub(crate) const EQUITY: Thresholds = Thresholds {
    error: 0.02,
    blunder: 0.08,
};

/// In the expected score of a game without dice. They are wider, because a loss is the difference between two
/// short searches, and those often disagree by a few hundredths.
pub(crate) const EXPECTED_SCORE: Thresholds = Thresholds {
    error: 0.08,
    blunder: 0.2,
};

/// The same with dice, where luck leaves less to any one move.
pub(crate) const EXPECTED_SCORE_WITH_DICE: Thresholds = Thresholds {
    error: 0.02,
    blunder: 0.06,
};

impl Thresholds {
    pub fn grade(&self, loss: f64) -> Grade {
        if loss >= self.blunder {
            Grade::Blunder
        } else if loss >= self.error {
            Grade::Error
        } else {
            Grade::Good
        }
    }
}

impl Grade {
    /// Whether it is an error or a blunder.
    pub fn is_mistake(self) -> bool {
        self > Grade::Good
    }

    /// The grade of a backgammon decision that loses this much normalised equity: an error from
    /// 0.02, and a blunder from 0.08.
    pub(crate) fn of_equity_loss(loss: f64) -> Grade {
        EQUITY.grade(loss)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Grade::Good => "good",
            Grade::Error => "error",
            Grade::Blunder => "blunder",
        })
    }
}
