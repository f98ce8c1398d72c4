//! Both players' checkers, and the size of a win.

use std::fmt;

use crate::side::{HOME_POINTS, from_other_side};
use crate::{BAR, CHECKERS, Error, OFF, Side};

/// The size of a win.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Win {
    /// The loser has borne off a checker.
    Single = 1,
    /// The loser has borne off nothing.
    Gammon = 2,
    /// The loser has borne off nothing and has a checker on the bar or in the winner's home.
    Backgammon = 3,
}

impl Win {
    /// The points that the win is worth with the cube on 1.
    pub fn points(self) -> u32 {
        self as u32
    }

    fn against(loser: &Side) -> Win {
        let is_past_winners_home = loser.rearmost() < BAR - HOME_POINTS;
        if loser.off() > 0 {
            Win::Single
        } else if is_past_winners_home {
            Win::Gammon
        } else {
            Win::Backgammon
        }
    }
}

/// Where the thirty checkers are, seen by the player on roll.
///
/// ```
/// use oihan_backgammon::{Board, Dice, Side};
///
/// let mover = Side::from_points([(5, 1), (2, 1)])?;
/// let opponent = Side::from_points([(1, 3)])?;
/// let board = Board::new(mover, opponent)?;
///
/// let plays = board.legal_plays(Dice::new(4, 2)?);
/// assert_eq!(plays[0].to_string(), "5/1 2/off");
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(64))]
pub struct Board {
    pub(crate) mover: Side,
    pub(crate) opponent: Side,
}

impl Board {
    /// The starting position.
    pub const START: Board = Board {
        mover: Side::START,
        opponent: Side::START,
    };

    /// The starting position of Nackgammon, in which each player has four back checkers.
    pub const NACKGAMMON: Board = Board {
        mover: Side::NACKGAMMON,
        opponent: Side::NACKGAMMON,
    };

    /// Joins two sides, which may not share a point or both be finished.
    pub fn new(mover: Side, opponent: Side) -> Result<Board, Error> {
        let shared = mover.holding(1) & from_other_side(opponent.holding(1));
        if shared != 0 {
            let point = shared.trailing_zeros();
            return Err(Error::ImpossiblePosition(format!(
                "both players have checkers on the mover's {point} point"
            )));
        }
        if mover.off() == CHECKERS && opponent.off() == CHECKERS {
            return Err(Error::ImpossiblePosition(
                "there are no checkers on the board".into(),
            ));
        }
        Ok(Board { mover, opponent })
    }

    /// A board from one count for each of the mover's points: positive for the mover's checkers,
    /// and negative for the opponent's. Index 25 is the mover's bar, and index 0 the opponent's.
    pub fn from_counts(counts: [i8; 26]) -> Result<Board, Error> {
        let count = |point: u8| counts[usize::from(point)];
        if count(OFF) > 0 || count(BAR) < 0 {
            return Err(Error::ImpossiblePosition(
                "a checker is on the other player's bar".into(),
            ));
        }

        let movers = |point| (point, count(point).max(0).unsigned_abs());
        let opponents = |point| (point, count(BAR - point).min(0).unsigned_abs());
        let mover = Side::from_points((1..=BAR).map(movers))?;
        let opponent = Side::from_points((1..=BAR).map(opponents))?;
        Board::new(mover, opponent)
    }

    /// The counts that [`Board::from_counts`] takes.
    pub fn counts(&self) -> [i8; 26] {
        let mut counts = [0; 26];
        for point in 1..=BAR {
            counts[usize::from(point)] += self.mover.on(point) as i8;
            counts[usize::from(BAR - point)] -= self.opponent.on(point) as i8;
        }
        counts
    }

    /// The checkers of the player on roll.
    #[inline]
    pub fn mover(&self) -> &Side {
        &self.mover
    }

    /// The other player's checkers, counted from that player's side.
    #[inline]
    pub fn opponent(&self) -> &Side {
        &self.opponent
    }

    /// The same checkers with the other player on roll.
    #[inline]
    #[must_use]
    pub fn flipped(&self) -> Board {
        Board {
            mover: self.opponent,
            opponent: self.mover,
        }
    }

    /// Pip counts of the player on roll and of the opponent.
    pub fn pips(&self) -> (u16, u16) {
        (self.mover.pips(), self.opponent.pips())
    }

    /// Whether a checker can still be hit or blocked.
    #[inline]
    pub fn has_contact(&self) -> bool {
        self.mover.rearmost() + self.opponent.rearmost() > BAR
    }

    /// Whether either player has borne off everything.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.mover.off() == CHECKERS || self.opponent.off() == CHECKERS
    }

    /// The win of the player who is not on roll, once that player has borne off everything.
    #[inline]
    pub fn opponent_win(&self) -> Option<Win> {
        (self.opponent.off() == CHECKERS).then(|| Win::against(&self.mover))
    }

    /// A well-mixed hash for caches. It may change between releases.
    #[inline]
    pub fn key(&self) -> u64 {
        mix(side_key(&self.mover), side_key(&self.opponent))
    }
}

#[inline]
fn side_key(side: &Side) -> u64 {
    // Counts fit in a nibble, so two words pack into one without loss.
    let [first, second, third, fourth] = side.words();
    mix(first | second << 4, third | fourth << 4)
}

/// Folds the two halves of a wide product together. The constants, from pi and the golden ratio,
/// only keep an empty word from making the product zero.
#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

impl Default for Board {
    fn default() -> Board {
        Board::START
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({})", self.position_id())
    }
}
