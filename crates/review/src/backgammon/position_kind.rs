//! The kinds of position that players talk of.

use std::fmt;
use std::ops::RangeInclusive;

use oihan_backgammon::{BAR, Board, Side};
use serde::{Deserialize, Serialize};

/// A player's home board is the points up to this.
pub(super) const HOME: u8 = 6;

/// Two anchors make a backgame only for a player who is too far behind to think of racing.
const BACKGAME_ANCHORS: usize = 2;
const BACKGAME_DEFICIT: u16 = 60;

/// The opponent's bar point, and its home board.
const BACK: RangeInclusive<u8> = 18..=24;
const ACE_POINT: u8 = 24;
/// Those of them from which a checker can easily run.
const ADVANCED: RangeInclusive<u8> = 18..=22;

/// So many points in a row are a prime, and so many all but shut a checker in.
const PRIME: usize = 4;
const STRONG_PRIME: usize = 5;

/// An attack takes this many checkers within reach of the home board.
const ATTACKERS: u8 = 9;
const ATTACK_ZONE: RangeInclusive<u8> = 1..=11;

/// With this many pips each, nothing has been decided.
const EARLY_PIPS: u16 = 140;

/// What a position is, whichever player has which part. It displays and serialises in words. A
/// position is of the first kind that fits it.
///
/// ```
/// use oihan_backgammon::Board;
/// use oihan_review::backgammon::PositionKind;
///
/// assert_eq!(PositionKind::of(&Board::START).to_string(), "early game");
/// ```
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum PositionKind {
    /// No contact, and the player on roll has every checker home.
    #[serde(rename = "bear-off")]
    BearOff,
    /// No contact.
    #[serde(rename = "race")]
    Race,
    /// A player holds two points in the other's home board, and trails by 60 pips or more.
    #[serde(rename = "backgame")]
    Backgame,
    /// A player's one anchor is the ace point, and the other's back checkers have all escaped.
    #[serde(rename = "ace-point game")]
    AcePointGame,
    /// A player with no anchor has been hit while bearing off, or is behind five points in a row
    /// of a player whose own back checkers have escaped.
    #[serde(rename = "containment")]
    Containment,
    /// A player has every checker home, and can still be hit.
    #[serde(rename = "bear-off against contact")]
    BearOffAgainstContact,
    /// Each has four points in a row, with a checker of the other's behind them.
    #[serde(rename = "prime against prime")]
    PrimeAgainstPrime,
    /// A player with no anchor is on the bar, against two home points and nine checkers in reach.
    #[serde(rename = "blitz")]
    Blitz,
    /// One of them has such a prime.
    #[serde(rename = "priming game")]
    PrimingGame,
    /// Each has an advanced anchor: on the other's 3, 4, 5, 6 or bar point.
    #[serde(rename = "mutual holding game")]
    MutualHoldingGame,
    /// A player has an anchor, and the other's back checkers have escaped.
    #[serde(rename = "holding game")]
    HoldingGame,
    /// A player has one back checker left, and leads the race.
    #[serde(rename = "one checker back")]
    OneCheckerBack,
    /// Both have 140 pips or more.
    #[serde(rename = "early game")]
    EarlyGame,
    /// Any other.
    #[default]
    #[serde(rename = "middle game")]
    MiddleGame,
}

impl fmt::Display for PositionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Whether one side, against the other, has its part in some kind of position.
type Part = fn(&Side, &Side) -> bool;

impl PositionKind {
    /// The kind of a board.
    pub fn of(board: &Board) -> PositionKind {
        use PositionKind::*;

        let [mover, opponent] = [board.mover(), board.opponent()];
        let either = |part: Part| part(mover, opponent) || part(opponent, mover);
        let both = |part: Part| part(mover, opponent) && part(opponent, mover);

        let kinds = [
            (BearOff, !board.has_contact() && mover.rearmost() <= HOME),
            (Race, !board.has_contact()),
            (Backgame, either(plays_a_backgame)),
            (
                AcePointGame,
                either(|side, other| {
                    points(side, BACK).eq([ACE_POINT]) && back_checkers(other) == 0
                }),
            ),
            (Containment, either(is_contained)),
            (
                BearOffAgainstContact,
                either(|side, _| side.rearmost() <= HOME),
            ),
            (PrimeAgainstPrime, both(has_prime)),
            (Blitz, either(is_blitzed)),
            (PrimingGame, either(has_prime)),
            (MutualHoldingGame, both(|side, _| holds(side, ADVANCED))),
            (
                HoldingGame,
                either(|side, other| holds(side, BACK) && back_checkers(other) == 0),
            ),
            (
                OneCheckerBack,
                either(|side, other| back_checkers(side) == 1 && side.pips() < other.pips()),
            ),
            (EarlyGame, both(|side, _| side.pips() >= EARLY_PIPS)),
        ];
        kinds
            .into_iter()
            .find_map(|(kind, fits)| fits.then_some(kind))
            .unwrap_or(MiddleGame)
    }
}

