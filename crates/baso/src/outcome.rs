//! How games end.

use std::fmt;

use crate::backend::{Bitboard, StateOf};
use crate::{Colour, Error};

/// Why a game ended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The loser has no pawns left.
    NoPawns,
    /// The loser had to move and could not.
    NoMoves,
    /// A position occurred too often.
    Repetition,
    /// Too long passed without a capture or promotion.
    QuietPlies,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::NoPawns => "no pawns",
            Reason::NoMoves => "no moves",
            Reason::Repetition => "repetition",
            Reason::QuietPlies => "quiet plies",
        })
    }
}

/// The result of a game. It displays as `White wins (no pawns)` or `Draw (repetition)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The winner, or `None` for a draw.
    pub winner: Option<Colour>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    #[inline(always)]
    pub(crate) fn lost_by(loser: Colour, reason: Reason) -> Outcome {
        Outcome {
            winner: Some(loser.other()),
            reason,
        }
    }

    pub(crate) fn drawn(reason: Reason) -> Outcome {
        Outcome {
            winner: None,
            reason,
        }
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(&self) -> &'static str {
        match self.winner {
            Some(Colour::White) => "1-0",
            Some(Colour::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins ({})", self.reason),
            None => write!(f, "Draw ({})", self.reason),
        }
    }
}

/// A position counts its quiet plies in 16 bits.
const MAX_QUIET_PLIES: u32 = u16::MAX as u32;

/// When a game is drawn. The default is the third occurrence of a position, or 100 quiet plies.
///
/// ```
/// use oihan_baso::{Board, DrawRules};
///
/// let second_occurrence = DrawRules::new(Some(2), None)?;
/// let board = Board::from_transcript("a2a3 a7a6 a3a2 a6a7", second_occurrence)?;
/// assert_eq!(board.outcome().unwrap().to_string(), "Draw (repetition)");
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DrawRules {
    repetitions: Option<u32>,
    quiet_plies: Option<u32>,
}

impl Default for DrawRules {
    fn default() -> DrawRules {
        DrawRules {
            repetitions: Some(3),
            quiet_plies: Some(100),
        }
    }
}

impl DrawRules {
    /// A draw at that occurrence of a position (2 or more), or after that many plies (1 to 65,535)
    /// with no capture or promotion. `None` switches a rule off.
    pub fn new(repetitions: Option<u32>, quiet_plies: Option<u32>) -> Result<DrawRules, Error> {
        if let Some(count) = repetitions
            && count < 2
        {
            return Err(Error::InvalidOption(format!(
                "repetitions must be at least 2, not {count}"
            )));
        }
        if let Some(count) = quiet_plies
            && !(1..=MAX_QUIET_PLIES).contains(&count)
        {
            return Err(Error::InvalidOption(format!(
                "quiet plies must be from 1 to {MAX_QUIET_PLIES}, not {count}"
            )));
        }

        Ok(DrawRules {
            repetitions,
            quiet_plies,
        })
    }

    /// The occurrence of a position that draws.
    #[inline]
    pub fn repetitions(&self) -> Option<u32> {
        self.repetitions
    }

    /// The number of plies with no capture or promotion that draws.
    #[inline]
    pub fn quiet_plies(&self) -> Option<u32> {
        self.quiet_plies
    }

    /// Whether `position` has reached that number.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_too_quiet<B: Bitboard>(&self, position: &StateOf<B>) -> bool {
        self.quiet_plies
            .is_some_and(|limit| position.quiet_plies() >= limit)
    }
}
