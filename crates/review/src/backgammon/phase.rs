//! The phases of a game.

use std::fmt;

use oihan_backgammon::{Board, Side};
use oihan_records::backgammon::Game;
use serde::{Deserialize, Serialize};

use super::position_kind::{HOME, PositionKind};

/// The opening is each player's first three rolls.
const OPENING_ROLLS: usize = 6;

/// The part of a game that a decision belongs to. It displays and serialises in words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GamePhase {
    /// Each player's first three rolls, in a game that did not start from a set position.
    #[serde(rename = "opening")]
    Opening,
    /// Any other position in which checkers can still be hit.
    #[serde(rename = "middle game")]
    MiddleGame,
    /// A player holds two points in the other's home board, and trails by 60 pips or more.
    #[serde(rename = "backgame")]
    Backgame,
    /// A player has begun to bear off, or is ready to, while checkers can still be hit.
    #[serde(rename = "late contact")]
    LateContact,
    /// The armies have passed each other.
    #[serde(rename = "race")]
    Race,
    /// They have, and the player on roll has every checker home.
    #[serde(rename = "bear-off")]
    BearOff,
}

impl fmt::Display for GamePhase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl GamePhase {
    /// The phase of the turn at `index`.
    pub(super) fn of_turn(game: &Game, index: usize) -> GamePhase {
        let earlier = game.turns[..index].iter();
        let mut earlier_rolls = earlier.filter(|turn| turn.position.dice().is_some());
        let is_early = earlier_rolls.nth(OPENING_ROLLS - 1).is_none();

        match GamePhase::of_board(game.turns[index].position.board()) {
            GamePhase::MiddleGame if is_early && game.has_opening_roll() => GamePhase::Opening,
            phase => phase,
        }
    }

    fn of_board(board: &Board) -> GamePhase {
        match PositionKind::of(board) {
            PositionKind::BearOff => GamePhase::BearOff,
            PositionKind::Race => GamePhase::Race,
            PositionKind::Backgame => GamePhase::Backgame,
            _ if is_bearing_off(board.mover()) || is_bearing_off(board.opponent()) => {
                GamePhase::LateContact
            }
            _ => GamePhase::MiddleGame,
        }
    }
}

fn is_bearing_off(side: &Side) -> bool {
    side.off() > 0 || side.rearmost() <= HOME
}

#[cfg(test)]
mod tests {
    use oihan_backgammon::Position;

    use super::*;

    #[test]
    fn boards_fall_into_their_phases() {
        for (checkers, phase) in [
            ("-b----E-C---eE---c-e----B-", "middle game"),
            ("-b-bBCDCC-------b-cc-c----", "backgame"),
            ("-bCCCCC-----------ccdc----", "late contact"),
            ("---CCCCC----------ccccc---", "race"),
            ("--CCCCC---------c--cccc---", "bear-off"),
        ] {
            let xgid = format!("XGID={checkers}:0:0:1:00:0:0:0:0:10");
            let position: Position = xgid.parse().unwrap();
            assert_eq!(GamePhase::of_board(position.board()).to_string(), phase);
        }
    }
}