/// The points that a side has made among some.
fn points(side: &Side, among: RangeInclusive<u8>) -> impl Iterator<Item = u8> {
    among.filter(|&point| side.on(point) >= 2)
}

fn holds(side: &Side, among: RangeInclusive<u8>) -> bool {
    points(side, among).next().is_some()
}

fn back_checkers(side: &Side) -> u8 {
    side.bar() + BACK.map(|point| side.on(point)).sum::<u8>()
}

/// The most points in a row that the other's last checker has still to pass.
fn prime_length(side: &Side, other: &Side) -> usize {
    let ahead = &side.counts()[usize::from(BAR + 1 - other.rearmost())..usize::from(BAR)];
    ahead
        .split(|&count| count < 2)
        .map(<[u8]>::len)
        .max()
        .unwrap_or(0)
}

fn has_prime(side: &Side, other: &Side) -> bool {
    prime_length(side, other) >= PRIME
}

fn plays_a_backgame(side: &Side, other: &Side) -> bool {
    let anchors = points(side, BAR - HOME..=ACE_POINT);
    anchors.count() >= BACKGAME_ANCHORS && side.pips() >= other.pips() + BACKGAME_DEFICIT
}

fn is_contained(side: &Side, other: &Side) -> bool {
    let was_hit_late = side.off() > 0 && side.rearmost() > HOME;
    let is_shut_in = prime_length(other, side) >= STRONG_PRIME && back_checkers(other) == 0;
    !holds(side, BACK) && (was_hit_late || is_shut_in && other.off() == 0)
}

fn is_blitzed(side: &Side, other: &Side) -> bool {
    let in_reach: u8 = ATTACK_ZONE.map(|point| other.on(point)).sum();
    side.bar() > 0
        && !holds(side, BACK)
        && in_reach >= ATTACKERS
        && points(other, 1..=HOME).count() >= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pairs of a point and a count.
    fn side(stacks: &str) -> Side {
        let stack = |word: &str| {
            let (point, count) = word.split_once(':').unwrap();
            (point.parse().unwrap(), count.parse().unwrap())
        };
        Side::from_points(stacks.split(' ').map(stack)).unwrap()
    }

    #[test]
    fn textbook_positions_have_their_names_from_either_side() {
        let coming_home = "13:3 8:4 6:4 5:2 3:2";
        for (kind, first, second) in [
            ("race", "9:5 6:5 5:5", "12:5 6:5 4:5"),
            ("backgame", "24:2 23:2 13:3 8:3 6:3 5:2", coming_home),
            ("ace-point game", "24:2 6:4 5:3 4:3 3:3", coming_home),
            ("containment", "25:1 2:3 1:4", "13:5 6:2 5:2 4:2 3:2 2:2"),
            (
                "bear-off against contact",
                "23:2 6:4 5:3 4:3 3:3",
                "6:4 5:4 4:4 3:3",
            ),
            (
                "prime against prime",
                "23:2 13:3 8:2 7:2 6:3 5:3",
                "24:2 13:3 7:2 6:3 5:3 4:2",
            ),
            ("blitz", "25:2 13:5 8:3 6:5", "24:2 13:4 8:2 6:3 3:2 1:2"),
            (
                "priming game",
                "24:2 13:3 8:2 7:2 6:3 5:3",
                "24:2 13:5 8:3 6:5",
            ),
            (
                "mutual holding game",
                "20:2 13:4 8:3 6:4 4:2",
                "20:2 13:5 8:3 6:5",
            ),
            ("holding game", "21:2 13:4 8:3 6:4 5:2", coming_home),
            ("one checker back", "24:1 13:6 8:3 6:5", "24:2 13:5 8:3 6:5"),
            (
                "middle game",
                "24:2 8:3 6:4 4:2 3:2 2:2",
                "24:2 13:5 8:3 6:5",
            ),
        ] {
            let board = Board::new(side(first), side(second)).unwrap();
            assert_eq!(PositionKind::of(&board).to_string(), kind);
            assert_eq!(PositionKind::of(&board.flipped()).to_string(), kind);
        }
    }
}
