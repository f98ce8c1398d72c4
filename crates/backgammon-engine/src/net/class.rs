//! The classes of position. Each has networks of its own.

use oihan_backgammon::Board;

use super::features::pips;
use crate::evaluator::Phase;

/// The game is early while both players have this many pips, which is so for two in five of the
/// positions with contact.
const EARLY_PIPS: u16 = 120;

/// A lead of this many pips with contact left means a backgame, a closed board or a trapped
/// checker.
const FAR_PIPS: u16 = 70;

/// A class of position, seen by the player on roll. A network for each class knows more than one
/// for all could, and takes no longer to run.
///
/// Pip counts decide the class. The plays of a roll that hit nothing all leave the same counts, so
/// one network compares them, and its errors largely cancel.
///
/// ```
/// use oihan_backgammon::Board;
/// use oihan_backgammon_engine::networks::{Class, Phase};
///
/// assert_eq!(Class::of(&Board::START, Phase::Contact), Class::Early);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Class {
    /// Contact, with a long way to go for both players and neither far ahead.
    Early,
    /// Later contact, and not behind in the race.
    Ahead,
    /// Later contact, and behind in the race.
    Behind,
    /// Contact, and far ahead in the race.
    FarAhead,
    /// Contact, and far behind in the race.
    FarBehind,
    /// No contact.
    Race,
}

impl Class {
    /// Every class. A class's index is `class as usize`.
    pub const ALL: &[Class] = &[
        Class::Early,
        Class::Ahead,
        Class::Behind,
        Class::FarAhead,
        Class::FarBehind,
        Class::Race,
    ];

    /// The class of a board that is in `phase`.
    #[inline(always)]
    pub fn of(board: &Board, phase: Phase) -> Class {
        if phase != Phase::Contact {
            return Class::Race;
        }

        let own = pips(board.mover());
        let enemy = pips(board.opponent());
        if own + FAR_PIPS <= enemy {
            Class::FarAhead
        } else if enemy + FAR_PIPS <= own {
            Class::FarBehind
        } else if own.min(enemy) >= EARLY_PIPS {
            Class::Early
        } else if own <= enemy {
            Class::Ahead
        } else {
            Class::Behind
        }
    }

    /// The phase whose inputs the class's value network takes.
    pub fn phase(self) -> Phase {
        match self {
            Class::Race => Phase::Race,
            _ => Phase::Contact,
        }
    }

    /// The name that files know the class by.
    pub fn name(self) -> &'static str {
        match self {
            Class::Early => "early",
            Class::Ahead => "ahead",
            Class::Behind => "behind",
            Class::FarAhead => "far_ahead",
            Class::FarBehind => "far_behind",
            Class::Race => "race",
        }
    }
}
